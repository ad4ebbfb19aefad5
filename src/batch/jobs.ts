/** The kinds of work that the pool and Slurm can share out. Each is set up once, and then does any number of tasks. */
import type { OnProgress } from "../progress.ts";

export const JOBS = {
  label: () => import("./label.ts"),
  fold: () => import("./fold.ts"),
  mission: () => import("./mission.ts"),
};

export type JobName = keyof typeof JOBS;
type Prepare<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>["prepare"];
export type SetupOf<Name extends JobName> = Parameters<Prepare<Name>>[0];
export type TaskOf<Name extends JobName> = Parameters<ReturnType<Prepare<Name>>>[0];
export type ResultOf<Name extends JobName> = Awaited<ReturnType<ReturnType<Prepare<Name>>>>;

export async function prepareJob<Name extends JobName>(name: Name, setup: SetupOf<Name>, onProgress?: OnProgress) {
  const { prepare } = await JOBS[name]();
  return (prepare as (setup: unknown, onProgress?: OnProgress) => unknown)(setup, onProgress) as (
    task: TaskOf<Name>,
  ) => Promise<ResultOf<Name>> | ResultOf<Name>;
}
