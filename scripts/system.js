// Paths, child processes and the tool cache. Plain JavaScript, because concierge.js needs it before
// there is a Node.js that runs TypeScript.

import { spawn, spawnSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { constants, homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** The folder of package.json. */
export const root = resolve(fileURLToPath(import.meta.url), "../..");

/** False in the npm package, which has the Worker prebuilt and no Rust source. */
export const isCheckout = existsSync(join(root, "Cargo.toml"));

/** A failure that the user can act on. It is printed without a stack. */
export class CommandError extends Error {}

/**
 * @param {() => Promise<void>} main
 * @param {number} [status] The exit status of a failure.
 */
export async function exitOnError(main, status = 1) {
  try {
    await main();
  } catch (error) {
    const isUsage = error instanceof Error && "code" in error && `${error.code}`.startsWith("ERR_PARSE_ARGS");
    console.error(error instanceof CommandError || isUsage ? `error: ${error.message}` : error);
    process.exit(status);
  }
}

/**
 * For a program that only prepares the way, so that stdin and stdout are left to the command itself.
 * @type {{ stdio: import("node:child_process").StdioOptions }}
 */
export const ON_STDERR = { stdio: ["ignore", 2, 2] };

/** @param {string} title What is about to take time. */
export function step(title) {
  console.error(`\n==> ${title}`);
}

/**
 * Runs a program on this terminal, and passes on the signals that ask it to stop.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnOptions} [options]
 * @returns {Promise<number>} Its exit status.
 */
export function attempt(program, args, options = {}) {
  const child = spawn(program, args, { cwd: root, stdio: "inherit", ...options });
  const forward = (/** @type {NodeJS.Signals} */ signal) => child.kill(signal);
  process.on("SIGINT", forward).on("SIGTERM", forward);
  return new Promise((done, fail) => {
    child.on("error", (error) => fail(new CommandError(`Could not run ${program}: ${error.message}`)));
    child.on("close", (status, signal) => {
      process.off("SIGINT", forward).off("SIGTERM", forward);
      done(signal ? 128 + constants.signals[signal] : (status ?? 1));
    });
  });
}

/**
 * Like `attempt`, for a program that must succeed.
 * @param {Parameters<typeof attempt>} command
 */
export async function run(...command) {
  const status = await attempt(...command);
  if (status !== 0) throw new CommandError(`\`${command[0]} ${command[1].join(" ")}\` ended with ${status}.`);
}

/**
 * @param {string} program
 * @param {string[]} args
 * @returns {string | undefined} What it printed, or nothing if it is missing or fails.
 */
export function outputOf(program, args) {
  const { status, stdout } = spawnSync(program, args, { cwd: root, encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}

/** @param {string} folder */
export function prependPath(folder) {
  process.env.PATH = `${folder}${delimiter}${process.env.PATH}`;
}

/** @param {string} name A program that one of our npm packages brings. */
export function npmProgram(name) {
  return join(root, "node_modules/.bin", name);
}

/**
 * Where a tool is kept: outside the checkout, so that a new clone finds it again.
 * @param {string} name
 * @param {string} version
 */
export function cachedTool(name, version) {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "concierge", `${name}-${version}`);
}

/**
 * @param {string} prefix
 * @param {string[]} packages From conda-forge.
 * @returns {Promise<boolean>} False if there is no micromamba.
 */
export async function condaInstall(prefix, packages) {
  if (!outputOf("micromamba", ["--version"])) return false;
  step(`Installing ${packages.join(", ")} into ${prefix}`);
  const discard = () => rmSync(prefix, { recursive: true, force: true });
  discard();
  try {
    const options = ["--yes", "--quiet", "-p", prefix, "-c", "conda-forge"];
    await run("micromamba", ["create", ...options, ...packages], ON_STDERR);
  } catch (error) {
    // Half an installation would pass for a whole one next time.
    discard();
    throw error;
  }
  return true;
}
