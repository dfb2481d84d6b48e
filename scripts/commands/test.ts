// `test`: every check, the quickest first. `test [--dev] FILES` builds the Worker and runs only those
// TypeScript tests.

import { parseArgs } from "node:util";
import { compile } from "../compile.ts";
import { run, step } from "../system.js";
import { main as lint } from "./lint.ts";

const ALL_TESTS = ["tests/**/*.test.ts", "evals/**/*.test.ts"];

export async function main(args: string[]): Promise<void> {
  const options = { dev: { type: "boolean" } } as const;
  const { values, positionals: files } = parseArgs({ args, options, allowPositionals: true });
  if (files.length === 0) {
    await lint([]);
    step("Native tests");
    await run("cargo", ["test", "--locked"]);
  }
  await compile(values.dev ? "dev" : "release");
  step("Tests in workerd");
  const runner = ["--test", "--test-concurrency=2", "--test-timeout=300000", "--test-reporter=spec"];
  await run(process.execPath, [...runner, ...(files.length > 0 ? files : ALL_TESTS)]);
}
