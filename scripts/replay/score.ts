// Holds what the bot would have done against what the maintainers did.

import { type PastIssue, wasAsked } from "./history.ts";
import { isProcess, isSubject, type Kind, kindOf } from "./labels.ts";
import { type Case, type Share, shareOf } from "./share.ts";
import { stepOf } from "./steps.ts";

export interface LabelScore {
  name: string;
  by_bot: number;
  /** Those of the bot's that are on an issue to which the maintainers gave a subject label. */
  checked: number;
  by_maintainers: number;
  by_both: number;
}

interface Figure {
  title: string;
  meaning: string;
  measure(cases: Case[]): Share;
}

type Test = (it: Case) => unknown;

const all: Test = () => true;
const asks: Test = ({ bot }) => bot.comment && (stepOf(bot) === "ask" || bot.asked.length > 0);
const hasSubject: Test = ({ issue }) => issue.labels.some(isSubject);
const isDuplicate: Test = ({ issue }) => issue.duplicate_of;
const hasKind: Test = ({ issue }) => kindsOf(issue).length > 0;
const hasRightKind: Test = ({ issue, bot }) => kindsOf(bot).some((kind) => kindsOf(issue).includes(kind));
const ranksWithin =
  (places: number): Test =>
  ({ bot }) =>
    (bot.rank_of_original ?? Infinity) <= places;

export const FIGURES = {
  label_precision: {
    title: "Label precision",
    meaning: "Of the bot's subject labels, those that the maintainers gave too, on issues that they gave one",
    measure: (cases) => {
      const verdicts = cases.filter(hasSubject).flatMap(subjectVerdicts);
      return shareOf(verdicts.filter(Boolean).length, verdicts.length);
    },
  },
  label_coverage: {
    title: "Label coverage",
    meaning: "Of the issues with a subject label, those to which the bot gave a right one",
    measure: among(hasSubject, (it) => subjectVerdicts(it).includes(true)),
  },
  labels_unchecked: {
    title: "Labelled by the bot alone",
    meaning:
      "Of the issues with no subject label, those to which the bot gave one. Precision leaves these out",
    measure: among(
      (it) => !hasSubject(it),
      ({ bot }) => bot.labels.some(isSubject),
    ),
  },
  kind_precision: {
    title: "Kind precision",
    meaning: "Where both said bug, feature or question, by a label or a type: those on which they agree",
    measure: among((it) => hasKind(it) && kindsOf(it.bot).length > 0, hasRightKind),
  },
  kind_coverage: {
    title: "Kind coverage",
    meaning: "Of the issues with a kind, those to which the bot gave the same",
    measure: among(hasKind, hasRightKind),
  },
  comment_rate: {
    title: "Comment rate",
    meaning: "Issues on which the bot would have commented",
    measure: among(all, ({ bot }) => bot.comment),
  },
  draft_rate: {
    title: "Draft rate",
    meaning: "Issues on which it would have left maintainers a draft, and posted nothing",
    measure: among(all, ({ bot }) => bot.draft && !bot.comment),
  },
  question_rate: {
    title: "Question rate",
    meaning: "Issues on which it would have asked questions",
    measure: among(all, asks),
  },
  questions_to_maintainers: {
    title: "Questions to maintainers",
    meaning: "Of the maintainers' own issues, those on which it would have asked questions",
    measure: among(({ issue }) => issue.by_maintainer, asks),
  },
  question_precision: {
    title: "Maintainers asked too",
    meaning: "Of the issues on which it would have asked, those on which a maintainer asked for more",
    measure: among(asks, ({ issue }) => wasAsked(issue)),
  },
  question_coverage: {
    title: "Asked where maintainers did",
    meaning: "Of the issues on which a maintainer asked for more, those on which it would have asked",
    measure: among(({ issue }) => wasAsked(issue), asks),
  },
  original_mentioned: {
    title: "Original mentioned",
    meaning: "Of the duplicates, those whose original the comment points to",
    measure: among(isDuplicate, ({ issue, bot }) => bot.mentioned.includes(issue.duplicate_of ?? 0)),
  },
  original_cited: {
    title: "Original found",
    meaning: "Of the duplicates, those whose original a comment or a draft rests on",
    measure: among(isDuplicate, ({ issue, bot }) => bot.cited.includes(issue.duplicate_of ?? 0)),
  },
  original_in_top_3: {
    title: "Original in the top 3",
    meaning: "Of the duplicates, those whose original is among the three closest issues",
    measure: among(isDuplicate, ranksWithin(3)),
  },
  original_in_top_10: {
    title: "Original in the top 10",
    meaning: "Of the duplicates, those whose original is among the ten closest issues",
    measure: among(isDuplicate, ranksWithin(10)),
  },
  other_mentions: {
    title: "Other mentions",
    meaning: "Of the issues that are no known duplicates, those whose comment points to an older issue",
    measure: among(
      (it) => !isDuplicate(it),
      ({ bot }) => bot.mentioned.length > 0,
    ),
  },
} satisfies Record<string, Figure>;

export type Figures = Record<keyof typeof FIGURES, Share>;

export function figuresOf(cases: Case[]): Figures {
  const entries = Object.entries(FIGURES).map(([name, { measure }]) => [name, measure(cases)]);
  return Object.fromEntries(entries);
}

/** Each subject label that either side gave, over all the issues; the bot's most frequent first. */
export function labelScores(cases: Case[]): LabelScore[] {
  const names = new Set(
    cases.flatMap(({ issue, bot }) => [...issue.labels, ...bot.labels]).filter(isSubject),
  );
  const scores = [...names].map((name) => {
    const byBot = cases.filter(({ bot }) => bot.labels.includes(name));
    const count = (some: Case[]) => some.filter(({ issue }) => issue.labels.includes(name)).length;
    const checked = byBot.filter(hasSubject).length;
    return { name, by_bot: byBot.length, checked, by_maintainers: count(cases), by_both: count(byBot) };
  });
  return scores.sort((a, b) => b.by_bot - a.by_bot || b.by_maintainers - a.by_maintainers);
}

/** Whether the maintainers agree with a label or type of the bot's. Nothing where they gave none of its sort. */
export function agreement(issue: PastIssue, name: string): boolean | undefined {
  const kind = kindOf(name);
  if (kind) return kindsOf(issue).length > 0 ? kindsOf(issue).includes(kind) : undefined;
  return isProcess(name) || !issue.labels.some(isSubject) ? undefined : issue.labels.includes(name);
}

function subjectVerdicts({ issue, bot }: Case): boolean[] {
  return bot.labels.filter(isSubject).map((label) => issue.labels.includes(label));
}

export function kindsOf({ labels, type }: { labels: string[]; type: string | null }): Kind[] {
  return [type ?? "", ...labels].flatMap((name) => kindOf(name) ?? []);
}

function among(isCounted: Test, holds: Test): Figure["measure"] {
  return (cases) => {
    const counted = cases.filter(isCounted);
    return shareOf(counted.filter(holds).length, counted.length);
  };
}
