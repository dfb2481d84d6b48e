// replay.html: one page that stands alone. It loads nothing and runs no script; its filter is CSS.

import { Html, html } from "../html.ts";
import { counted } from "../local/progress.ts";
import type { PastIssue } from "./history.ts";
import { isSubject } from "./labels.ts";
import { type Links, markdown } from "./markdown.ts";
import { STYLE } from "./page-style.ts";
import type { Reaction } from "./play.ts";
import { percent, type ReplayReport, type VariantReport } from "./report.ts";
import { agreement, FIGURES, type Figures, type LabelScore, type Share } from "./score.ts";

type Entry = ReplayReport["issues"][number];

const HEADLINES: (keyof Figures)[] = ["label_precision", "label_coverage", "comment_rate", "question_rate"];
const EXCERPT_CHARACTERS = 1500;

const FILTERS: Record<string, (issue: Entry) => boolean> = {
  All: () => true,
  Commented: ({ bot }) => bot.some(({ comment }) => comment),
  Asked: ({ bot }) => bot.some(({ asked }) => asked.length > 0),
  "Asked a maintainer": ({ bot, by_maintainer }) =>
    by_maintainer && bot.some(({ asked }) => asked.length > 0),
  "Wrong label": (issue) => issue.bot.flatMap(namesOf).some((name) => agreement(issue, name) === false),
  "No right label": (issue) =>
    issue.labels.some(isSubject) &&
    issue.bot.some(({ labels }) => !labels.some((name) => isSubject(name) && agreement(issue, name))),
  Duplicates: ({ bot, duplicate_of }) => !!duplicate_of || bot.some(({ mentioned }) => mentioned.length > 0),
  "The two differ": ({ bot }) => new Set(bot.map((it) => JSON.stringify([it.comment, namesOf(it)]))).size > 1,
};

export function page(report: ReplayReport): string {
  const { source, issues, variants, learned_from } = report;
  const filters = Object.entries(FILTERS).filter(([, test]) => issues.some(test));
  const hiding = filters.map(
    (_, index) => `main:has(#f${index}:checked) article:not(.f${index}){display:none}`,
  );
  const classesOf = (issue: Entry) => filters.flatMap(([, test], index) => (test(issue) ? `f${index}` : []));
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Replay of ${source}</title>
<style>${new Html(STYLE + hiding.join("\n"))}</style>
<main>
<h1>Replay of ${source}</h1>
<p class="muted">What Concierge would have done on ${counted(issues.length, "issue")}, from ${day(issues[0])} to
${day(issues.at(-1))}, after learning from ${counted(learned_from, "older issue")}. It saw each as it was opened,
without its labels, its comments or anything later. Nothing was written to GitHub.</p>
<section class="cards">${HEADLINES.map((name) => headline(name, variants))}</section>
${variants.flatMap(warnings)}
<details class="card"><summary>All figures</summary>${figureTable(variants)}</details>
<details class="card"><summary>Each subject label</summary>${labelTable(variants)}</details>
<h2>Issues</h2>
<nav aria-label="Filter">${filters.map(
    ([name, test], index) =>
      html`<label><input type="radio" name="filter" id="f${index}" ${index === 0 && "checked"}>${name}
      <span class="muted">${issues.filter(test).length}</span></label>`,
  )}</nav>
<p class="muted">A label of the bot's is <span class="label good">✓ the maintainers' too</span>,
<span class="label bad">✗ not theirs</span>, or <span class="label">not scored</span>.</p>
${issues.toReversed().map((issue) => article(issue, classesOf(issue), report))}
</main>
</html>
`.text;
}

function headline(name: keyof Figures, variants: VariantReport[]): Html {
  const values = variants.map(
    (variant) => html`<p><b class="big">${percent(variant.figures[name])}</b>
    <span class="muted">${counts(variant.figures[name])}${variants.length > 1 && ` · ${variant.name}`}</span></p>`,
  );
  return html`<div class="card"><h3>${FIGURES[name].title}</h3>${values}<small>${FIGURES[name].meaning}</small></div>`;
}

function warnings({ name, notes }: VariantReport): Html[] {
  const shown = notes.slice(0, 5);
  return shown.map(
    ({ note, issues }) => html`<p class="card warn">${name}, on ${counted(issues, "issue")}: ${note}</p>`,
  );
}

function figureTable(variants: VariantReport[]): Html {
  const rows = Object.entries(FIGURES).map(([name, { title, meaning }]) => {
    const shares = variants.map(({ figures }) => figures[name as keyof Figures]);
    return html`<tr><th>${title}<br><small>${meaning}</small>
    ${shares.map((share) => html`<td><b>${percent(share)}</b> <small>${counts(share)}</small>`)}`;
  });
  const spent = variants.map(
    ({ tokens, cost }) => html`<td>${tokens.toLocaleString("en")}
    ${cost > 0 && html`<small>$${cost.toFixed(2)}</small>`}`,
  );
  return html`<table><tr><td>${variants.map(({ name }) => html`<th>${name}`)}${rows}<tr><th>Model tokens${spent}</table>`;
}

function labelTable(variants: VariantReport[]): Html {
  const names = new Set(variants.flatMap(({ labels }) => labels.map(({ name }) => name)));
  const rows = [...names].map((name) => {
    const scores = variants.map(({ labels }) => labels.find((score) => score.name === name));
    const cell = (score?: LabelScore) =>
      html`<td>${score?.by_bot ? `${score.by_both} of ${score.by_bot}` : "–"}`;
    return html`<tr><th><span class="label">${name}</span><td>${scores.find(Boolean)?.by_maintainers}${scores.map(cell)}`;
  });
  const heads = variants.map(
    ({ name }) => html`<th>Right, of the bot's${variants.length > 1 && ` (${name})`}`,
  );
  return html`<table><tr><td><th>Given by maintainers${heads}${rows}</table>`;
}

