// Sorts labels for scoring. It is the replay's own yardstick, so that the bot does not set its own exam.

export type Kind = "bug" | "feature" | "question";

const KINDS: [Kind, RegExp][] = [
  ["bug", /^(bug|defect)\b/],
  ["feature", /^(enhancement|feature( request)?|improvement|proposal|suggestion)$/],
  ["question", /^(question|support)$/],
];
const KIND_PREFIX = /^(type|kind|category|closed|issue|[ct]) /;

/** The first word of a family of labels, as in `needs:repro` or `P-high`. */
const PROCESS_FAMILY =
  /^(closed|needs?|has|status|state|stage|resolution|complexity|difficulty|effort|size|priority|prio|severity|triage|waiting|awaiting|lifecycle|disposition|type|kind) |^[bceps] |^p\d$/;
const PROCESS_WORDS =
  /\b(duplicate|invalid|wont ?fix|stale|good first|help wanted|needs?|needed|triaged?|(un)?confirmed|reproducible|blocked|blocker|in progress|fixed|accepted|approved|comment period|chore|task)\b/;

/** Lower case, with one space for any punctuation or emoji. */
function words(label: string): string {
  return label
    .toLowerCase()
    .replaceAll("'", "")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
}

/** The kind of issue that a label or a native type names. */
export function kindOf(label: string): Kind | undefined {
  const name = words(label).replace(KIND_PREFIX, "");
  return KINDS.find(([, pattern]) => pattern.test(name))?.[0];
}

/** Whether it tells of priority, workflow or how the issue ended. */
export function isProcess(label: string): boolean {
  const name = words(label);
  return (
    name.startsWith("closed ") || (!kindOf(label) && (PROCESS_FAMILY.test(name) || PROCESS_WORDS.test(name)))
  );
}

/** Whether it says what an issue is about. */
export function isSubject(label: string): boolean {
  return !kindOf(label) && !isProcess(label);
}
