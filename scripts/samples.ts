// Made-up traffic of any size, for the soak test and the benchmarks.

import type { InlineOptions, ReviewComment } from "../stand-ins/github/pull.ts";
import { parseCommand } from "./local/input.ts";
import type { PastIssue } from "./replay/history.ts";
import { CommandError } from "./system.js";

const WORDS = (
  "archive backup batch buffer cache cell column config cursor daemon database dialog driver editor encoder export " +
  "field filter folder font format header history import index layout locale login menu parser plugin preview " +
  "printer profile proxy queue render report router schema search session socket sync table theme token upload"
).split(" ");

/** Numbers in [0, 1) that repeat for the same seed (the Park-Miller generator). */
export function seeded(seed: number): () => number {
  let state = (Math.imul(seed, 2654435761) >>> 0) % 2147483646 || 1;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

export function words(count: number, seed: number): string {
  const random = seeded(seed + 1);
  // Squaring makes a few words common and most rare, as in real text.
  const word = () => `${WORDS[Math.floor(random() * WORDS.length)]}${Math.floor(random() ** 2 * 40) || ""}`;
  return Array.from({ length: count }, word).join(" ");
}

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

function finding(index: number): string {
  return `**Check the ${words(3, index)} before use.**

The ${words(40, index)} may be missing here.

\`\`\`diff
-  use(${words(1, index)});
+  if (ready) use(${words(1, index)});
\`\`\`

<details>
<summary>🤖 Prompt for AI Agents</summary>

\`\`\`
Guard the call to use() so that the ${words(25, index)} is checked first.
\`\`\`

</details>`;
}

export function inlineFinding(index: number): InlineOptions {
  const body = `_⚠️ Potential issue_ | _🟠 Major_\n\n${finding(index)}\n\n<!-- This is an auto-generated comment by CodeRabbit -->`;
  return { path: "src/export.js", line: index + 1, body };
}

/** A review's body with `count` nitpicks, numbered from `first`, each in a file of its own. */
export function reviewBody(count: number, first: number): string {
  const section = (summary: string, inside: string) =>
    `<details>\n<summary>${summary}</summary><blockquote>\n\n${inside}\n\n</blockquote></details>`;
  const files = times(count, (index) =>
    section(`src/part${first + index}.js (1)`, `\`4-7\`: ${finding(first + index)}`),
  );
  return `**Actionable comments posted: 0**\n\n${section(`🧹 Nitpick comments (${count})`, files.join("\n"))}`;
}

/** A responses.json that claims to have fixed each of the comments. */
export function fixedAll(comments: Pick<ReviewComment, "id">[], commit: string) {
  const responses = comments.map(({ id }) => ({
    comment_id: `${id}`,
    category: "IMPORTANT",
    response: "FIXED",
    action_taken: "Guarded the call with a check that the value is there",
    files_modified: ["src/export.js:1"],
    commit: commit.slice(0, 7),
    verification: "The export tests pass",
    tracking_reason: "The value could be missing at this call. It is now checked first.",
    reply_text: `Finding ${id} is fixed.`,
  }));
  return { response_protocol: "ACTION_ACCOUNTABILITY", responses };
}

/** An issue of a history, opened at the hour of its number and closed a few hours later. */
export function pastIssue(number: number, fields: Partial<PastIssue> = {}): PastIssue {
  const hour = (count: number) => new Date(Date.UTC(2024, 0, 1, count)).toISOString().replace(".000", "");
  const subject = `${WORDS[number % 8]}`;
  return {
    number,
    title: `${subject} ${words(6, number)}`,
    body: `The ${subject} fails. ${words(150, number)}`,
    user: `reporter-${number % 50}`,
    by_maintainer: false,
    created_at: hour(number),
    closed_at: hour(number + 5),
    state_reason: "completed",
    type: null,
    labels: ["bug", subject],
    duplicate_of: null,
    was_asked: false,
    comments: [],
    ...fields,
  };
}

/** Runs `work` on every item, `width` at a time. */
export async function inParallel<Item>(items: Item[], width: number, work: (item: Item) => Promise<unknown>) {
  const queue = items.values();
  const worker = async () => {
    for (const item of queue) await work(item);
  };
  await Promise.all(times(width, worker));
}

/** The options of both commands. `size` scales a full-size count. */
export function runOptions(args: string[], usage: string) {
  const options = {
    scale: { type: "string", default: "1" },
    seed: { type: "string", default: "1" },
    only: { type: "string", multiple: true },
    history: { type: "string" },
    dev: { type: "boolean" },
  } as const;
  const { values } = parseCommand(args, { usage, options, most: 0 });
  const [scale, seed] = [Number(values.scale), Number(values.seed)];
  if (!(scale > 0 && scale <= 1)) throw new CommandError("--scale must be above 0, and 1 at most.");
  if (!Number.isInteger(seed)) throw new CommandError("--seed must be a whole number.");
  return {
    seed,
    history: values.history,
    only: values.only?.flatMap((names) => names.split(",")),
    profile: values.dev ? ("dev" as const) : ("release" as const),
    size: (full: number) => Math.max(1, Math.round(full * scale)),
  };
}
