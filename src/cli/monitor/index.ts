import { type Command, Option } from "commander";
import { list, numberArgument, renames, rosOption } from "../arguments.ts";

export function addMonitorCommand(program: Command): void {
  const aboveZero = numberArgument("above 0", (value) => value > 0);
  program
    .command("monitor")
    .description("label and guard a live signal, from stdin (CSV or JSON Lines) or from ROS topics")
    .requiredOption("-m, --model <file>", "from `train`")
    .option("--json", "print events as JSON Lines even on a terminal")
    .option("--every <seconds>", 'also print a "status" line this often, as for `studio --watch`', aboveZero)
    .option("--record <file>", "write the samples and the events to a new .mcap file")
    .option("--rename <old=new,...>", "give channels or topics other names", renames)
    .option(
      "--silence <seconds>",
      "alarm when nothing arrives for so long (default: on ROS, by the model)",
      numberArgument("from 0.01 to 3600", (seconds) => seconds >= 0.01 && seconds <= 3600),
    )
    .option("--no-repeat", "raise an alarm, rather than start afresh, when a finished task begins again")
    .optionsGroup("On stdin:")
    .addOption(new Option("--time <column[:unit]>", "the time column; the unit is s, ms, us or ns").conflicts("ros"))
    .addOption(new Option("--rate <hertz>", "number the rows at this rate").argParser(aboveZero).conflicts("ros"))
    .optionsGroup("On ROS:")
    .addOption(rosOption())
    .option("--topics <topic,...>", "what to follow (default: the topics in the channels' names)", list)
    .option("--namespace <name>", "what the published topics begin with (default: /dockhand)")
    .action(async (options) => (await import("./command.ts")).monitorCommand(options));
}
