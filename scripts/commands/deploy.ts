// `deploy ARGS`: builds the Worker, then runs `wrangler deploy ARGS`.

import { compile } from "../compile.ts";
import { asksForHelp } from "../local/input.ts";
import { attemptWithWorkersAi } from "../wrangler.ts";

export async function main(args: string[]): Promise<void> {
  if (!asksForHelp(args)) await compile();
  process.exitCode = await attemptWithWorkersAi(["deploy", ...args]);
}
