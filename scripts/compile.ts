// Compiles the Worker into build/, unless what is there is current.

import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { isCheckout, npmProgram, ON_STDERR, outputOf, root, run, step } from "./system.js";
import { WASM_TARGET, workerBuild } from "./toolchain.ts";

/** `dev` is for starting and testing. It compiles in half the time, or in seconds after an edit. */
export type Profile = "dev" | "release";

/** What the last build was made from. */
interface Stamp {
  profile: Profile;
  startedAt: number;
  inputs: string[];
}

const WASM = join(root, "build/index_bg.wasm");
export const BUNDLE = [join(root, "build/index.js"), WASM];
const STAMP = join(root, "build/stamp.json");

export async function compile(profile: Profile = "release"): Promise<void> {
  if (!isCheckout || isCurrent(profile)) return;
  const { program, env } = await workerBuild();

  step(`Building the Worker (${profile})`);
  rmSync(STAMP, { force: true });
  const startedAt = Date.now();
  await run(program, [`--${profile}`, "--no-opt"], { ...ON_STDERR, env });
  if (profile === "release") await shrink();
  const stamp: Stamp = { profile, startedAt, inputs: ["Cargo.toml", "Cargo.lock", ...sourcesRead(profile)] };
  writeFileSync(STAMP, JSON.stringify(stamp));
}

/** For the commands that run the Worker locally. A current release build does for `dev` too. */
export async function compileIfNeeded(profile: Profile = "dev"): Promise<void> {
  if (!process.env.CONCIERGE_BUILD && !isCurrent("release")) await compile(profile);
}

export function gzippedBundleBytes(): number {
  return gzipSync(Buffer.concat(BUNDLE.map((path) => readFileSync(path)))).length;
}

/**
 * Not `-O`, which takes minutes and makes the gzipped bundle larger. In the order of their names, the copies
 * of a generic function lie within gzip's window. The names then go; a panic still gives its line.
 */
async function shrink(): Promise<void> {
  const passes = ["duplicate-function-elimination", "reorder-functions-by-name", "strip-debug"];
  // Only what workerd runs: wasm-opt would otherwise be free to write newer encodings.
  const features = [
    "bulk-memory",
    "exception-handling",
    "multivalue",
    "nontrapping-float-to-int",
    "reference-types",
  ];
  const options = [...passes, ...features.map((name) => `enable-${name}`)].map((name) => `--${name}`);
  await run(npmProgram("wasm-opt"), [WASM, "--output", WASM, ...options], ON_STDERR);
}

function isCurrent(profile: Profile): boolean {
  if (![STAMP, ...BUNDLE].every(existsSync)) return false;
  const stamp: Stamp = JSON.parse(readFileSync(STAMP, "utf8"));
  const changedAt = (path: string) => statSync(resolve(root, path), { throwIfNoEntry: false })?.mtimeMs;
  return (
    stamp.profile === profile && stamp.inputs.every((path) => (changedAt(path) ?? Infinity) < stamp.startedAt)
  );
}

/** Cargo's own list, in Makefile syntax, which also has the files that `include_str!` embeds. */
function sourcesRead(profile: Profile): string[] {
  const metadata = JSON.parse(outputOf("cargo", ["metadata", "--no-deps", "--format-version=1"]) ?? "{}");
  const folder = join(metadata.target_directory, WASM_TARGET, profile === "dev" ? "debug" : "release");
  const [, ...sources] = readFileSync(join(folder, "concierge.d"), "utf8")
    .trim()
    .split(/(?<!\\) /);
  const paths = sources.map((path) => resolve(root, path.replaceAll("\\ ", " ")));
  // What build.rs writes is newer than the start of the build, and would make that stale at once.
  return paths.filter((path) => !path.startsWith(folder)).map((path) => relative(root, path));
}
