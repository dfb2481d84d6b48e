// `skeleton [PR]`: a responses.json to fill in.

import { parseCommand } from "../local/input.ts";
import { PR_HELP } from "../local/pull.ts";
import { print, queryOf, withPull } from "../local/review.ts";

const usage = `Usage: concierge skeleton [PR] [OPTIONS]

Prints a responses.json with an entry for everything that awaits an answer.
${PR_HELP}

  --reviewers LIST  Only these: logins, humans, coderabbit, copilot and so on`;

const options = { reviewers: { type: "string", multiple: true } } as const;

export async function main(args: string[]): Promise<void> {
  const { values, positionals } = parseCommand(args, { usage, options, most: 1 });
  print(await withPull(positionals[0], (worker, path) => worker.text(`${path}/responses${queryOf(values)}`)));
}
