import { type Command, Option } from "commander";
import { EXPORT_FORMATS } from "../../formats/export-formats.ts";
import { PRESETS, TOPOLOGIES } from "../../segmentation/settings.ts";
import { PEG_FAULTS } from "../../simulation/peg/faults.ts";
import { list, numberArgument, renames, seedArgument, threadsOption, wholeNumber } from "../arguments.ts";

const PATHS = "ROS logs, LeRobot data sets, HDF5, Parquet or tables, or folders of them";

export function withReading(command: Command): Command {
  return command
    .optionsGroup("Reading:")
    .option("--time <column[:unit]>", "the time column, or a field such as header.stamp; the unit is s, ms, us or ns")
    .option(
      "--rate <hertz>",
      "number the rows at this rate instead",
      numberArgument("above 0", (rate) => rate > 0),
    )
    .option("--rename <old=new,...>", "give channels or topics other names", renames)
    .option("--labels <source>", "a column, a topic, a span file, a folder of them, or a Label Studio export");
}

function withLearning(command: Command): Command {
  return command
    .option("--channels <glob,...>", "what to learn from (default: all but stamps and counters)", list)
    .addOption(new Option("--preset <name>", "the method").choices(PRESETS).default("default"))
    .addOption(new Option("--topology <shape>", "the HMM's shape (default: read off the labels)").choices(TOPOLOGIES));
}

const lag = (meaning: string) =>
  new Option("--lag <seconds>", meaning).argParser(numberArgument("0 or more", (seconds) => seconds >= 0));

export function addSegmentationCommands(program: Command): void {
  withReading(
    program
      .command("inspect")
      .description("show what recordings hold, and what was repaired on reading")
      .argument("<paths...>", PATHS)
      .option("--channels <glob,...>", "show what these would choose", list)
      .option("--json", "print it as JSON"),
  ).action(async (paths, options) => (await import("./inspect.ts")).inspectCommand(paths, options));

  withReading(
    withLearning(
      program
        .command("train")
        .description("learn a task from labelled recordings of good runs")
        .argument("<paths...>", PATHS)
        .requiredOption("-o, --output <file>", "the model to write, such as task.json"),
    ).option(
      "--false-alarm-rate <share>",
      "the share of good runs on which the guard may alarm (default: 0.05)",
      numberArgument("between 0 and 1, such as 0.01", (share) => share > 0 && share < 1),
    ),
  ).action(async (paths, options) => (await import("./train.ts")).trainCommand(paths, options));

  withReading(
    program
      .command("segment")
      .description("label recordings, guard them, and rank those worth a look")
      .argument("<paths...>", PATHS)
      .requiredOption("-m, --model <file>", "from `train`")
      .option("--live", "label each sample from the past alone")
      .addOption(lag("like --live, but wait this long before each label"))
      .addOption(new Option("--format <name>", "what to write (with -o, the default is spans)").choices(EXPORT_FORMATS))
      .option("--overwrite", "with --format lerobot, also relabel the episodes that have labels")
      .option("-o, --output <folder>", "write a file for each recording here")
      .addOption(threadsOption())
      .option("--slurm", "run as a Slurm job array, and wait; a rerun does only what is missing")
      .option("--tasks <count>", "with --slurm, the most tasks in the array", wholeNumber(1, 100_000), 100)
      .option("--report <file>", "draw the results as an HTML page"),
  ).action(async (paths, options) => (await import("./segment.ts")).segmentCommand(paths, options));

  withReading(
    withLearning(
      program
        .command("evaluate")
        .description("measure accuracy by cross-validation over whole recordings")
        .argument("<paths...>", PATHS)
        .option("--splits <file>", "the folds (default: the folder's splits.json, or five folds)")
        .option("--demos <count>", "train each fold on only this many recordings", wholeNumber(1, 1e6))
        .addOption(lag("let the live labels wait this long"))
        .addOption(threadsOption())
        .option("--json", "print the scores as JSON")
        .option("--report <file>", "draw the results as an HTML page"),
    ),
  ).action(async (paths, options) => (await import("./evaluate.ts")).evaluateCommand(paths, options));

  program
    .command("simulate")
    .description("make recordings to try dockhand on")
    .command("peg-in-hole")
    .description("labelled force/torque recordings of a simulated teleoperator")
    .requiredOption("-o, --output <folder>", "where to write the CSV files")
    .option("--runs <count>", "how many", wholeNumber(1, 10_000), 10)
    .option("--seed <number>", "decides each operator's speed, aim and force", seedArgument, 1)
    .addOption(new Option("--fault <kind>", "what goes wrong in each run").choices(PEG_FAULTS))
    .action(async (options) => (await import("./simulate.ts")).simulateCommand(options));
}
