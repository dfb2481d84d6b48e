// `respond FILE [PR]`: checks a responses.json, and posts it as the user.

import { parseCommand, readInput } from "../local/input.ts";
import { finish, type Job, type Problem } from "../local/job.ts";
import { withWriteLock } from "../local/lock.ts";
import { counted, Progress } from "../local/progress.ts";
import { PR_HELP } from "../local/pull.ts";
import { print, queryOf, withPull } from "../local/review.ts";
import { visible } from "../local/runs.ts";
import { type LocalWorker, refusal } from "../local/worker.ts";
import { CommandError } from "../system.js";

const usage = `Usage: concierge respond FILE [PR] [OPTIONS]

Checks a responses.json against GitHub, posts each reply once, and updates the tracking table.
It is safe to run again. FILE \`-\` is stdin.
${PR_HELP}

  --dry-run      Check, show what would be written, and write nothing
  --strict       Treat warnings as errors
  --resolve      Also resolve the bots' threads whose findings are fixed
  --resolve-all  Resolve those of people too
  --no-verify    Skip the checks of commits, files and beads
  --json         Print the outcome as JSON

Exits with 0 if every reply is there, 1 if the file is rejected or a reply failed, and 2 on an error.`;

const options = {
  "dry-run": { type: "boolean" },
  strict: { type: "boolean" },
  resolve: { type: "boolean" },
  "resolve-all": { type: "boolean" },
  "no-verify": { type: "boolean" },
  json: { type: "boolean" },
} as const;

export async function main(args: string[]): Promise<void> {
  const { values, positionals, misuse } = parseCommand(args, { usage, options, most: 2 });
  const [file, pull] = positionals;
  if (!file) throw misuse("Name the responses.json.");
  const { json, "no-verify": skipsChecks, "resolve-all": resolvesAll, ...flags } = values;
  const query = queryOf({ ...flags, ...(resolvesAll && { resolve: "all" }), verify: skipsChecks && false });
  const body = await readInput(file);

  const job = await withPull(pull, (worker, path, github) => {
    const work = () => post(worker, path, query, body);
    return flags["dry-run"] ? work() : withWriteLock(github.apiUrl + path, work);
  });
  for (const problem of job.warnings) console.error(`warning: ${located(problem)}`);
  for (const problem of job.errors) console.error(`error: ${located(problem)}`);
  if (json) print(JSON.stringify(job, null, 2));
  if (job.failure) throw new CommandError(job.failure.cause);
  if (job.status === "rejected") console.error(`Nothing was posted: ${counted(job.errors.length, "error")}.`);
  else if (!json) print(describe(job));
  process.exitCode = job.status === "done" ? 0 : 1;
}

async function post(worker: LocalWorker, path: string, query: string, body: Buffer): Promise<Job> {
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

function located({ pointer, comment_id, message }: Problem): string {
  return pointer ? `${pointer}${comment_id ? ` (comment ${comment_id})` : ""}: ${message}` : message;
}

function describe({ dry_run, entries = [], counts = {}, table, writes = [] }: Job): string {
  const drafts = writes.flatMap(({ comment_id, body }) =>
    body ? [`--- ${comment_id ? `comment ${comment_id}` : "summary"}`, visible(body), ""] : [],
  );
  const rows = entries.map(({ comment_id, status, url, cause }) =>
    `${status.padEnd(10)}${comment_id}  ${cause ?? url ?? ""}`.trimEnd(),
  );
  const totals = Object.entries(counts).flatMap(([status, count]) =>
    count > 0 ? `${count} ${status.replaceAll("_", " ")}` : [],
  );
  const ofTable = table?.cause ? `The table was not written: ${table.cause}` : `Table: ${table?.status}.`;
  const total = `Entries: ${totals.join(", ") || "none"}. ${table ? ofTable : ""}`.trimEnd();
  return (dry_run ? [...drafts, `A dry run, so nothing was written. ${total}`] : [...rows, total]).join("\n");
}
