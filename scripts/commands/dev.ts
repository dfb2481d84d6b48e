// `dev ARGS`: builds the Worker, then runs `wrangler dev ARGS`.

import { compileIfNeeded } from "../compile.ts";
import { asksForHelp } from "../local/input.ts";
import { readDevVars } from "../setup/secrets.ts";
import { attempt } from "../system.js";
import { attemptWithWorkersAi, projectFolder, wrangler } from "../wrangler.ts";

export async function main(args: string[]): Promise<void> {
  if (!asksForHelp(args)) await compileIfNeeded();
  // Workers AI never runs locally, so only those who ask for it are made to sign in.
  const wantsWorkersAi = /^(true|1|yes|on)$/i.test(readDevVars(projectFolder()).WORKERS_AI ?? "");
  const command = ["dev", ...args];
  process.exitCode = await (wantsWorkersAi
    ? attemptWithWorkersAi(command)
    : attempt(...(await wrangler(command))));
}
