// Shows a comment much as GitHub would. It may be anyone's, so it brings no image and hardly any HTML.

import { Marked } from "marked";
import { escapeHtml, Html, html } from "../html.ts";

export interface Links {
  /** The repository's address. Without one, a link shows only its label. */
  url: string | null;
  /** By number. GitHub unfurls a list's `#12` into the title. */
  titles: Record<number, string>;
}

const ESCAPED_SAFE_TAG = /&#60;(\/?(?:details|summary|sub|sup|b|br))&#62;/g;

export function markdown(source: string, { url, titles }: Links): Html {
  const marked = new Marked({
    breaks: true,
    renderer: {
      html: ({ text }) => escapeHtml(text.replace(/<!--.*?-->/gs, "")).replace(ESCAPED_SAFE_TAG, "<$1>"),
      image: ({ text }) => escapeHtml(`[${text || "image"}]`),
      // After a tag such as <code>, marked takes text for HTML that is escaped already.
      text: (token) => ("escaped" in token && token.escaped ? escapeHtml(token.text) : false),
      link({ href, tokens }) {
        const label = new Html(this.parser.parseInline(tokens));
        const isShown = url && /^https?:\/\//.test(href);
        return (isShown ? html`<a href="${href}" rel="noreferrer">${label}</a>` : html`<u>${label}</u>`).text;
      },
    },
  });
  const unfurled = source.replace(/^([-*] )#(\d+)\b/gm, (item, bullet, number) => {
    const title = titles[number]?.replace(/[!-/:-@[-`{-~]/g, "\\$&");
    return title ? `${bullet}[${title} #${number}](${url}/issues/${number})` : item;
  });
  return new Html(marked.parse(unfurled, { async: false }));
}
