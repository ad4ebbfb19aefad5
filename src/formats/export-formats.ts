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
