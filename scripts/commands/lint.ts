// `lint [--write]`: checks format, lints and types. `--write` only formats, and applies safe fixes.

import { parseCommand } from "../local/input.ts";
import { npmProgram, run, step } from "../system.js";
import { useRust, WASM_TARGET } from "../toolchain.ts";

export async function main(args: string[]): Promise<void> {
  const usage = "Usage: concierge lint [--write]";
  const { values } = parseCommand(args, { usage, options: { write: { type: "boolean" } }, most: 0 });
  await useRust();
  if (values.write) {
    await run("cargo", ["fmt"]);
    await run(npmProgram("biome"), ["check", "--write"]);
    return;
  }

  step("rustfmt");
  await run("cargo", ["fmt", "--check"]);
  step("Biome");
  await run(npmProgram("biome"), ["check", "--error-on-warnings"]);
  step("tsc");
  await run(npmProgram("tsc"), []);
  step("clippy, native");
  await run("cargo", ["clippy", "--locked", "--all-targets", "--", "-D", "warnings"]);
  step("clippy, wasm32");
  await run("cargo", ["clippy", "--locked", "--target", WASM_TARGET, "--", "-D", "warnings"]);
}
