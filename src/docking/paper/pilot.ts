import { distanceBetween, wrapAngle } from "../geometry.ts";
import { CLOSE_ENOUGH, type Phase, Pilot, type PilotOptions } from "../pilot.ts";
import type { Aim } from "../robot.ts";
import { type OmniView, omniViewer } from "./omni-view.ts";
import { gap } from "./steering.ts";
import { type TableView, viewTable } from "./table-view.ts";

export interface PaperOptions extends PilotOptions {
  /** The views' pixels last only until the next frame. */
  onOmniView?: (phase: Phase, view: OmniView) => void;
  onTableView?: (view: TableView) => void;
}

/** A move closes this much of what remains of it each second, which a base with ordinary brakes can follow. */
const CLOSING_RATE = 4;
/** The robot stops this short of what it sees in its way. */
const STOPPING_METRES = 0.12;

/** The paper's robot drives straight or turns on the spot, and remembers nothing of what it saw. */
export class PaperPilot extends Pilot<PaperOptions> {
  private viewOmni?: ReturnType<typeof omniViewer>;

  /** Turns on the spot. False if it met something. */
  async turn(radians: number): Promise<boolean> {
    for (let left = wrapAngle(radians); Math.abs(left) > CLOSE_ENOUGH.radians; ) {
      const before = this.odometry.heading;
      await this.step(0, CLOSING_RATE * left + Math.sign(left) * 0.05);
      if (this.senses.bumped) return false;
      left -= wrapAngle(this.odometry.heading - before);
    }
    return true;
  }

  /** Drives straight, backwards if `metres` is negative. False if something seen or felt cut it short. */
  async advance(metres: number): Promise<boolean> {
    const start = this.odometry;
    const direction = Math.sign(metres);
    for (let left = Math.abs(metres); left > CLOSE_ENOUGH.metres; ) {
      const { obstacles } = await this.lookAround();
      if (gap(this.settings, obstacles, direction) < STOPPING_METRES) return false;
      if (direction > 0 && this.senses.beamsBroken) return false;
      await this.step(direction * (CLOSING_RATE * left + 0.02), 0);
      if (this.senses.bumped) return false;
      left = Math.abs(metres) - distanceBetween(start, this.odometry);
    }
    return true;
  }

  async lookAround(): Promise<OmniView> {
    const { image } = await this.freshFrame("omni");
    this.viewOmni ??= omniViewer(this.settings, image);
    const view = this.viewOmni(image);
    this.options.onOmniView?.(this.phase, view);
    return view;
  }

  /** Stops, then points the pan-tilt camera and reads a frame. */
  async lookAtTable(aim: Aim): Promise<TableView> {
    await this.stop();
    await this.robot.aim(aim);
    const view = viewTable(this.settings, (await this.freshFrame("panTilt")).image, aim);
    this.options.onTableView?.(view);
    return view;
  }
}
