import { batch, computed, signal } from "@preact/signals";
import type { Layout, MissionEvent } from "../../protocol.ts";
import { linesOf, request } from "../state/api.ts";
import { Viewport } from "../timeline/viewport.ts";

export type Events<Kind> = Extract<MissionEvent, { kind: Kind }>[];

export interface Setting {
  seed: number;
  conditions: "nominal" | "harsh" | "paper";
  preset: "default" | "paper";
}

/** One simulated mission, played back while the rest of it is still arriving. */
export class Mission {
  readonly viewport = new Viewport([0, 0]);
  readonly steps = signal<Events<"step">>([]);
  readonly views = signal<Events<"view">>([]);
  readonly ending = signal<Events<"end" | "error">[number]>();
  /** The steps up to the cursor. */
  readonly past = computed(() => this.steps.value.filter(({ seconds }) => seconds <= this.viewport.cursor.value));
  private readonly job = new AbortController();

  constructor(setting: Setting, layout: Layout, speed: number) {
    this.viewport.speed.value = speed;
    this.receive({ ...setting, layout }).catch(({ message }) => {
      this.ending.value = { kind: "error", message };
    });
    this.play();
  }

  play(): void {
    this.viewport.play(() => this.ending.value === undefined);
  }

  stop(): void {
    this.job.abort();
    this.viewport.pause();
  }

  private async receive(body: object): Promise<void> {
    for await (const events of linesOf<MissionEvent>(await request("mission", { body, signal: this.job.signal }))) {
      batch(() => {
        this.steps.value = [...this.steps.value, ...events.filter((event) => event.kind === "step")];
        this.views.value = [...this.views.value, ...events.filter((event) => event.kind === "view")];
        this.ending.value ??= events.find((event) => event.kind === "end" || event.kind === "error");
        this.viewport.range.value = [0, this.steps.value.at(-1)?.seconds ?? 0];
        this.viewport.fit();
      });
    }
  }
}