function article(issue: Entry, classes: string[], report: ReplayReport): Html {
  const { variants } = report;
  const heading = (index: number) =>
    variants.length > 1 ? `Concierge: ${variants[index]?.name}` : "Concierge";
  return html`<article class="card ${classes.join(" ")}">
<h3>${reference(issue.number, report)} ${issue.title}</h3>
<details><summary class="muted">${issue.user}${issue.by_maintainer && ", a maintainer"}, ${day(issue)}</summary>
<pre>${excerpt(issue.body) || "No description."}</pre></details>
<div class="sides">
${issue.bot.map((reaction, index) => html`<section><h4>${heading(index)}</h4>${bot(issue, reaction, report)}</section>`)}
<section><h4>Maintainers</h4>${maintainers(issue, report)}</section>
</div></article>
`;
}

function bot(issue: PastIssue, reaction: Reaction, links: Links): Html {
  const labels = namesOf(reaction).map((name) => {
    const isRight = agreement(issue, name);
    if (isRight === undefined) return html`<span class="label">${name}</span> `;
    return html`<span class="label ${isRight ? "good" : "bad"}">${isRight ? "✓" : "✗"} ${name}</span> `;
  });
  const said = reaction.comment
    ? html`<blockquote>${markdown(reaction.comment, links)}</blockquote>`
    : html`<p class="muted">No comment. ${reaction.reason}</p>`;
  const reasons = reaction.suggestions.map(
    ({
      name,
      confidence,
      because,
    }) => html`<details><summary><small>Why ${name}, at ${Math.round(confidence * 100)}%</small></summary>
    ${because.map((number) => html`<p><small>Like ${reference(number, links)} ${links.titles[number]}</small></p>`)}</details>`,
  );
  return html`<p>${labels}</p>${reasons}${said}`;
}

function reference(number: number, { url }: Links): Html {
  return url ? html`<a href="${url}/issues/${number}">#${number}</a>` : html`#${number}`;
}

function maintainers(issue: PastIssue, links: Links): Html {
  const answer = issue.comments.find(({ by_maintainer, user }) => by_maintainer && user !== issue.user);
  const original = links.titles[issue.duplicate_of ?? 0];
  const facts = [
    issue.was_asked && "They asked for more.",
    issue.duplicate_of && `A duplicate of #${issue.duplicate_of}${original ? `, “${original}”` : ""}.`,
    issue.closed_at
      ? `Closed${issue.state_reason ? ` as ${issue.state_reason.replace("_", " ")}` : ""}.`
      : "Still open.",
  ];
  return html`<p>${namesOf(issue).map((name) => html`<span class="label">${name}</span> `)}</p>
${answer && html`<blockquote>${markdown(excerpt(answer.body), links)}</blockquote>`}
<p class="muted">${facts.filter(Boolean).join(" ")}</p>`;
}

function namesOf({ type, labels }: Pick<Reaction, "type" | "labels">): string[] {
  return type ? [type, ...labels] : labels;
}

function counts({ count, of }: Share): string {
  return `${count} of ${of}`;
}

function day(issue?: PastIssue): string {
  return new Date(`${issue?.created_at}`).toISOString().slice(0, 10);
}

function excerpt(text: string): string {
  return text.length > EXCERPT_CHARACTERS ? `${text.slice(0, EXCERPT_CHARACTERS).toWellFormed()}…` : text;
}
