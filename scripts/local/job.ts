// The Worker's job that posts a responses.json, and waiting for its end.

import { setTimeout as sleep } from "node:timers/promises";
import { CommandError } from "../system.js";
import { withWriteLock } from "./lock.ts";
import { counted, Progress } from "./progress.ts";
import { withPull } from "./review.ts";
import { isPassing, type LocalWorker, refusal } from "./worker.ts";

interface Problem {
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
  asked?: string[];
  writes?: { action?: string; comment_id?: string; body?: string }[];
}

/** Each look costs one of the token's requests. */
const [SHORTEST_PAUSE_MS, LONGEST_PAUSE_MS] = [50, 5000];
/** A server sits out an outage or the hourly rate limit. Somebody is waiting for a command. */
const LONGEST_WAIT_MS = 120_000;

/** Posts a file to the pull request that `pull` names, and gives the job once it is over. */
export function post(pull: string | undefined, query: string, body: Buffer): Promise<Job> {
  return withPull(pull, (worker, path, github) => {
    const work = () => send(worker, path, query, body);
    return query.includes("dry_run") ? work() : withWriteLock(github.apiUrl + path, work);
  });
}

async function send(worker: LocalWorker, path: string, query: string, body: Buffer): Promise<Job> {
  const first = await worker.send(`${path}/responses${query}`, {
    body,
    headers: { prefer: "respond-async" },
  });
  if (first.status === 422) {
    const { errors, warnings } = JSON.parse(first.text);
    if (errors) return { status: "rejected", errors, warnings };
  }
  if (first.status >= 300) throw refusal(first);

  const progress = new Progress();
  const job = await finish(worker, path, JSON.parse(first.text), (it) => progress.update(activity(it)));
  progress.finish();
  return job;
}

function activity({ progress, waiting }: Job): string {
  const doing = progress?.total ? `Posted ${progress.done} of ${progress.total}` : "Checking against GitHub";
  const until = waiting?.until ? ` until ${waiting.until}` : "";
  return waiting ? `${doing}. Waiting${until}: ${waiting.reason}` : doing;
}

/** Prints a job's problems to stderr, and sets the exit status. */
export function report(job: Job): void {
  for (const problem of job.warnings) console.error(`warning: ${located(problem)}`);
  for (const problem of job.errors) console.error(`error: ${located(problem)}`);
  if (job.failure) throw new CommandError(job.failure.cause);
  if (job.status === "rejected") console.error(`Nothing was posted: ${counted(job.errors.length, "error")}.`);
  process.exitCode = job.status === "done" ? 0 : 1;
}

function located({ pointer, comment_id, message }: Problem): string {
  return pointer ? `${pointer}${comment_id ? ` (comment ${comment_id})` : ""}: ${message}` : message;
}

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
