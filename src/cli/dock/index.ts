import { availableParallelism } from "node:os";
import { type Command, InvalidArgumentError, Option } from "commander";
import { numberArgument, seedArgument, wholeNumber } from "../arguments.ts";

/** A parser for numbers between commas, as many as `form` has names. */
function numbers(form: string): (text: string) => number[] {
  const wanted = `${form}, in pixels`;
  return (text) => {
    const parts = text.split(",");
    if (parts.length !== form.split(",").length) throw new InvalidArgumentError(`It must be ${wanted}.`);
    return parts.map(numberArgument(wanted, () => true));
  };
}

const mirror = () => new Option("--mirror <CX,CY,R>", "the mirror's centre and radius").argParser(numbers("CX,CY,R"));
const robot = () => new Option("--robot <file>", "a robot.yaml (default: the paper's PeopleBot)");
const policy = () => new Option("--policy <file>", "from `dock learn` (default: learn one first)");
const seed = (meaning: string) => new Option("--seed <number>", meaning).argParser(seedArgument).default(1);
const choice = (flags: string, meaning: string, choices: string[]) =>
  new Option(flags, meaning).choices(choices).default(choices[0]);

export function addDockCommands(program: Command): void {
  const dock = program.command("dock").description("find a table by camera, dock to it and pick an object");

  dock
    .command("teach")
    .description("learn the landmark's colour from a pixel on it")
    .argument("<image>", "a picture from the robot's camera")
    .requiredOption("--at <X,Y>", "a pixel on the landmark, from the top left", numbers("X,Y"))
    .addOption(mirror())
    .requiredOption("-o, --output <file>", "the robot.yaml to make, or to update")
    .action(async (image, options) => (await import("./pictures.ts")).teach(image, options));

  dock
    .command("look")
    .description("find the obstacles, the free heading and the landmark in pictures")
    .argument("<images...>", "pictures from an omnidirectional camera")
    .addOption(robot())
    .addOption(mirror())
    .option("--json", "print a line of JSON for each picture")
    .option("-o, --output <folder>", "draw each picture's stages as NAME.stages.png")
    .action(async (images, options) => (await import("./pictures.ts")).look(images, options));

  dock
    .command("learn")
    .description("train the actor-critic networks")
    .addOption(choice("--preset <name>", "the method", ["paper"]))
    .addOption(robot())
    .addOption(seed("decides the samples and the exploration"))
    .option("--json", "print each epoch's scores as JSON")
    .requiredOption("-o, --output <file>", "the policy to write")
    .action(async (options) => (await import("./missions.ts")).learn(options));

  dock
    .command("run")
    .description("run one mission in a simulated office")
    .addOption(policy())
    .addOption(robot())
    .addOption(seed("decides the office and the start"))
    .option("--report <file>", "write the path and what the robot saw as an HTML page")
    .action(async (options) => (await import("./missions.ts")).run(options));

  dock
    .command("trial")
    .description("run many simulated missions, and score them")
    .option("--runs <count>", "how many missions", wholeNumber(1, 100_000), 100)
    .addOption(seed("the first mission's seed; the others count up from it"))
    .addOption(choice("--controller <name>", "what steers", ["paper"]))
    .addOption(policy())
    .addOption(robot())
    .option("--threads <count>", "missions at once", wholeNumber(1, 256), availableParallelism())
    .option("--json", "print the scores as JSON")
    .action(async (options) => (await import("./missions.ts")).trial(options));
}
