// The result of a replay, as replay.json has it, and its summary for the terminal.

import type { PastIssue } from "./history.ts";
import type { Played, Reaction } from "./play.ts";
import { FIGURES, type Figures, figuresOf, type LabelScore, labelScores, type Share } from "./score.ts";
import type { Source } from "./source.ts";

export interface ReplayReport {
  version: 1;
  /** The repository or the file. */
  source: string;
  /** The repository's address on the web, if it is known. */
  url: string | null;
  learned_from: number;
  variants: VariantReport[];
  /** By number, of the older issues that the bot or the maintainers point to. */
  titles: Record<number, string>;
  /** `bot` has one reaction for each variant. */
  issues: (PastIssue & { bot: Reaction[] })[];
}

export interface VariantReport {
  name: string;
  figures: Figures;
  labels: LabelScore[];
  /** How many issues each of the Worker's notes stands on. */
  notes: { note: string; issues: number }[];
  tokens: number;
  cost: number;
  seconds: Played["seconds"];
}

export function reportOf(
  { name, url, history }: Pick<Source, "name" | "url" | "history">,
  last: number,
  variants: (Played & { name: string })[],
): ReplayReport {
  const issues = history.issues.slice(-last);
  const named = new Set([
    ...issues.map(({ duplicate_of }) => duplicate_of),
    ...variants
      .flatMap(({ reactions }) => reactions)
      .flatMap(({ mentioned, suggestions }) => [
        ...mentioned,
        ...suggestions.flatMap(({ because }) => because),
      ]),
  ]);
  return {
    version: 1,
    source: name,
    url,
    learned_from: history.issues.length - last,
    variants: variants.map(({ name, reactions, seconds }) => {
      const cases = reactions.map((bot, index) => ({ bot, issue: issues[index] as PastIssue }));
      const notes = Map.groupBy(
        reactions.flatMap(({ notes }) => notes),
        (note) => note,
      );
      return {
        name,
        figures: figuresOf(cases),
        labels: labelScores(cases),
        notes: [...notes]
          .map(([note, { length }]) => ({ note, issues: length }))
          .sort((a, b) => b.issues - a.issues),
        tokens: reactions.reduce((sum, { tokens }) => sum + tokens, 0),
        cost: reactions.reduce((sum, { cost }) => sum + cost, 0),
        seconds,
      };
    }),
    titles: Object.fromEntries(
      history.issues.filter(({ number }) => named.has(number)).map(({ number, title }) => [number, title]),
    ),
    issues: issues.map((issue, index) => ({
      ...issue,
      bot: variants.map(({ reactions }) => reactions[index] as Reaction),
    })),
  };
}

export function percent({ share }: Share): string {
  return share === null ? "–" : `${(share * 100).toFixed(share > 0 && share < 0.1 ? 1 : 0)}%`;
}

export function summary({ variants }: ReplayReport): string {
  const cell = (share: Share) => `${percent(share).padStart(4)}  ${share.count} of ${share.of}`;
  const rows = [
    ["", ...variants.map(({ name }) => name)],
    ...Object.entries(FIGURES).map(([key, { title }]) => [
      title,
      ...variants.map(({ figures }) => cell(figures[key as keyof Figures])),
    ]),
  ];
  const width = (column: number) => Math.max(...rows.map((row) => `${row[column]}`.length)) + 3;
  return rows
    .map((row) =>
      row
        .map((text, column) => text.padEnd(width(column)))
        .join("")
        .trimEnd(),
    )
    .join("\n");
}
