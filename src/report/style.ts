export const STYLE = `
:root { color-scheme: light dark; --page: #f6f5f2; --card: #fff; --ink: #1c2430; --muted: #5f6b7a; --rule: #e2e3e5;
  --accent: #0072b2; --danger: #c8401a; }
@media (prefers-color-scheme: dark) {
  :root { --page: #12161c; --card: #1a2029; --ink: #e6eaf0; --muted: #97a3b3; --rule: #2d3541;
    --accent: #56b4e9; --danger: #ff8360; }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.55 Inter, system-ui, sans-serif; }
main { max-width: 1080px; margin: auto; padding: 48px 24px 80px; }
h1 { margin: 4px 0 10px; font-size: 36px; line-height: 1.15; letter-spacing: -0.02em; overflow-wrap: anywhere; }
h2 { margin: 56px 0 6px; font-size: 24px; letter-spacing: -0.01em; }
h3 { margin: 0 0 2px; font-size: 16px; color: var(--ink); overflow-wrap: anywhere; }
code { font: 0.9em ui-monospace, monospace; }
pre { overflow-x: auto; margin: 0; font: 13px/1.7 ui-monospace, monospace; }
.brand { margin: 0; color: var(--accent); font-weight: 700; }
.lead { max-width: 76ch; margin: 0 0 20px; color: var(--muted); font-size: 16px; }
figure, .headlines > div { background: var(--card); border: 1px solid var(--rule); border-radius: 10px; }
figure { margin: 0 0 16px; padding: 18px 20px; break-inside: avoid; }
figcaption { margin-bottom: 12px; color: var(--muted); font-size: 14px; }
svg, img { display: block; width: 100%; height: auto; }
svg text { fill: var(--muted); font-size: 12px; }
svg .rule { stroke: var(--rule); }
.columns { display: grid; grid-auto-flow: column; grid-auto-columns: minmax(0, 1fr); gap: 0 16px; }
.columns > div { display: grid; }
.headlines { display: grid; grid-template-columns: repeat(auto-fit, minmax(190px, 1fr)); gap: 16px; margin: 24px 0 16px; }
.headlines > div { padding: 16px 20px; color: var(--muted); font-size: 14px; }
.headlines strong { display: block; color: var(--ink); font-size: 28px; letter-spacing: -0.02em; }
.legend { display: flex; flex-wrap: wrap; gap: 2px 16px; margin: 6px 0; font-size: 13px; }
.key i { display: inline-block; width: 11px; height: 11px; margin-right: 6px; border-radius: 3px; vertical-align: -1px; }
.scrolls { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
th, td { padding: 6px 8px; border-bottom: 1px solid var(--rule); }
th { color: var(--muted); font-weight: 500; vertical-align: bottom; }
tbody tr:last-child td { border-bottom: 0; }
.text { text-align: left; }
.number { text-align: right; }
@media (max-width: 760px) { .columns { grid-auto-flow: row; } }
`;
