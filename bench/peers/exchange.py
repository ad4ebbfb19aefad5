"""How a peer gets its input from the benchmark and answers it: JSON, and arrays as raw files."""

import json
import sys
import time

import numpy as np

given = json.loads(sys.argv[1])


def load(name, dtype=np.float64):
    file = given[name]
    return np.fromfile(file["path"], dtype).reshape(file["shape"])


def best_time(work):
    """The same rule as bestTime in bench/speed/measure.js."""
    times = []
    while not times or (sum(times) < 3 and len(times) < 200):
        started = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - started)
    return min(times), result


def answer(**values):
    print(json.dumps(values, default=lambda array: array.tolist()))
