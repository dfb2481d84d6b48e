// The style of replay.html, in the dashboard's colours.

export const STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f6f7f9, #101318);
  --card: light-dark(#fff, #191d24);
  --line: light-dark(#dde1e7, #303743);
  --text: light-dark(#1a1f27, #e6e9ee);
  --muted: light-dark(#5a6472, #9da7b5);
  --accent: light-dark(#2458c6, #85adff);
  --good: light-dark(#14692f, #6fd48f);
  --warn: light-dark(#954d00, #e8bb5c);
  --bad: light-dark(#b3261e, #ff9a92);
}
* { box-sizing: border-box }
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
main { max-width: 76rem; margin: 0 auto; padding: 2rem 1rem 4rem }
h1, h2, h3, h4, p, blockquote, pre { margin: 0 }
main > * + * { margin-top: 1rem }
main > h2 { margin-top: 2rem }
h3 { font-size: 1rem }
h4 { color: var(--muted); font-size: .75rem; letter-spacing: .04em; text-transform: uppercase }
a { color: var(--accent) }
summary, nav label { cursor: pointer }
details.card > summary { font-weight: 600 }
.muted, small { color: var(--muted); font-weight: 400 }
.good { color: var(--good) }
.warn { color: var(--warn) }
.bad { color: var(--bad) }
.lead { margin-top: .4rem; font-size: 1.1rem }
.card > h2 { font-size: 1.2rem }
.card > table + p { margin-top: .6rem }
.card { padding: .9rem 1rem; border: 1px solid var(--line); border-radius: 8px; background: var(--card) }
.cards, .sides { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fit, minmax(min(16rem, 100%), 1fr)) }
.sides { margin-top: .6rem; padding-top: .7rem; border-top: 1px solid var(--line) }
.sides section > * + :not(:empty) { margin-top: .4rem }
.label { display: inline-block; padding: 0 .55rem; border: 1px solid color-mix(in srgb, currentColor 35%, transparent);
  border-radius: 1rem; font-size: .85rem; font-weight: 400 }
article { content-visibility: auto; contain-intrinsic-size: auto 12rem }
section > blockquote { max-height: 20rem; padding: .5rem .75rem; overflow: auto; border-radius: 6px; background: var(--page);
  font-size: .9rem }
blockquote > * + * { margin-top: .5rem }
blockquote :is(ol, ul) { margin-block: 0; padding-left: 1.4rem }
blockquote :is(h1, h2, h3) { font-size: 1em }
blockquote blockquote { padding-left: .75rem; border-left: 2px solid var(--line); color: var(--muted) }
pre { padding: .5rem .75rem; border-left: 2px solid var(--line); white-space: pre-wrap }
pre, code { font: .82rem/1.5 ui-monospace, monospace }
table { width: 100%; margin-top: .5rem; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .4rem .6rem .4rem 0; border-bottom: 1px solid var(--line); text-align: left }
td { white-space: nowrap }
td.wide { width: 60%; white-space: normal }
th { overflow-wrap: normal }
.wide > small:last-child { display: block }
details.card { overflow-x: auto }
nav { display: flex; flex-wrap: wrap; gap: .4rem }
nav label { padding: .25rem .8rem; border: 1px solid var(--line); border-radius: 1rem; background: var(--card) }
nav input { position: absolute; opacity: 0 }
nav label:has(:checked) { border-color: var(--accent); color: var(--accent); font-weight: 600 }
nav label:has(:focus-visible) { outline: 2px solid var(--accent) }
`;
