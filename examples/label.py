"""Labels recordings from Python: python3 label.py task.json PATH..."""

import json
import subprocess
import sys

model, *paths = sys.argv[1:]
command = ["dockhand", "segment", *paths, "-m", model, "--format", "json"]
output = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout

# A line for each recording. pandas.DataFrame(recording["spans"]) makes a table of one.
for recording in map(json.loads, output.splitlines()):
    for span in recording["spans"]:
        print(f"{recording['name']}\t{span['start']:.2f}\t{span['end']:.2f}\t{span['label']}")
