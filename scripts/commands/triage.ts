// `triage --event-file FILE`: plays one saved webhook against the real repository.

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { compileIfNeeded } from "../compile.ts";
import { GitHubAccess, REPO_NAME } from "../local/github.ts";
import { parseCommand, readInput, variables } from "../local/input.ts";
import { withWriteLock } from "../local/lock.ts";
import { print } from "../local/review.ts";
import { commentOf, failuresOf, isDry, notesOf, type Run, runsOf } from "../local/runs.ts";
import { deliver, step } from "../local/stepper.ts";
import { textOf } from "../local/text.ts";
import { type LocalWorker, withWorker } from "../local/worker.ts";
import { CommandError } from "../system.js";

const usage = `Usage: concierge triage --event-file FILE [OPTIONS]

Plays a saved \`issues\` or \`issue_comment\` webhook, and prints what the bot says. The issue is read from
GitHub as it is now. With OPENAI_API_KEY or OPENAI_ENDPOINT set, a model takes part.

  --event-file FILE  The payload, such as a workflow's $GITHUB_EVENT_PATH. \`-\` is stdin
  --post             Write the comment and the labels. Without it, nothing is written
  --json             Print the records of the turns as JSON`;

const options = {
  "event-file": { type: "string" },
  post: { type: "boolean" },
  json: { type: "boolean" },
} as const;

interface SavedEvent {
  event: string;
  body: string;
  /** The issue's path in the API. */
  path: string;
}

const SERVICES = /^(OPENAI|BRAVE|STACKOVERFLOW)_\w+$/;
/** Long enough for retries and a secondary rate limit. Anything later is a timer, which needs a server. */
const PATIENCE_MS = 90_000;

export async function main(args: string[]): Promise<void> {
  const { values, misuse } = parseCommand(args, { usage, options, most: 0 });
  if (!values["event-file"]) throw misuse("Name the payload with --event-file.");
  const saved = await readEvent(values["event-file"]);
  const github = GitHubAccess.signedIn();
  await compileIfNeeded();

  const secret = randomUUID();
  const settings = {
    ...variables(SERVICES),
    ...(await github.settings()),
    ...(!values.post && { DRY_RUN: "true" }),
    GITHUB_WEBHOOK_SECRET: secret,
  };
  const work = () => withWorker(settings, "stepped", (worker) => play(worker, secret, saved));
  const runs = await (values.post ? withWriteLock(github.apiUrl + saved.path, work) : work());
  for (const run of runs) console.error(describe(run));
  if (values.json) print(JSON.stringify({ runs }, null, 2));
  else for (const comment of runs.flatMap((run) => commentOf(run) ?? [])) print(comment);
  if (!values.post) console.error("Nothing was written. --post writes it.");
  else if (runs.some(isDry)) console.error("Nothing was written, since DRY_RUN is set.");
}

async function readEvent(file: string): Promise<SavedEvent> {
  const text = await textOf(await readInput(file), file);
  let payload: {
    installation?: unknown;
    comment?: unknown;
    issue?: { number?: number };
    repository?: { full_name?: string };
  };
  try {
    payload = JSON.parse(text) ?? {};
  } catch (error) {
    throw new CommandError(`${file} is not JSON: ${(error as Error).message}`);
  }
  // The user's token acts, and not the App that the delivery was meant for.
  const { installation: _, ...rest } = payload;
  const [repository = "", number] = [payload.repository?.full_name, payload.issue?.number];
  if (!REPO_NAME.test(repository) || !Number.isInteger(number)) {
    throw new CommandError(
      `${file} is no event of an issue: it needs \`issue.number\` and \`repository.full_name\`.`,
    );
  }
  const event = payload.comment ? "issue_comment" : "issues";
  return { event, body: JSON.stringify(rest), path: `/repos/${repository}/issues/${number}` };
}

async function play(worker: LocalWorker, secret: string, saved: SavedEvent): Promise<Run[]> {
  // This fails at once if the token does not open the repository.
  await runsOf(worker, saved.path);
  const ignored = await deliver(worker, secret, saved);
  if (ignored) console.error(`The event needs no work. ${ignored}`);
  // Only the issue's own object works. The repository's would fill an index that this run cannot keep.
  const deadline = Date.now() + PATIENCE_MS;
  for (let next = 0; next <= deadline || next <= Date.now(); ) {
    await sleep(Math.max(0, next - Date.now()));
    ({ next } = await step(worker, { binding: "THREAD" }));
  }
  const [failure] = await failuresOf(worker, saved.path);
  if (failure) throw new CommandError(`The event could not be finished: ${failure}`);
  return runsOf(worker, saved.path);
}

function describe(run: Run): string {
  const { outcome, reason, labels_added = [], labels_removed = [], type_set } = run;
  const labels = [...labels_added.map((name) => `+${name}`), ...labels_removed.map((name) => `-${name}`)];
  return [
    `Outcome: ${outcome}. ${reason}`,
    ...(labels.length > 0 ? [`Labels: ${labels.join(", ")}`] : []),
    ...(type_set ? [`Type: ${type_set}`] : []),
    ...notesOf(run).map((note) => `Note: ${note}`),
  ].join("\n");
}
