/** Long work calls this as it goes: `done` of `total` steps of `stage` are finished. */
export type OnProgress = (stage: string, done: number, total: number) => void;
