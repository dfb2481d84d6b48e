// `prompt [PR]`: the review prompt, from GitHub or from saved JSON.

import { compileIfNeeded } from "../compile.ts";
import { parseCommand, readInput } from "../local/input.ts";
import { PR_HELP } from "../local/pull.ts";
import { askingRun, print, queryOf, withPull } from "../local/review.ts";
import { withWorker } from "../local/worker.ts";

const usage = `Usage: concierge prompt [PR] [OPTIONS]
       concierge prompt --from FILE [OPTIONS]

Prints the open findings and failing checks of a pull request as one prompt for a coding agent.
${PR_HELP}

  --reviewers LIST      Only these: logins, humans, coderabbit, copilot and so on
  --type LIST           Actionable, OutsideDiff or Nitpick
  --min-severity LEVEL  trivial, minor, major or critical
  --path GLOB           Only findings in these files or folders
  --include WHICH       open, additional or all
  --format FORMAT       markdown or json
  --from FILE           Read saved JSON, and not GitHub. \`-\` is stdin`;

const options = {
  reviewers: { type: "string", multiple: true },
  type: { type: "string", multiple: true },
  "min-severity": { type: "string" },
  path: { type: "string", multiple: true },
  include: { type: "string" },
  format: { type: "string" },
  from: { type: "string" },
} as const;

export async function main(args: string[]): Promise<void> {
  const { values, positionals, misuse } = parseCommand(args, { usage, options, most: 1 });
  const { from, ...flags } = values;
  const route = `/prompt${queryOf({ ...flags, via: "command", run_id: askingRun() })}`;
  if (from === undefined)
    return print(await withPull(positionals[0], (worker, path) => worker.text(path + route)));

  if (positionals.length > 0) throw misuse("Give a pull request or --from, not both.");
  const body = await readInput(from);
  await compileIfNeeded();
  print(await withWorker({}, "plain", (worker) => worker.text(route, { body })));
}
