// `respond FILE [PR]`: checks a responses.json, and posts it as the user.

import { parseCommand, readInput } from "../local/input.ts";
import { type Job, post, report } from "../local/job.ts";
import { PR_HELP } from "../local/pull.ts";
import { print, queryOf } from "../local/review.ts";
import { visible } from "../local/runs.ts";

const usage = `Usage: concierge respond FILE [PR] [OPTIONS]

Checks a responses.json against GitHub, posts each reply once, and updates the tracking table.
It is safe to run again. FILE \`-\` is stdin.
${PR_HELP}

  --dry-run           Check, show what would be written, and write nothing
  --strict            Treat warnings as errors
  --resolve           Also resolve the bots' threads whose findings are fixed
  --resolve-answered  Resolve the bots' threads whatever the answer
  --resolve-all       And people's that are fixed
  --no-verify         Skip the checks of commits, files and beads
  --json              Print the outcome as JSON

Exits with 0 if every reply is there, 1 if the file is rejected or a reply failed, and 2 on an error.`;

const options = {
  "dry-run": { type: "boolean" },
  strict: { type: "boolean" },
  resolve: { type: "boolean" },
  "resolve-answered": { type: "boolean" },
  "resolve-all": { type: "boolean" },
  "no-verify": { type: "boolean" },
  json: { type: "boolean" },
} as const;

export async function main(args: string[]): Promise<void> {
  const { values, positionals, misuse } = parseCommand(args, { usage, options, most: 2 });
  const [file, pull] = positionals;
  if (!file) throw misuse("Name the responses.json.");
  const resolve = values["resolve-all"] ? "all" : values["resolve-answered"] ? "answered" : values.resolve;
  const { strict, "dry-run": dry_run, "no-verify": skipsChecks } = values;
  const query = queryOf({ strict, dry_run, resolve, verify: skipsChecks && false });
  const job = await post(pull, query, await readInput(file));
  if (values.json) print(JSON.stringify(job, null, 2));
  report(job);
  if (!values.json && job.status !== "rejected") print(describe(job));
}

function describe({ dry_run, entries = [], counts = {}, table, writes = [] }: Job): string {
  const drafts = writes.flatMap(({ comment_id, body }) =>
    body ? [`--- ${comment_id ? `comment ${comment_id}` : "summary"}`, visible(body), ""] : [],
  );
  const rows = new Set(
    entries.map(({ comment_id, status, url, cause }) =>
      `${status.padEnd(10)}${comment_id}  ${cause ?? url ?? ""}`.trimEnd(),
    ),
  );
  const totals = Object.entries(counts).flatMap(([status, count]) =>
    count > 0 ? `${count} ${status.replaceAll("_", " ")}` : [],
  );
  const ofTable = table?.cause ? `The table was not written: ${table.cause}` : `Table: ${table?.status}.`;
  const total = `Entries: ${totals.join(", ") || "none"}. ${table ? ofTable : ""}`.trimEnd();
  return (dry_run ? [...drafts, `A dry run, so nothing was written. ${total}`] : [...rows, total]).join("\n");
}
