// What the bot would have done when an issue was opened, read from the Worker's records.

import { commentOf, failuresOf, notesOf, type Run, runsOf, type Suggestion, visible } from "../local/runs.ts";
import { CommandError } from "../system.js";
import type { PastIssue } from "./history.ts";
import { CONFIG_PATH, type Stage } from "./stage.ts";

/** Those of the Worker's records, and `other` for a notice that is none of them. */
export const STEPS = ["ask", "answer", "duplicate", "fixed", "elsewhere", "ready", "other"] as const;
export type ReplyStep = (typeof STEPS)[number];

export interface Reaction {
  outcome: string;
  reason: string;
  step: ReplyStep | null;
  confidence: "sure" | "unsure" | null;
  /** What would have been posted. */
  comment: string | null;
  /** What only maintainers would have seen. */
  draft: string | null;
  /** The fields that the comment asks for. */
  asked: string[];
  labels: string[];
  type: string | null;
  category: string | null;
  kind_reason: string | null;
  /** False where the kind is only a guess, which stays in the record. */
  is_kind_applied: boolean;
  suggestions: Suggestion[];
  /** Null unless a model's answer was used. */
  model: ModelReasons | null;
  /** The older issues that the comment points to, and the report itself does not. */
  mentioned: number[];
  /** The older issues that the comment or the draft rests on. */
  cited: number[];
  /** For a duplicate, its original's place among the ten closest issues. */
  rank_of_original: number | null;
  /** What went wrong, or why a model went unused. */
  notes: string[];
  calls: number;
  input_tokens: number;
  tokens: number;
  /** In US dollars, for a model whose price the Worker knows. */
  cost: number;
}

export interface ModelReasons {
  reasoning: string;
  /** The words of the report on which its kind rests. Empty unless they are really there. */
  kind_quote: string;
  /** Those that it chose. Null if the record has cut its answer short of them. */
  labels: string[] | null;
}

interface AgentRun {
  agent: string;
  by: string;
  said: string;
  reasoning: string;
  problem?: string | null;
  usage: Run["agents"][number]["usage"] & { calls: number };
  tools?: { tool: string; error: string | null }[];
}

type RunRecord = Omit<Run, "agents"> &
  Partial<
    Pick<Reaction, "step" | "confidence" | "draft" | "cited" | "category" | "kind_reason" | "is_kind_applied">
  > & {
    agents: AgentRun[];
  };

export async function react(stage: Stage, issue: PastIssue): Promise<Reaction> {
  const path = `${stage.repo.path}/issues/${issue.number}`;
  const runs = (await runsOf(stage.worker, path)) as RunRecord[];
  const [run] = runs;
  const brokenConfig = run?.notes.find((note) => note.startsWith(CONFIG_PATH));
  if (brokenConfig) throw new CommandError(`The configuration is broken. ${brokenConfig}`);

  const comment = run ? commentOf(run) : null;
  const draft = run?.draft ? visible(run.draft) : null;
  const own = numbersIn(`${issue.title}\n${issue.body}`);
  const isOlder = (number: number) =>
    number < issue.number && stage.repo.issues.get(number)?.kind === "issues";
  const olderIn = (text: string | null) => [...numbersIn(text ?? "").difference(own)].filter(isOlder);
  const asked = comment ? (run?.asked ?? []) : [];
  const agents = runs.flatMap(({ agents }) => agents);
  const sum = (of: (usage: AgentRun["usage"]) => number) =>
    agents.reduce((total, { usage }) => total + of(usage), 0);
  const toolErrors = agents
    .flatMap(({ tools = [] }) => tools)
    .flatMap(({ tool, error }) => (error ? `${tool}: ${error}` : []));
  return {
    outcome: run?.outcome ?? "ignored",
    reason: run?.reason ?? "The bot takes no turn on this issue.",
    step: run?.step ?? null,
    confidence: run?.confidence ?? null,
    comment,
    draft,
    asked,
    labels: runs.flatMap(({ labels_added }) => labels_added ?? []),
    type: run?.type_set ?? null,
    category: run?.category ?? null,
    kind_reason: run?.kind_reason ?? null,
    is_kind_applied: run?.is_kind_applied ?? true,
    suggestions: run?.suggestions ?? [],
    model: modelReasons(agents, issue),
    mentioned: olderIn(comment),
    cited: [...new Set([...(run?.cited ?? []), ...olderIn(comment ?? draft)])],
    rank_of_original: await rankOfOriginal(stage, path, issue),
    notes: [...new Set([...runs.flatMap(notesOf), ...toolErrors]), ...(await failuresOf(stage.worker, path))],
    calls: sum(({ calls }) => calls),
    input_tokens: sum(({ input_tokens }) => input_tokens),
    tokens: sum(({ input_tokens, output_tokens }) => input_tokens + output_tokens),
    cost: sum(({ cost }) => cost ?? 0),
  };
}

function modelReasons(agents: AgentRun[], { title, body }: PastIssue): ModelReasons | null {
  const reader = agents.find(({ agent, by, problem }) => agent === "triage" && by === "model" && !problem);
  if (!reader) return null;
  // A record keeps only the start of a long answer, which then is no JSON.
  const field = <Value>(pattern: RegExp): Value | null => {
    try {
      return JSON.parse(`${pattern.exec(reader.said)?.[1]}`);
    } catch {
      return null;
    }
  };
  const quote = field<string>(/"category_quote":("(?:[^"\\]|\\.)*")/) ?? "";
  return {
    reasoning: reader.reasoning,
    kind_quote: `${title}\n${body}`.includes(quote) ? quote : "",
    labels: field<string[]>(/"labels":(\[.*?\]),"/),
  };
}

async function rankOfOriginal(stage: Stage, path: string, issue: PastIssue): Promise<number | null> {
  if (!issue.duplicate_of) return null;
  const { candidates } = await stage.worker.json<{ candidates: { number: number }[] }>(`${path}/similar`);
  return candidates.findIndex(({ number }) => number === issue.duplicate_of) + 1 || null;
}

function numbersIn(text: string): Set<number> {
  const references = text.matchAll(/(?:(?<!&)#|\/issues\/|\bGH-)(\d+)\b/gi);
  return new Set(references.map(([, number]) => Number(number)));
}
