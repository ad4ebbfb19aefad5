import { type Command, InvalidArgumentError, Option } from "commander";
import { numberArgument, rosOption, seedArgument, threadsOption, wholeNumber } from "../arguments.ts";

/** A parser for numbers between commas, as many as `form` has names. */
function numbers(form: string): (text: string) => number[] {
  const wanted = `${form}, in pixels`;
  return (text) => {
    const parts = text.split(",");
    if (parts.length !== form.split(",").length) throw new InvalidArgumentError(`It must be ${wanted}.`);
    return parts.map(numberArgument(wanted, () => true));
  };
}

const robot = () => new Option("--robot <file>", "a robot.yaml (default: the paper's PeopleBot)");
const camera = (meaning: string) =>
  new Option("--camera <kind>", `${meaning} (default: robot.yaml's, or omni)`).choices(["omni", "pinhole"]);
const seed = (meaning: string) => new Option("--seed <number>", meaning).argParser(seedArgument).default(1);

/** What the commands that read pictures share. */
function pictured(command: Command): Command {
  const degrees = numberArgument("an angle from -30 to 90 degrees", (angle) => angle >= -30 && angle <= 90);
  return command
    .option("--mirror <CX,CY,R>", "the mirror's centre and radius", numbers("CX,CY,R"))
    .option("--calibration <file>", "the lens, from OCamCalib, Kalibr or ROS's camera_info")
    .addOption(camera("which camera took the pictures"))
    .option("--tilt <degrees>", "how far down a pinhole camera pointed", degrees, 40);
}

/** What `run` and `trial` share. */
function simulated(command: Command): Command {
  return command
    .addOption(
      new Option(
        "--conditions <name>",
        "how rough the world is (default: nominal, or paper for that controller)",
      ).choices(["nominal", "harsh", "paper"]),
    )
    .addOption(
      new Option("--controller <name>", "what steers (default: learned)").choices([
        "learned",
        "paper",
        "nav2",
        "nav2-tuned",
      ]),
    )
    .addOption(camera("what the robot searches with"))
    .option("--policy <file>", "from `dock learn` (default: the built-in one, or one learned for --robot)")
    .addOption(robot());
}

export function addDockCommands(program: Command): void {
  const dock = program.command("dock").description("find a table by camera, dock to it and pick an object");

  pictured(dock.command("teach"))
    .description("learn the landmark's look from a pixel on it")
    .argument("<image>", "a picture from the robot's camera")
    .requiredOption("--at <X,Y>", "a pixel on the landmark, from the top left", numbers("X,Y"))
    .requiredOption("-o, --output <file>", "the robot.yaml to make, or to update")
    .action(async (image, options) => (await import("./pictures.ts")).teach(image, options));

  pictured(dock.command("calibrate"))
    .description("find the camera's height, tilt, roll and turn from pictures of the landmark")
    .argument(
      "<IMAGE@X,Y...>",
      "three or more pictures, each with the middle of the landmark's foot in metres: forward, then left",
    )
    .requiredOption("--robot <file>", "the robot.yaml to update")
    .action(async (shots, options) => (await import("./pictures.ts")).calibrate(shots, options));

  pictured(dock.command("look"))
    .description("find the free floor, the free heading and the landmark in pictures")
    .argument("<images...>", "pictures from the robot's camera")
    .addOption(robot())
    .option("--json", "print a line of JSON for each picture")
    .option("-o, --output <folder>", "draw each picture's stages as NAME.stages.png")
    .action(async (images, options) => (await import("./pictures.ts")).look(images, options));

  dock
    .command("learn")
    .description("train the actor-critic that steers")
    .addOption(new Option("--preset <name>", "the method").choices(["default", "paper"]).default("default"))
    .addOption(robot())
    .addOption(seed("decides the samples and the exploration"))
    .option("--json", "print each epoch's scores as JSON")
    .requiredOption("-o, --output <file>", "the policy to write")
    .action(async (options) => (await import("./learn.ts")).learn(options));

  simulated(dock.command("run"))
    .description("run one mission, in a simulated office or on a robot over ROS")
    .addOption(seed("decides the office and the start"))
    .option("-m, --model <file>", "a task model of good missions, whose guard watches this one")
    .addOption(
      new Option("--fault <kind>", "make something go wrong at the dock").choices([
        "blocked-wheel",
        "shove",
        "missed",
        "dropped",
      ]),
    )
    .addOption(rosOption().conflicts(["fault", "conditions"]))
    .option("--dry-run", "with --ros: check, look and decide, but send nothing to the wheels or the gripper")
    .option(
      "--timeout <seconds>",
      "give up after this long (default: 300, or 20 for a dry run)",
      numberArgument("from 1 to 3600", (seconds) => seconds >= 1 && seconds <= 3600),
    )
    .option("--undock", "back away from the dock at the end")
    .option("--record <file>", "write the mission as a CSV recording, labelled by phase")
    .option("--report <file>", "write the path and what the robot saw as an HTML page")
    .action(async (options) => (await import("./missions.ts")).run(options));

  dock
    .command("sim")
    .description("offer the simulated robot on ROS topics, to rehearse `dock run --ros` with")
    .addOption(rosOption().makeOptionMandatory())
    .addOption(robot())
    .addOption(
      new Option("--conditions <name>", "how rough the world is").choices(["nominal", "harsh"]).default("nominal"),
    )
    .addOption(seed("decides the office and the start"))
    .option("--near", "start a metre from the dock, as a first real run should")
    .option("--json", "at the end, print where the robot really stood as JSON")
    .action(async (options) => (await import("./sim.ts")).sim(options));

  simulated(dock.command("trial"))
    .description("run many simulated missions, and score them")
    .option("--runs <count>", "how many missions", wholeNumber(1, 100_000), 100)
    .addOption(seed("the first mission's seed; the others count up from it"))
    .addOption(threadsOption())
    .option("--record <folder>", "write each good mission as a CSV recording, to train a guard on")
    .option("--json", "print the scores as JSON")
    .action(async (options) => (await import("./missions.ts")).trial(options));
}
