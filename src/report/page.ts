import { type Content, type Html, html } from "./html.ts";
import { STYLE } from "./style.ts";

/** A whole page, which needs no script and no other file. */
export function page(title: string, lead: Content, body: Content): string {
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · dockhand</title>
<style>${{ markup: STYLE }}</style>
</head>
<body><main>
<header><p class="brand">dockhand</p><h1>${title}</h1><p class="lead">${lead}</p></header>
${body}
</main></body>
</html>
`.markup;
}

export function section(title: string, lead: Content, ...body: Content[]): Html {
  return html`<section><h2>${title}</h2>${lead && html`<p class="lead">${lead}</p>`}${body}</section>`;
}

export function figure(title: string, caption: Content, ...body: Content[]): Html {
  return html`<figure><figcaption><h3>${title}</h3>${caption}</figcaption>${body}</figure>`;
}

/** Equal columns, stacked on a narrow screen. */
export function columns(...items: Content[]): Html {
  return html`<div class="columns">${items.map((item) => html`<div>${item}</div>`)}</div>`;
}

export interface Headline {
  value: string;
  meaning: string;
}

export function headlines(items: Headline[]): Html {
  const tile = ({ value, meaning }: Headline) => html`<div><strong>${value}</strong>${meaning}</div>`;
  return html`<div class="headlines">${items.map(tile)}</div>`;
}

/** The first column and those in `textColumns` are set to the left, the others to the right. */
export function table(header: string[], rows: Content[][], textColumns: number[] = []): Html {
  const kind = (column: number) => (column === 0 || textColumns.includes(column) ? "text" : "number");
  const line = (row: Content[]) => html`<tr>${row.map((cell, c) => html`<td class="${kind(c)}">${cell}</td>`)}</tr>`;
  return html`<div class="scrolls"><table>
<thead><tr>${header.map((name, c) => html`<th class="${kind(c)}">${name}</th>`)}</tr></thead>
<tbody>${rows.map(line)}</tbody></table></div>`;
}

export function swatch(name: string, colour: string): Html {
  return html`<span class="key"><i style="background:${colour}"></i>${name}</span>`;
}

export function legend(entries: { name: string; colour: string }[]): Html {
  return html`<div class="legend">${entries.map(({ name, colour }) => swatch(name, colour))}</div>`;
}
