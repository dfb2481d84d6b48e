// Finds the Rust tools, or installs them into the user's cache. What is already installed comes first.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import {
  attempt,
  CommandError,
  cachedTool,
  condaInstall,
  npmProgram,
  ON_STDERR,
  outputOf,
  prependPath,
  root,
  run,
  step,
} from "./system.js";

export const WASM_TARGET = "wasm32-unknown-unknown";
const FALLBACK_RUST = "1.96.0";

/** Puts a cargo on PATH that can compile to wasm32. */
export async function useRust(): Promise<void> {
  if (isNewEnough("rustc") && hasWasmTarget("rustc")) return;

  const prefix = cachedTool("rust", FALLBACK_RUST);
  if (!hasWasmTarget(join(prefix, "bin/rustc"))) {
    if (isNewEnough("rustc") && (await addTargetWithRustup())) return;
    const packages = [`rust=${FALLBACK_RUST}`, `rust-std-${WASM_TARGET}=${FALLBACK_RUST}`];
    if (!(await condaInstall(prefix, packages))) {
      throw new CommandError(
        `Concierge needs Rust ${minimumRust()} or later with the ${WASM_TARGET} target. ` +
          `Install rustup, then run \`rustup update && rustup target add ${WASM_TARGET}\`.`,
      );
    }
  }
  prependPath(join(prefix, "bin"));
}

/** worker-build, with the settings that keep it from downloading helpers of its own. */
export async function workerBuild(): Promise<{ program: string; env: NodeJS.ProcessEnv }> {
  await useRust();
  const program = await cargoTool("worker-build", "worker-build", lockedVersion("worker"));
  const env = {
    ...process.env,
    WASM_BINDGEN_BIN: await cargoTool("wasm-bindgen", "wasm-bindgen-cli", lockedVersion("wasm-bindgen")),
    ESBUILD_BIN: npmProgram("esbuild"),
  };
  return { program, env };
}

async function addTargetWithRustup(): Promise<boolean> {
  if (!outputOf("rustup", ["--version"])) return false;
  step(`Adding the ${WASM_TARGET} target with rustup`);
  if ((await attempt("rustup", ["target", "add", WASM_TARGET], ON_STDERR)) === 0 && hasWasmTarget("rustc"))
    return true;
  console.error("rustup could not add it, so micromamba is next.");
  return false;
}

async function cargoTool(name: string, crate: string, version: string): Promise<string> {
  if (outputOf(name, ["--version"])?.split(" ").includes(version)) return name;

  const prefix = cachedTool(name, version);
  const program = join(prefix, "bin", name);
  if (!existsSync(program)) {
    step(`Installing ${name} ${version} into ${prefix} (once; a minute or two)`);
    // A debug build compiles three times as fast, and these tools run for seconds.
    const options = ["--debug", "--locked", "--root", prefix, "--bin", name];
    // The tools share the crates that they have in common.
    const env = {
      ...process.env,
      CARGO_PROFILE_DEV_DEBUG: "false",
      CARGO_TARGET_DIR: cachedTool("tools", "target"),
    };
    await run("cargo", ["install", ...options, `${crate}@${version}`], { ...ON_STDERR, env });
  }
  return program;
}

function hasWasmTarget(rustc: string): boolean {
  const libraries = outputOf(rustc, ["--print", "target-libdir", "--target", WASM_TARGET]);
  return libraries !== undefined && existsSync(libraries);
}

function isNewEnough(rustc: string): boolean {
  const version = outputOf(rustc, ["--version"])?.split(" ")[1];
  return version !== undefined && version.localeCompare(minimumRust(), "en", { numeric: true }) >= 0;
}

function minimumRust(): string {
  return readToml<{ package: { "rust-version": string } }>("Cargo.toml").package["rust-version"];
}

/** Each tool must be of the same version as the crate that it goes with. */
function lockedVersion(crate: string): string {
  const lock = readToml<{ package: { name: string; version: string }[] }>("Cargo.lock");
  const entry = lock.package.find(({ name }) => name === crate);
  if (!entry) throw new CommandError(`Cargo.lock has no entry for ${crate}.`);
  return entry.version;
}

function readToml<Shape>(name: string): Shape {
  return parse(readFileSync(join(root, name), "utf8")) as Shape;
}
