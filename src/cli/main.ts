#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command, CommanderError } from "commander";
import { DockhandError } from "../errors.ts";
import { seedArgument, wholeNumber } from "./arguments.ts";
import { addDockCommands } from "./dock/index.ts";
import { addMonitorCommand } from "./monitor/index.ts";
import { addSegmentationCommands, withReading } from "./segmentation/index.ts";
import { note } from "./terminal.ts";

const { version, description } = createRequire(import.meta.url)("../../package.json");
const program = new Command("dockhand").description(description).version(version).exitOverride();

program
  .command("demo")
  .description("run both halves on simulated data and write a report")
  .option("-o, --output <folder>", "where to write report.html", "dockhand-demo")
  .option("--seed <number>", "decides the operators and the office", seedArgument, 1)
  .action(async (options) => (await import("./demo.ts")).demo(options));
addSegmentationCommands(program);
addMonitorCommand(program);
addDockCommands(program);
withReading(
  program
    .command("studio")
    .description("label, train, review and watch in the browser")
    .argument("[folder]", "the recordings (default: simulated ones)")
    .option("--port <number>", "on this computer only (default: 7341, or any free one)", wholeNumber(0, 65535))
    .option("--watch", "show the events that `dockhand monitor` pipes in")
    .option("--no-open", "do not start a browser"),
).action(async (folder, options) => (await import("./studio.ts")).studioCommand(folder, options));

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof DockhandError) note(error.message);
  else if (!(error instanceof CommanderError)) throw error;
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
}
