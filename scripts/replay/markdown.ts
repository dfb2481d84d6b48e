// Shows the little Markdown that the bot's comments use. Everything else stays text, line breaks included.

import { type Html, html } from "../html.ts";

const PIECES = new RegExp(
  [
    /^(?<fence>`{3,}).*\n(?<block>[\s\S]*?)\n\k<fence>$\n*/,
    /`(?<code>[^`\n]+)`/,
    /\\(?<escaped>[!-/:-@[-`{-~])/,
    /\*\*(?<bold>[^*\n]+)\*\*/,
    /\[(?<label>[^[\]\n]+)\]\((?<address>https?:\/\/[^\s()]+)\)/,
    /<sub>(?<small>.*?)<\/sub>/,
    /<\/?(?:details|summary)>\n?/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gm",
);

/** Without `hasLinks`, a link shows only its label. */
export function markdown(source: string, hasLinks: boolean): Html {
  const text = source.replaceAll("\r\n", "\n");
  const pieces: unknown[] = [];
  let end = 0;
  for (const match of text.matchAll(PIECES)) {
    pieces.push(text.slice(end, match.index), piece(match.groups ?? {}, hasLinks));
    end = match.index + match[0].length;
  }
  return html`${pieces}${text.slice(end)}`;
}

function piece(groups: Record<string, string | undefined>, hasLinks: boolean): Html | string | undefined {
  const { block, code, escaped, bold, label, address, small } = groups;
  if (block !== undefined) return html`<pre>${block}</pre>`;
  if (code) return html`<code>${code}</code>`;
  if (bold) return html`<b>${markdown(bold, hasLinks)}</b>`;
  if (small) return html`<small>${markdown(small, hasLinks)}</small>`;
  if (!label) return escaped;
  const shown = markdown(label, hasLinks);
  return hasLinks ? html`<a href="${address}" rel="noreferrer">${shown}</a>` : shown;
}
