// One replay: the Worker learns from the past, and then meets each of the chosen issues as it was opened.

import { counted, type Progress } from "../local/progress.ts";
import type { Settings } from "../local/worker.ts";
import type { History, PastIssue } from "./history.ts";
import { type Reaction, react } from "./reaction.ts";
import { type Scenery, Stage } from "./stage.ts";
import { type Happening, timeline } from "./timeline.ts";

/** One side of a comparison. */
export interface Variant {
  name: string;
  /** The text of concierge.yml. */
  config: string;
  settings: Settings;
}

export interface Played {
  reactions: Reaction[];
  seconds: { indexing: number; learning: number; replaying: number };
}

/** Replays the `chosen` issues of the history. At least one issue must be older. */
export function play(
  history: History,
  chosen: PastIssue[],
  scenery: Scenery,
  variant: Variant,
  progress: Progress,
) {
  const happenings = timeline(history);
  const isChosen = new Set(chosen);
  const isMet = (it: Happening) => it.what === "opened" && isChosen.has(it.issue);
  const [start, end] = [happenings.findIndex(isMet), happenings.findLastIndex(isMet)];
  const pastIssues = counted(history.issues.indexOf(chosen[0] as PastIssue), "older issue");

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
    // Learning comes first, so that one pass over the past serves the index too.
    const learning = await phase(`Learning from ${pastIssues}`, async (show) => {
      await stage.setClock(past.at(-1)?.at);
      await stage.fill<{ ready: boolean }>(`${stage.repo.path}/learning`, ({ ready }) => ready, show);
    });
    const indexing = await phase("Finishing their index", (show) => fillIndex(stage, past, show));
    const reactions: Reaction[] = [];
    const replaying = await phase(`Replaying ${counted(chosen.length, "issue")}`, async (show) => {
      for (const happening of happenings.slice(start, end + 1)) {
        if (happening.what === "opened" && isMet(happening)) {
          show(`${reactions.length} done`);
          await stage.open(happening);
          reactions.push(await react(stage, happening.issue));
        } else {
          // Nobody in the history was talking to the bot, so nothing else starts a turn.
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
  await stage.fill<{ indexing: boolean }>(path, ({ indexing }) => !indexing, onStep);
}
