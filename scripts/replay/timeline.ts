// Turns a history into what happened, in order. This alone keeps an issue from seeing its future.

import type { History, PastComment, PastIssue, PastPull } from "./history.ts";
import { isProcess } from "./labels.ts";

export type Happening = { at: number } & (
  | { what: "opened" | "closed"; issue: PastIssue }
  | { what: "labelled"; issue: PastIssue; labels: string[]; type: string | null }
  | { what: "commented"; issue: PastIssue; comment: PastComment }
  | { what: "pull opened" | "pull merged"; pull: PastPull }
);

const DAY_MS = 86_400_000;

export function timeline({ issues, pulls }: History): Happening[] {
  // An issue that was moved here has an old date and a new number. It arrives in the order of its number.
  let arrived = 0;
  const ofIssues = issues.flatMap((issue) => {
    arrived = Math.max(arrived, Date.parse(issue.created_at));
    return lifeOf(issue, arrived);
  });
  const ofPulls = pulls.flatMap((pull): Happening[] => {
    const at = Date.parse(pull.created_at);
    const opened = { what: "pull opened", at, pull } as const;
    if (!pull.merged_at) return [opened];
    return [opened, { what: "pull merged", at: Math.max(at, Date.parse(pull.merged_at)), pull }];
  });
  // The sort is stable, so nothing of an issue's comes before its opening.
  return [...ofIssues, ...ofPulls].sort((a, b) => a.at - b.at);
}

/**
 * A history does not say when labels were given. We take it that the type and most labels came with the first
 * comment by a maintainer, or the close, or after a day. Those that may give the outcome away wait for the close.
 */
function lifeOf(issue: PastIssue, opened: number): Happening[] {
  const timeOf = (time: string) => Math.max(opened, Date.parse(time));
  const closed = issue.closed_at ? timeOf(issue.closed_at) : undefined;
  const answers = issue.comments.filter(({ by_maintainer }) => by_maintainer);
  const triaged = Math.min(
    opened + DAY_MS,
    closed ?? Infinity,
    ...answers.map((it) => timeOf(it.created_at)),
  );
  const early = issue.labels.filter((label) => !isProcess(label));
  const life: Happening[] = [
    { what: "opened", at: opened, issue },
    ...issue.comments.map(
      (comment) => ({ what: "commented", at: timeOf(comment.created_at), issue, comment }) as const,
    ),
    { what: "labelled", at: triaged, issue, labels: early, type: issue.type },
  ];
  if (closed === undefined) return life;
  return [
    ...life,
    { what: "labelled", at: closed, issue, labels: issue.labels.filter(isProcess), type: null },
    { what: "closed", at: closed, issue },
  ];
}
