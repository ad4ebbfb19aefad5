export type ErrorCode =
  | "bad-option"
  | "unreadable-file"
  | "unwritable-file"
  | "bad-recording"
  | "bad-labels"
  | "bad-picture"
  | "bad-document"
  | "missing-channel"
  | "no-link"
  | "not-ready"
  | "unfinished"
  | "too-large";

/** Input or usage that dockhand cannot work with. The message names the cause; `code` is stable for programs. */
export class DockhandError extends Error {
  override readonly name = "DockhandError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}
