// Scores each step that a first reply can take, posted and drafted apart.

import { type PastIssue, wasAsked } from "./history.ts";
import { type Reaction, type ReplyStep, STEPS } from "./reaction.ts";
import { type Case, type Share, shareOf } from "./share.ts";

export interface StepScore {
  step: ReplyStep;
  delivery: "posted" | "drafted";
  count: number;
  /** Of these replies, those that the history bears out. Null where only a reader can judge. */
  confirmed: Share | null;
  /** Of the issues on which the maintainers took this step, those that got such a reply. */
  coverage: Share | null;
}

interface StepMeaning {
  title: string;
  /** The title of a single reply. */
  one: string;
  /** What it takes to be right, where the history can tell. */
  test?: { meaning: string; isRight(it: Case): boolean; isDue?(issue: PastIssue): boolean };
}

const citesOriginal = ({ issue, bot }: Case) => bot.cited.includes(issue.duplicate_of ?? 0);

export const STEP_MEANINGS: Record<ReplyStep, StepMeaning> = {
  ask: {
    title: "Questions",
    one: "Questions",
    test: { meaning: "a maintainer asked too", isRight: ({ issue }) => wasAsked(issue), isDue: wasAsked },
  },
  duplicate: {
    title: "Duplicates",
    one: "A likely duplicate",
    test: {
      meaning: "maintainers named the same original",
      isRight: citesOriginal,
      isDue: ({ duplicate_of }) => duplicate_of !== null,
    },
  },
  fixed: { title: "Already fixed", one: "Already fixed" },
  answer: { title: "Answers", one: "An answer" },
  elsewhere: { title: "Belongs elsewhere", one: "Belongs elsewhere" },
  ready: {
    title: "Summaries",
    one: "A summary",
    test: { meaning: "no maintainer asked for more", isRight: ({ issue }) => !wasAsked(issue) },
  },
  other: { title: "Other notices", one: "A notice" },
};

/** The step of a comment or a draft. A reply of the rules may name none, and is then told by what it holds. */
export function stepOf({ step, comment, draft, asked, mentioned, outcome }: Reaction): ReplyStep | null {
  if (!comment && !draft) return null;
  if (step) return step;
  if (asked.length > 0) return "ask";
  if (outcome === "answered") return "answer";
  if (mentioned.length > 0) return "duplicate";
  return outcome === "briefed" ? "ready" : "other";
}

/** Whether the history bears a reply out. Nothing where it cannot tell. */
export function isConfirmed(it: Case): boolean | undefined {
  const step = stepOf(it.bot);
  return step ? STEP_MEANINGS[step].test?.isRight(it) : undefined;
}

/** Only the steps that were taken. */
export function stepScores(cases: Case[]): StepScore[] {
  return (["posted", "drafted"] as const).flatMap((delivery) =>
    STEPS.flatMap((step) => {
      const { test } = STEP_MEANINGS[step];
      const taken = cases.filter(
        ({ bot }) => stepOf(bot) === step && !bot.comment === (delivery === "drafted"),
      );
      const right = taken.filter((it) => test?.isRight(it)).length;
      const due = cases.filter(({ issue }) => test?.isDue?.(issue)).length;
      const confirmed = test ? shareOf(right, taken.length) : null;
      const coverage = test?.isDue ? shareOf(right, due) : null;
      return taken.length > 0 ? { step, delivery, count: taken.length, confirmed, coverage } : [];
    }),
  );
}
