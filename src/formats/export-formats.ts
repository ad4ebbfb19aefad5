/** What each recording's file is called after its name. Apart from the writers, so that `--help` loads none of them. */
export const ENDINGS = {
  spans: ".suggested.csv",
  samples: ".csv",
  json: ".suggested.json",
  mcap: ".suggested.mcap",
  "label-studio": ".label-studio.json",
};

export type ExportFormat = keyof typeof ENDINGS | "lerobot";

export const EXPORT_FORMATS = [...Object.keys(ENDINGS), "lerobot"] as ExportFormat[];

/** For labels that a person has confirmed, which must not pass for suggestions, nor those for these. */
export const CONFIRMED_ENDINGS = { ...ENDINGS, spans: ".labels.csv", json: ".confirmed.json", mcap: ".labels.mcap" };

/** Where the studio exports to, inside the folder that it is open on. It is never searched for recordings. */
export const EXPORTS_FOLDER = "dockhand-exports";
