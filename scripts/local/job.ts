// The Worker's job that posts a responses.json, and waiting for its end.

import { setTimeout as sleep } from "node:timers/promises";
import { CommandError } from "../system.js";
import { isPassing, type LocalWorker, refusal } from "./worker.ts";

export interface Problem {
  pointer: string;
  comment_id?: string;
  message: string;
}

/** A job, or with only `errors` and `warnings` a file that was turned down before it became one. */
export interface Job {
  id?: string;
  status: "queued" | "running" | "done" | "rejected" | "failed";
  dry_run?: boolean;
  progress?: { done: number; total: number };
  waiting?: { reason: string; until?: string };
  failure?: { cause: string };
  errors: Problem[];
  warnings: Problem[];
  counts?: Record<string, number>;
  entries?: { comment_id: string; status: string; url?: string; cause?: string }[];
  table?: { status: string; cause?: string };
  writes?: { action?: string; comment_id?: string; body?: string }[];
}

/** Each look costs one of the token's requests. */
const [SHORTEST_PAUSE_MS, LONGEST_PAUSE_MS] = [50, 5000];
/** A server sits out an outage or the hourly rate limit. Somebody is waiting for a command. */
const LONGEST_WAIT_MS = 120_000;

/** Follows a job of the pull request at `path` until it is over. */
export async function finish(
  worker: LocalWorker,
  path: string,
  first: Job,
  onLook?: (job: Job) => void,
): Promise<Job> {
  const started = performance.now();
  let job = first;
  while (job.status === "queued" || job.status === "running") {
    const { reason, until } = job.waiting ?? {};
    if (until && Date.parse(until) - Date.now() > LONGEST_WAIT_MS) {
      throw new CommandError(
        `The next try would be at ${until}: ${reason}\nRun this again then. No reply is posted twice.`,
      );
    }
    onLook?.(job);
    await sleep(Math.min(Math.max(SHORTEST_PAUSE_MS, (performance.now() - started) / 10), LONGEST_PAUSE_MS));
    const reply = await worker.send(`${path}/jobs/${job.id}`);
    if (reply.status === 200) job = JSON.parse(reply.text);
    else if (isPassing(reply)) job.waiting = { reason: refusal(reply).message };
    else throw refusal(reply);
  }
  return job;
}
