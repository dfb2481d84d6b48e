// `deploy ARGS`: builds the Worker, then runs `wrangler deploy ARGS`.

import { compile } from "../compile.ts";
import { attempt } from "../system.js";
import { wrangler } from "../wrangler.ts";

export async function main(args: string[]): Promise<void> {
  await compile();
  process.exitCode = await attempt(...wrangler(["deploy", ...args]));
}
