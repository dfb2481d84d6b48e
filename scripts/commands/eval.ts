// `eval ARGS`: runs evals/main.ts with cargo on PATH.

import { attempt } from "../system.js";
import { useRust } from "../toolchain.ts";

export async function main(args: string[]): Promise<void> {
  await useRust();
  process.exitCode = await attempt(process.execPath, ["evals/main.ts", ...args]);
}
