// One replay: the Worker learns from the past, and then meets each of the last issues as it was opened.

import { counted, type Progress } from "../local/progress.ts";
import { commentOf, failuresOf, notesOf, runsOf, type Suggestion } from "../local/runs.ts";
import type { Settings } from "../local/worker.ts";
import { CommandError } from "../system.js";
import type { History, PastIssue } from "./history.ts";
import { CONFIG_PATH, type Scenery, Stage } from "./stage.ts";
import { type Happening, timeline } from "./timeline.ts";

/** One side of a comparison. */
export interface Variant {
  name: string;
  /** The text of concierge.yml. */
  config: string;
  settings: Settings;
}

/** What the bot would have done when an issue was opened. */
export interface Reaction {
  outcome: string;
  reason: string;
  comment: string | null;
  /** The fields that it asks for. */
  asked: string[];
  labels: string[];
  type: string | null;
  suggestions: Suggestion[];
  /** The older issues that the comment points to, and the report itself does not. */
  mentioned: number[];
  /** For a duplicate, its original's place among the ten closest issues. */
  rank_of_original: number | null;
  /** What went wrong, or why a model went unused. */
  notes: string[];
  tokens: number;
  /** In US dollars, for a model whose price the Worker knows. */
  cost: number;
}

export interface Played {
  reactions: Reaction[];
  seconds: { indexing: number; learning: number; replaying: number };
}

interface Similar {
  indexing: boolean;
  candidates: { number: number }[];
}

/** Replays the `last` issues of the history. At least one issue must be older. */
export function play(history: History, last: number, scenery: Scenery, variant: Variant, progress: Progress) {
  const happenings = timeline(history);
  const openings = happenings.flatMap(({ what }, index) => (what === "opened" ? [index] : []));
  const [start = 0, end = 0] = [openings.at(-last), openings.at(-1)];
  const pastIssues = counted(openings.length - last, "older issue");

  /** Returns the seconds that `work` took. It reports its progress by calling `show`. */
  const phase = async (title: string, work: (show: (detail?: string) => void) => Promise<void>) => {
    const began = performance.now();
    const seconds = () => Math.round(performance.now() - began) / 1000;
    await work((detail) => progress.update(`${title}: ${detail ?? `${Math.floor(seconds())} s`}`));
    progress.finish(`${title} took ${seconds().toFixed(1)} s.`);
    return seconds();
  };

  return Stage.use(scenery, variant, async (stage): Promise<Played> => {
    const past = happenings.slice(0, start);
    for (const happening of past) stage.place(happening);
    const indexing = await phase(`Indexing ${pastIssues}`, (show) => fillIndex(stage, past, show));
    const learning = await phase("Learning from them", (show) =>
      stage.fill<{ ready: boolean }>(`${stage.repo.path}/learning`, ({ ready }) => ready, show),
    );
    const reactions: Reaction[] = [];
    const replaying = await phase(`Replaying ${counted(last, "issue")}`, async (show) => {
      for (const happening of happenings.slice(start, end + 1)) {
        if (happening.what === "opened") {
          show(`${reactions.length} done`);
          await stage.play(happening);
          reactions.push(await react(stage, happening.issue));
        } else if (happening.what === "labelled" || happening.what === "closed") {
          await stage.play(happening);
        } else {
          // Nobody in the history was talking to the bot, so their comments start no turn. It can read them.
          stage.place(happening);
        }
      }
    });
    return { reactions, seconds: { indexing, learning, replaying } };
  });
}

/** Has the Worker index a past that is in place. */
export async function fillIndex(stage: Stage, past: Happening[], onStep = () => {}): Promise<void> {
  await stage.setClock(past.at(-1)?.at);
  const newest = past.findLast((happening) => "issue" in happening);
  const path = `${stage.repo.path}/issues/${newest?.issue.number}/similar`;
  await stage.fill<Similar>(path, ({ indexing }) => !indexing, onStep);
}

async function react(stage: Stage, issue: PastIssue): Promise<Reaction> {
  const path = `${stage.repo.path}/issues/${issue.number}`;
  const runs = await runsOf(stage.worker, path);
  const [run] = runs;
  const brokenConfig = run?.notes.find((note) => note.startsWith(CONFIG_PATH));
  if (brokenConfig) throw new CommandError(`The configuration is broken. ${brokenConfig}`);

  const comment = run ? commentOf(run) : null;
  const own = numbersIn(`${issue.title}\n${issue.body}`);
  const isOlder = (number: number) =>
    number < issue.number && stage.repo.issues.get(number)?.kind === "issues";
  const closest = issue.duplicate_of ? (await stage.worker.json<Similar>(`${path}/similar`)).candidates : [];
  const agents = runs.flatMap(({ agents }) => agents);
  return {
    outcome: run?.outcome ?? "ignored",
    reason: run?.reason ?? "The bot takes no turn on this issue.",
    comment,
    asked: comment ? (run?.asked ?? []) : [],
    labels: runs.flatMap(({ labels_added }) => labels_added ?? []),
    type: run?.type_set ?? null,
    suggestions: run?.suggestions ?? [],
    mentioned: [...numbersIn(comment ?? "").difference(own)].filter(isOlder),
    rank_of_original: closest.findIndex(({ number }) => number === issue.duplicate_of) + 1 || null,
    notes: [...new Set(runs.flatMap(notesOf)), ...(await failuresOf(stage.worker, path))],
    tokens: agents.reduce((sum, { usage }) => sum + usage.input_tokens + usage.output_tokens, 0),
    cost: agents.reduce((sum, { usage }) => sum + (usage.cost ?? 0), 0),
  };
}

function numbersIn(text: string): Set<number> {
  return new Set(text.matchAll(/(?:(?<!&)#|\/issues\/)(\d+)\b/g).map(([, number]) => Number(number)));
}
