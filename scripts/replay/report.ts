// The result of a replay, as replay.json has it, and its summary for the terminal.

import type { PastIssue } from "./history.ts";
import { isSubject } from "./labels.ts";
import type { Played } from "./play.ts";
import type { Reaction } from "./reaction.ts";
import { FIGURES, type Figures, figuresOf, kindsOf, type LabelScore, labelScores } from "./score.ts";
import { inWords, type Share } from "./share.ts";
import type { Source } from "./source.ts";
import { STEP_MEANINGS, type StepScore, stepScores } from "./steps.ts";

export interface ReplayReport {
  version: 1;
  /** The repository or the file. */
  source: string;
  /** The repository's address on the web, if it is known. */
  url: string | null;
  /** How many issues are older than the first that was replayed. */
  learned_from: number;
  variants: VariantReport[];
  /** By number, of the older issues that the bot or the maintainers point to. */
  titles: Record<number, string>;
  /** `bot` has one reaction for each variant. */
  issues: (PastIssue & { bot: Reaction[] })[];
}

export interface VariantReport {
  name: string;
  /** How many of each were written. */
  written: { comments: number; drafts: number; kinds: number; subject_labels: number };
  steps: StepScore[];
  figures: Figures;
  labels: LabelScore[];
  /** How many issues each of the Worker's notes stands on. */
  notes: { note: string; issues: number }[];
  tokens: number;
  cost: number;
  seconds: Played["seconds"];
}

/** One sort of thing that the bot would have written, and how much of it was right. */
export interface Writing {
  title: string;
  count: number;
  right: Share | null;
  /** What it takes to be right. */
  meaning: string;
}

export function reportOf(
  { name, url, history }: Pick<Source, "name" | "url" | "history">,
  issues: PastIssue[],
  variants: (Played & { name: string })[],
): ReplayReport {
  const named = new Set([
    ...issues.map(({ duplicate_of }) => duplicate_of),
    ...variants
      .flatMap(({ reactions }) => reactions)
      .flatMap(({ cited, suggestions }) => [...cited, ...suggestions.flatMap(({ because }) => because)]),
  ]);
  return {
    version: 1,
    source: name,
    url,
    learned_from: history.issues.indexOf(issues[0] as PastIssue),
    variants: variants.map((variant) => variantReport(issues, variant)),
    titles: Object.fromEntries(
      history.issues.filter(({ number }) => named.has(number)).map(({ number, title }) => [number, title]),
    ),
    issues: issues.map((issue, index) => ({
      ...issue,
      bot: variants.map(({ reactions }) => reactions[index] as Reaction),
    })),
  };
}

function variantReport(issues: PastIssue[], played: Played & { name: string }): VariantReport {
  const { name, reactions, seconds } = played;
  const cases = reactions.map((bot, index) => ({ bot, issue: issues[index] as PastIssue }));
  const sum = (of: (reaction: Reaction) => number | boolean) =>
    reactions.reduce((total, reaction) => total + Number(of(reaction)), 0);
  const notes = Map.groupBy(
    reactions.flatMap(({ notes }) => notes),
    (note) => note,
  );
  return {
    name,
    written: {
      comments: sum(({ comment }) => !!comment),
      drafts: sum(({ comment, draft }) => !comment && !!draft),
      kinds: sum((reaction) => kindsOf(reaction).length > 0),
      subject_labels: sum(({ labels }) => labels.filter(isSubject).length),
    },
    steps: stepScores(cases),
    figures: figuresOf(cases),
    labels: labelScores(cases),
    notes: [...notes]
      .map(([note, { length }]) => ({ note, issues: length }))
      .sort((a, b) => b.issues - a.issues),
    tokens: sum(({ tokens }) => tokens),
    cost: sum(({ cost }) => cost),
    seconds,
  };
}

/** Replies first, since they reach people, and then labels. */
export function writings({ steps, written, figures }: VariantReport): Writing[] {
  const replies = steps.map(({ step, delivery, count, confirmed }) => {
    const { title, test } = STEP_MEANINGS[step];
    const meaning = test?.meaning ?? "only you can judge: read them below";
    return { title: `${title}, ${delivery}`, count, right: confirmed, meaning };
  });
  const agree = "maintainers gave the same, where they gave any";
  return [
    ...replies,
    { title: "Kinds", count: written.kinds, right: figures.kind_precision, meaning: agree },
    {
      title: "Subject labels",
      count: written.subject_labels,
      right: figures.label_precision,
      meaning: agree,
    },
  ];
}

export function summary({ variants }: ReplayReport): string {
  const written = variants.map((variant) =>
    table([
      [`Written with ${variant.name}`, "Count", "Right"],
      ...writings(variant).map(({ title, count, right }) => [
        title,
        `${count}`,
        right ? inWords(right) : "–",
      ]),
    ]),
  );
  const figures = table([
    ["Figure", ...variants.map(({ name }) => name)],
    ...Object.entries(FIGURES).map(([key, { title }]) => [
      title,
      ...variants.map(({ figures }) => inWords(figures[key as keyof Figures])),
    ]),
  ]);
  return [...written, figures].join("\n\n");
}

function table(rows: string[][]): string {
  const width = (column: number) => Math.max(...rows.map((row) => `${row[column]}`.length)) + 3;
  const line = (row: string[]) => row.map((text, column) => text.padEnd(width(column))).join("");
  return rows.map((row) => line(row).trimEnd()).join("\n");
}
