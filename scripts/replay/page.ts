// replay.html: one page that stands alone. It loads nothing and runs no script; its filter is CSS.

import { Html, html } from "../html.ts";
import { counted } from "../local/progress.ts";
import { wasAsked } from "./history.ts";
import { isSubject } from "./labels.ts";
import { article, day, namesOf } from "./page-issue.ts";
import { STYLE } from "./page-style.ts";
import { type ReplayReport, type VariantReport, writings } from "./report.ts";
import { agreement, FIGURES, type Figures, type LabelScore } from "./score.ts";
import { percent, type Share, shareOf } from "./share.ts";
import { isConfirmed } from "./steps.ts";

type Entry = ReplayReport["issues"][number];

/** The page opens on the first that holds any issue. */
const FILTERS: Record<string, (issue: Entry) => boolean> = {
  Replies: ({ bot }) => bot.some(({ comment, draft }) => comment || draft),
  All: () => true,
  Posted: ({ bot }) => bot.some(({ comment }) => comment),
  Drafted: ({ bot }) => bot.some(({ comment, draft }) => draft && !comment),
  "Reply not borne out": (issue) => issue.bot.some((bot) => isConfirmed({ issue, bot }) === false),
  "Maintainers asked": wasAsked,
  Duplicates: ({ bot, duplicate_of }) => !!duplicate_of || bot.some(({ mentioned }) => mentioned.length > 0),
  "Wrong label": (issue) => issue.bot.flatMap(namesOf).some((name) => agreement(issue, name) === false),
  "No right label": (issue) =>
    issue.labels.some(isSubject) &&
    issue.bot.some(({ labels }) => !labels.some((name) => isSubject(name) && agreement(issue, name))),
  "The two differ": ({ bot }) =>
    new Set(bot.map((it) => JSON.stringify([it.comment, it.draft, namesOf(it)]))).size > 1,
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
<section class="cards">${variants.map((variant) => headline(variant, report))}</section>
${variants.flatMap(warnings)}
<details class="card"><summary>What it missed, and all figures</summary>${figureTable(variants)}</details>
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

function headline(variant: VariantReport, { issues, variants }: ReplayReport): Html {
  const { comments, drafts, kinds, subject_labels } = variant.written;
  const rows = writings(variant).map(
    ({ title, count, right, meaning }) =>
      html`<tr><th>${title}<td>${count}<td class="wide">${right && right.of > 0 && shown(right)}
      <small>${right?.of !== 0 && meaning}${right && unchecked(count, right)}</small>`,
  );
  return html`<div class="card"><h2>What it would have written${variants.length > 1 && `: ${variant.name}`}</h2>
<p class="lead">On ${counted(issues.length, "issue")}: <b>${counted(comments, "comment")}</b>,
<b>${counted(drafts, "draft")}</b> for maintainers, <b>${counted(kinds, "kind")}</b> and
<b>${counted(subject_labels, "subject label")}</b>.</p>
<table><tr><td><th>Written<th>Right${rows}</table>
${
  variant.steps.length > 0 &&
  html`<p><small>The history shows only some of the maintainers' questions and duplicates, so more replies may be
  right than it bears out.</small></p>`
}</div>`;
}

function unchecked(count: number, { of }: Share): string {
  if (of === 0) return "nothing to compare with";
  return count > of ? `; the other ${count - of} cannot be checked` : "";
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
    return html`<tr><th>${title}<br><small>${meaning}</small>${shares.map((share) => html`<td>${shown(share)}`)}`;
  });
  const spent = variants.map(
    ({ tokens, cost }) => html`<td>${tokens.toLocaleString("en")}
    ${cost > 0 && html`<small>$${cost.toFixed(2)}</small>`}`,
  );
  return html`<table><tr><td>${variants.map(({ name }) => html`<th>${name}`)}${rows}<tr><th>Model tokens${spent}</table>`;
}

/** It counts as the headline does, so its columns add up to that. */
function labelTable(variants: VariantReport[]): Html {
  const names = new Set(variants.flatMap(({ labels }) => labels.map(({ name }) => name)));
  const cells = (score?: LabelScore) =>
    html`<td>${score?.by_bot ?? 0}<td>${score?.checked ? shown(shareOf(score.by_both, score.checked)) : "–"}`;
  const rows = [...names].map((name) => {
    const scores = variants.map(({ labels }) => labels.find((score) => score.name === name));
    return html`<tr><th><span class="label">${name}</span><td>${scores.find(Boolean)?.by_maintainers}${scores.map(cells)}`;
  });
  const heads = variants.map(({ name }) => html`<th>By ${variants.length > 1 ? name : "the bot"}<th>Right`);
  return html`<p><small>A subject label is scored on the issues to which maintainers gave any.</small></p>
<table><tr><td><th>By maintainers${heads}${rows}</table>`;
}

function shown(share: Share): Html {
  if (share.of === 0) return html`<small>no cases</small>`;
  const [counts, part] = [`${share.count} of ${share.of}`, percent(share)];
  return part ? html`<b>${part}</b> ${counts}` : html`${counts} <small class="warn">too few to judge</small>`;
}
