/** Markup that is safe to put in a page. */
export interface Html {
  readonly markup: string;
}

export type Content = Html | string | number | false | undefined | readonly Content[];

/** Builds HTML or SVG. Strings are escaped, so users' text stays text; lists are joined; `false` is left out. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Html {
  return { markup: parts.reduce((markup, part, i) => markup + render(values[i - 1]) + part) };
}

function render(content: Content): string {
  if (content === false || content === undefined) return "";
  if (typeof content !== "object") return String(content).replace(/[&<>"']/g, (c) => `&#${c.charCodeAt(0)};`);
  return "markup" in content ? content.markup : content.map(render).join("");
}
