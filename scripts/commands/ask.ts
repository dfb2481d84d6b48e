// `ask REVIEWERS [PR]`: asks reviewers to look again.

import { parseCommand } from "../local/input.ts";
import { post, report } from "../local/job.ts";
import { PR_HELP } from "../local/pull.ts";
import { print, queryOf } from "../local/review.ts";

const usage = `Usage: concierge ask REVIEWERS [PR]

Asks reviewers to look again, unless they are at work or have been asked.
REVIEWERS is a list with commas, of logins and of bots such as coderabbit, codex or copilot.
${PR_HELP}`;

export async function main(args: string[]): Promise<void> {
  const { positionals, misuse } = parseCommand(args, { usage, options: {}, most: 2 });
  const [ask, pull] = positionals;
  if (!ask) throw misuse("Name the reviewers.");
  const job = await post(pull, queryOf({ ask }), Buffer.alloc(0));
  report(job);
  if (job.asked) print(`Asked: ${job.asked.join(", ")}.`);
  else if (job.dry_run) print("A dry run, so nobody was asked.");
  else if (job.status === "done") print("They are at work, or have been asked already.");
}
