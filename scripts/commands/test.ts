// `test`: every check. `test FILES` builds the Worker and runs only those TypeScript tests.

import { globSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { styleText } from "node:util";
import { findChromium, NO_CHROMIUM } from "../chromium.ts";
import { compile } from "../compile.ts";
import { parseCommand } from "../local/input.ts";
import { root, run, step } from "../system.js";
import { main as lint } from "./lint.ts";

const ALL_TESTS = ["tests/**/*.test.ts", "evals/**/*.test.ts"];

export async function main(args: string[]): Promise<void> {
  const options = { dev: { type: "boolean" }, release: { type: "boolean" } } as const;
  const usage = "Usage: concierge test [--dev|--release] [FILES]";
  const { values, positionals: files } = parseCommand(args, { usage, options, most: Infinity });
  const profile = values.release ? "release" : "dev";
  if (files.length === 0) {
    await lint([]);
    // Each side has stretches that use one core.
    await Promise.all([testNatively(), compile(profile)]);
  } else {
    await compile(profile);
  }
  step("Tests in workerd");
  const runner = ["--test", "--test-concurrency=2", "--test-timeout=300000", "--test-reporter=spec"];
  const patterns = files.length > 0 ? files : ALL_TESTS;
  await run(process.execPath, [...runner, ...patterns]);
  if (!findChromium()) warnOfSkipped(globSync(patterns, { cwd: root }).filter(needsBrowser));
}

async function testNatively(): Promise<void> {
  step("Native tests");
  await run("cargo", ["test", "--locked", "--quiet"]);
}

function needsBrowser(file: string): boolean {
  return readFileSync(resolve(root, file), "utf8").includes("launchBrowser(");
}

/** The runner's own count of skipped tests is easily overlooked. */
function warnOfSkipped(files: string[]): void {
  if (files.length === 0) return;
  const rule = "!".repeat(80);
  const warning = [rule, `THE BROWSER TESTS WERE SKIPPED: ${files.join(", ")}`, NO_CHROMIUM, rule];
  console.error(`\n${styleText(["bold", "yellow"], warning.join("\n"), { stream: process.stderr })}`);
}
