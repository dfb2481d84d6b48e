// One issue on replay.html: the report, and the bot's reply beside the maintainers' first.

import { type Html, html } from "../html.ts";
import { firstReply, type PastIssue, wasAsked } from "./history.ts";
import { isSubject, kindOf } from "./labels.ts";
import { type Links, markdown } from "./markdown.ts";
import type { Reaction } from "./reaction.ts";
import type { ReplayReport } from "./report.ts";
import { agreement } from "./score.ts";
import { isConfirmed, STEP_MEANINGS, stepOf } from "./steps.ts";

const EXCERPT_CHARACTERS = 1500;

export function article(
  issue: ReplayReport["issues"][number],
  classes: string[],
  report: ReplayReport,
): Html {
  const { variants } = report;
  const heading = (index: number) =>
    variants.length > 1 ? `Concierge: ${variants[index]?.name}` : "Concierge";
  return html`<article class="card ${classes.join(" ")}">
<h3>${reference(issue.number, report)} ${issue.title}</h3>
<details><summary class="muted">The report, by ${issue.user}${issue.by_maintainer && ", a maintainer"}, ${day(issue)}</summary>
<pre>${excerpt(issue.body) || "No description."}</pre></details>
<div class="sides">
${issue.bot.map(
  (bot, index) => html`<section><h4>${heading(index)}</h4>${reply(issue, bot, report)}
${bot.model?.reasoning && html`<p><small>The model's reasoning: ${bot.model.reasoning}</small></p>`}
${namesOf(bot).map((name) => label(issue, bot, name, report))}${kindLeftOut(bot)}</section>`,
)}
<section><h4>Maintainers</h4>${maintainers(issue, report)}</section>
</div></article>
`;
}

function reply(issue: PastIssue, bot: Reaction, links: Links): Html {
  const step = stepOf(bot);
  if (!step) return html`<p class="muted">No comment. ${bot.reason}</p>`;
  const { one, test } = STEP_MEANINGS[step];
  const verdict = isConfirmed({ issue, bot })
    ? html`<span class="good">✓ ${test?.meaning}</span>`
    : test && html`<span class="warn">not borne out by the history</span>`;
  const how = [bot.comment ? "posted" : "drafted", bot.confidence].filter(Boolean).join(", ");
  return html`<p><b>${one}</b>, ${how}${verdict && html` · ${verdict}`}</p>
<blockquote>${markdown(bot.comment ?? bot.draft ?? "", links)}</blockquote>
<p><small>${bot.reason}${bot.cited.length > 0 && html` It rests on ${older(bot.cited, links)}.`}</small></p>`;
}

function label(issue: PastIssue, bot: Reaction, name: string, links: Links): Html {
  const isRight = agreement(issue, name);
  const mark = isRight === undefined ? "" : isRight ? "good" : "bad";
  return html`<p><span class="label ${mark}">${mark && (isRight ? "✓ " : "✗ ")}${name}</span>
<small>${reasonFor(name, bot, links)}</small></p>`;
}

function reasonFor(name: string, bot: Reaction, links: Links): Html | string {
  const learned = bot.suggestions.find((suggestion) => suggestion.name === name);
  if (learned) {
    return html`Right ${Math.round(learned.confidence * 100)}% of the time in its test. Like ${older(learned.because, links)}.`;
  }
  if (kindOf(name) || name === bot.type) return kindReason(bot);
  if (!isSubject(name)) return bot.reason;
  if (!bot.model) return `The issue's form names it, or it stands for the category ${categoryOf(bot)}.`;
  const isChosen = bot.model.labels?.some((label) => label.trim().toLowerCase() === name.toLowerCase());
  return isChosen === false
    ? "The issue's form names it."
    : "The model chose it, and the report's words or a similar issue's labels back it.";
}

function kindReason(bot: Reaction): string {
  if (!bot.kind_reason) return `Its category is ${categoryOf(bot)}.`;
  const quote = bot.model?.kind_quote ? ` “${bot.model.kind_quote}”` : "";
  return `Its category is ${categoryOf(bot)}: ${bot.kind_reason.replace(/\.$/, "")}.${quote}`;
}

function categoryOf({ category }: Reaction): string {
  return `${category}`.replaceAll("_", " ");
}

function kindLeftOut(bot: Reaction): Html | undefined {
  if (bot.is_kind_applied || !bot.kind_reason) return undefined;
  return html`<p><small>Its kind is a guess, so none is applied. ${kindReason(bot)}</small></p>`;
}

function maintainers(issue: PastIssue, links: Links): Html {
  const answer = firstReply(issue);
  const closing = issue.state_reason ? `Closed as ${issue.state_reason.replace("_", " ")}.` : "Closed.";
  return html`${answer ? html`<p><b>First reply</b>, ${day(answer)}</p><blockquote>${markdown(excerpt(answer.body), links)}</blockquote>` : html`<p class="muted">No reply.</p>`}
<p><small>${wasAsked(issue) && "They asked for more. "}
${issue.duplicate_of && html`A duplicate of ${older([issue.duplicate_of], links)}. `}
${issue.closed_at ? closing : "Still open."}</small></p>
<p>${namesOf(issue).map((name) => html`<span class="label">${name}</span> `)}</p>`;
}

function older(numbers: number[], links: Links): Html[] {
  return numbers.map((number, index) => {
    const title = links.titles[number];
    return html`${index > 0 && "; "}${reference(number, links)}${title && ` “${title}”`}`;
  });
}

function reference(number: number, { url }: Links): Html {
  return url ? html`<a href="${url}/issues/${number}">#${number}</a>` : html`#${number}`;
}

export function namesOf({ type, labels }: Pick<Reaction, "type" | "labels">): string[] {
  return type ? [type, ...labels] : labels;
}

export function day(written?: { created_at: string }): string {
  return new Date(`${written?.created_at}`).toISOString().slice(0, 10);
}

function excerpt(text: string): string {
  return text.length > EXCERPT_CHARACTERS ? `${text.slice(0, EXCERPT_CHARACTERS).toWellFormed()}…` : text;
}
