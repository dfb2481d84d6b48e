// `status [PR]`: whether the review is done, as an exit status.

import { setTimeout as sleep } from "node:timers/promises";
import { parseCommand } from "../local/input.ts";
import { Progress } from "../local/progress.ts";
import { PR_HELP } from "../local/pull.ts";
import { askingRun, print, queryOf, withPull } from "../local/review.ts";
import { isPassing, type LocalWorker, refusal } from "../local/worker.ts";

const usage = `Usage: concierge status [PR] [OPTIONS]

Says whether the review is done, counting every reviewer and check, or what stands in the way.
${PR_HELP}

  --wait          Wait while a check or a reviewer is still to finish
  --timeout TIME  Stop waiting after this long, such as 90, 90s, 10m or 1h (15m)
  --json          Print the answer as JSON

Exits with 0 if the review is done, 1 if it is not, and 2 on an error.`;

const options = {
  wait: { type: "boolean" },
  timeout: { type: "string" },
  json: { type: "boolean" },
} as const;

interface ReviewStatus {
  done: boolean;
  worth_waiting: boolean;
  blockers: { pending: boolean; message: string }[];
  notes: { message: string }[];
}

const UNIT_MS: Record<string, number> = { "": 1000, s: 1000, m: 60_000, h: 3_600_000 };
/** Each look costs about a dozen of the token's requests. */
const [SHORTEST_PAUSE_MS, LONGEST_PAUSE_MS] = [1000, 30_000];

export async function main(args: string[]): Promise<void> {
  const { values, positionals, misuse } = parseCommand(args, { usage, options, most: 1 });
  const [, amount, unit = ""] =
    /^(\d+(?:\.\d+)?) ?([smh]?)$/.exec((values.timeout ?? "15m").trim().toLowerCase()) ?? [];
  if (amount === undefined) throw misuse("--timeout takes a time such as 90, 90s, 10m or 1h.");
  if (values.timeout !== undefined && !values.wait) throw misuse("--timeout goes with --wait.");
  const patienceMs = values.wait ? Number(amount) * (UNIT_MS[unit] ?? 0) : 0;

  const status = await withPull(positionals[0], (worker, path) =>
    watch(worker, `${path}/status${queryOf({ run_id: askingRun() })}`, patienceMs),
  );
  if (values.wait && status.worth_waiting) console.error("The time to wait is over.");
  print(values.json ? JSON.stringify(status, null, 2) : describe(status));
  process.exitCode = status.done ? 0 : 1;
}

/** The last status. Once there has been one, an outage or a rate limit is waited out as well. */
async function watch(worker: LocalWorker, path: string, patienceMs: number): Promise<ReviewStatus> {
  const started = performance.now();
  const waited = () => performance.now() - started;
  const progress = new Progress();
  let status = await worker.json<ReviewStatus>(path);
  let retryAfterMs = 0;
  while (status.worth_waiting && waited() < patienceMs) {
    const pending = status.blockers.filter(({ pending }) => pending).map(({ message }) => message);
    progress.update(`Waiting: ${pending.join(" ")}`);
    const pause = Math.min(Math.max(SHORTEST_PAUSE_MS, waited() / 4), LONGEST_PAUSE_MS);
    await sleep(Math.max(0, Math.min(Math.max(pause, retryAfterMs), patienceMs - waited())));
    const reply = await worker.send(path);
    ({ retryAfterMs } = reply);
    if (reply.status === 200) status = JSON.parse(reply.text);
    else if (!isPassing(reply) || waited() >= patienceMs) throw refusal(reply);
  }
  progress.finish();
  return status;
}

function describe({ done, blockers, notes }: ReviewStatus): string {
  return [
    done ? "The review is done." : "The review is not done.",
    ...blockers.map(({ message }) => `- ${message}`),
    ...notes.map(({ message }) => `Note: ${message}`),
  ].join("\n");
}
