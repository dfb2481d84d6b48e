// What the commands about a pull request share.

import { compileIfNeeded } from "../compile.ts";
import { GitHubAccess } from "./github.ts";
import { variable } from "./input.ts";
import { findPull, pathOf } from "./pull.ts";
import { type LocalWorker, withWorker } from "./worker.ts";

/** Runs `use` with a Worker that acts as the user, and the pull request's path. */
export async function withPull<Result>(
  given: string | undefined,
  use: (worker: LocalWorker, path: string, github: GitHubAccess) => Promise<Result>,
): Promise<Result> {
  const github = GitHubAccess.signedIn();
  await compileIfNeeded();
  // The Worker starts while git and GitHub are asked.
  return withWorker(await github.settings(), "plain", async (worker) => {
    const pull = await findPull(given, github);
    if (!given?.includes("/")) console.error(`The pull request is ${pull.repository}#${pull.number}.`);
    return use(worker, pathOf(pull), github);
  });
}

/** The workflow run that this command is a step of, which must not wait for itself. */
export function askingRun(): string | undefined {
  return variable("GITHUB_RUN_ID");
}

/** Flags as a route's parameters: `--min-severity major` is `?min_severity=major`. */
export function queryOf(flags: Record<string, string | string[] | boolean | undefined>): string {
  const pairs = Object.entries(flags).flatMap(([name, values]) =>
    [values ?? []].flat().map((value): [string, string] => [name.replaceAll("-", "_"), `${value}`]),
  );
  return pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : "";
}

/** Writes a result to stdout, with one line break at its end. */
export function print(text: string): void {
  process.stdout.write(text.endsWith("\n") ? text : `${text}\n`);
}
