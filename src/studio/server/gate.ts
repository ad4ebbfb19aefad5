/** Who may ask the studio for anything, and what a request must look like. */
import type { HttpBindings } from "@hono/node-server";
import type { MiddlewareHandler } from "hono";
import { secureHeaders } from "hono/secure-headers";
import type { ZodType } from "zod";
import { DockhandError } from "../../errors.ts";

/** Another site can point its name at loopback, or have a browser send requests there. Both name it, and are refused. */
export const ownPageOnly: MiddlewareHandler<{ Bindings: HttpBindings }> = async (c, next) => {
  const { host = "", origin, "sec-fetch-site": site } = c.env.incoming.headers;
  // Any port will do, since an SSH tunnel may bring the page to another.
  const isOwnHost = /^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(host);
  const isOwnOrigin = origin === undefined || origin === `http://${host}`;
  const isOwnSite = site === undefined || site === "same-origin" || site === "none" || c.req.path === "/";
  if (!isOwnHost || !isOwnOrigin || !isOwnSite) return c.text("The studio answers only its own page.", 403);
  return next();
};

export const pagePolicy = secureHeaders({
  strictTransportSecurity: false,
  referrerPolicy: "same-origin",
  contentSecurityPolicy: {
    defaultSrc: ["'self'"],
    imgSrc: ["'self'", "data:"],
    styleSrc: ["'self'", "'unsafe-inline'"],
    baseUri: ["'none'"],
    formAction: ["'none'"],
    frameAncestors: ["'none'"],
  },
});

export async function checked<T>(schema: ZodType<T>, given: Promise<unknown> | unknown): Promise<T> {
  const result = schema.safeParse(await Promise.resolve(given).catch(() => undefined));
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw new DockhandError("bad-option", `The request is malformed: ${[...path, message].join(": ")}.`);
}
