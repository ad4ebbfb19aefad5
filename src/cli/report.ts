import { checkReplaceable } from "../formats/files.ts";

/** A slip such as `--report *.csv` must not put a page over a recording. */
export async function checkReportPath(path: string | undefined): Promise<void> {
  if (path)
    await checkReplaceable(path, "a web page", (text) => /\.html?$/i.test(path) || text.startsWith("<!doctype html>"));
}
