import type { ZodType } from "zod";
import { DockhandError } from "./errors.ts";

/** A kind of file that users keep. Each one says its own `format` and `version`. */
export interface DocumentKind<T> {
  format: string;
  version: number;
  /** What a person calls it, such as "task model". */
  title: string;
  schema: ZodType<T>;
}

/** Checks parsed JSON or YAML against its kind. `source` names it in messages. */
export function checkDocument<T>(kind: DocumentKind<T>, data: unknown, source: string): T {
  const refuse = (cause: string) => new DockhandError("bad-document", `${source} ${cause}`);
  const { format, version } = Object(data) as { format?: unknown; version?: unknown };
  if (format !== kind.format) {
    const found = typeof format === "string" ? `"${format}"` : "missing";
    throw refuse(`is not a ${kind.title}: its "format" should be "${kind.format}", and is ${found}.`);
  }
  if (typeof version === "number" && version > kind.version) {
    throw refuse(
      `is a ${kind.title} of version ${version}; this dockhand reads up to ${kind.version}. Upgrade dockhand.`,
    );
  }
  const result = kind.schema.safeParse(data, { jitless: true });
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw refuse(`is a damaged ${kind.title}: ${path.length > 0 ? `${path.join(".")}: ` : ""}${message}.`);
}
