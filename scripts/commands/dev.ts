// `dev ARGS`: builds the Worker, then runs `wrangler dev ARGS`.

import { compileIfNeeded } from "../compile.ts";
import { asksForHelp } from "../local/input.ts";
import { attempt } from "../system.js";
import { wrangler } from "../wrangler.ts";

export async function main(args: string[]): Promise<void> {
  if (!asksForHelp(args)) await compileIfNeeded();
  process.exitCode = await attempt(...wrangler(["dev", ...args]));
}
