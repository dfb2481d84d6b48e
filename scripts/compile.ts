// Compiles the Worker into build/, unless what is there is current.

import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { isCheckout, outputOf, root, run, step } from "./system.js";
import { WASM_TARGET, workerBuild } from "./toolchain.ts";

/** `dev` compiles in seconds, and runs many times slower. */
export type Profile = "dev" | "release";

/** What the last build was made from. */
interface Stamp {
  profile: Profile;
  startedAt: number;
  inputs: string[];
}

export const BUNDLE = ["index.js", "index_bg.wasm"].map((name) => join(root, "build", name));
const STAMP = join(root, "build/stamp.json");

export async function compile(profile: Profile = "release"): Promise<void> {
  if (!isCheckout || isCurrent(profile)) return;
  const { program, env } = await workerBuild();

  step(`Building the Worker (${profile})`);
  rmSync(STAMP, { force: true });
  const startedAt = Date.now();
  await run(program, profile === "dev" ? ["--dev", "--no-opt"] : ["--release"], { env });
  const stamp: Stamp = { profile, startedAt, inputs: ["Cargo.toml", "Cargo.lock", ...sourcesRead(profile)] };
  writeFileSync(STAMP, JSON.stringify(stamp));
}

export function gzippedBundleBytes(): number {
  return gzipSync(Buffer.concat(BUNDLE.map((path) => readFileSync(path)))).length;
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
  return sources.map((path) => relative(root, resolve(root, path.replaceAll("\\ ", " "))));
}
