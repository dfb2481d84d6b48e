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
  const started = Date.now();
  let [job, answeredAt] = [first, started];
  const pause = () => Math.min(Math.max(SHORTEST_PAUSE_MS, (Date.now() - started) / 10), LONGEST_PAUSE_MS);
  while (job.status === "queued" || job.status === "running") {
    const { reason, until } = job.waiting ?? {};
    const resumesAt = until ? Date.parse(until) : Date.now();
    if (resumesAt - answeredAt > LONGEST_WAIT_MS) {
      const when = `Run this again after ${new Date(resumesAt).toISOString()}.`;
      throw new CommandError(`Not everything was posted: ${reason}\n${when} No reply is posted twice.`);
    }
    onLook?.(job);
    // A look asks GitHub too, so none is made while the job waits for GitHub.
    await sleep(Math.max(pause(), resumesAt - Date.now()));
    const reply = await worker.send(`${path}/jobs/${job.id}`);
    if (reply.status === 200) {
      [job, answeredAt] = [JSON.parse(reply.text), Date.now()];
    } else if (isPassing(reply)) {
      job.waiting = {
        reason: refusal(reply).message,
        until: new Date(Date.now() + reply.retryAfterMs).toISOString(),
      };
    } else {
      throw refusal(reply);
    }
  }
  return job;
}
