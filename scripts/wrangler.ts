// Runs wrangler, and finds the wrangler.toml that it should read.

import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative } from "node:path";
import { parse, stringify, type TomlTable } from "smol-toml";
import { attempt, CommandError, cachedTool, isCheckout, ON_STDERR, root, run, step } from "./system.js";

/** Without these, wrangler calls Cloudflare as it starts, and stalls when offline. */
const OFFLINE = { WRANGLER_SEND_METRICS: "false", CLOUDFLARE_CF_FETCH_ENABLED: "false" };

export type Command = [program: string, args: string[], options: { cwd: string; env: NodeJS.ProcessEnv }];

/** What runs `wrangler ARGS` in a folder. */
export async function wrangler(args: string[], cwd: string = projectFolder()): Promise<Command> {
  const program = join(await wranglerHome(), "bin/wrangler.js");
  return [process.execPath, [program, ...args], { cwd, env: { ...OFFLINE, ...process.env } }];
}

/** The local commands do without wrangler, so the package fetches it only when it is first needed. */
async function wranglerHome(): Promise<string> {
  const require = createRequire(join(root, "package.json"));
  const version: string = require("./package.json").devDependencies.wrangler;
  const prefix = cachedTool("wrangler", version);
  const cached = join(prefix, "node_modules/wrangler");
  const homes = [...(require.resolve.paths("wrangler") ?? []).map((it) => join(it, "wrangler")), cached];
  const isOurs = (manifest: string) => existsSync(manifest) && require(manifest).version === version;
  const found = homes.find((home) => isOurs(join(home, "package.json")));
  if (found) return found;

  step(`Installing wrangler ${version} into ${prefix} (once)`);
  mkdirSync(dirname(prefix), { recursive: true });
  // Half an installation would pass for a whole one next time.
  const staging = mkdtempSync(`${prefix}-`);
  try {
    const options = ["--prefix", staging, "--no-audit", "--no-fund"];
    await run("npm", ["install", ...options, `wrangler@${version}`], ON_STDERR);
    if (!existsSync(prefix)) renameSync(staging, prefix);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
  return cached;
}

/**
 * Runs `wrangler ARGS` on the user's configuration with the binding to Workers AI added, and gives its exit
 * status. In wrangler.toml itself the binding would make `wrangler dev` ask for a login. It turns nothing on:
 * the setting WORKERS_AI does. A configuration that ARGS name is left as it is.
 */
export async function attemptWithWorkersAi(args: string[]): Promise<number> {
  if (args.some((arg) => /^(-c|--config|--cwd)(=|$)/.test(arg))) return attempt(...(await wrangler(args)));
  const folder = projectFolder();
  const config = readConfig(folder);
  for (const environment of [config, ...Object.values(config.env ?? {})])
    environment.ai ??= { binding: "AI" };
  // Beside the original, since its paths are relative.
  const path = join(folder, `.wrangler-${process.pid}.toml`);
  const command = await wrangler([...args, "--config", path], folder);
  writeFileSync(path, stringify(config));
  return attempt(...command).finally(() => rmSync(path));
}

export function readConfig(folder: string): TomlTable {
  const path = join(folder, "wrangler.toml");
  try {
    return parse(readFileSync(path, "utf8").replace(/^\uFEFF/, ""));
  } catch (error) {
    throw new CommandError(`${path} cannot be read: ${(error as Error).message}`);
  }
}

/**
 * The folder of the user's wrangler.toml and .dev.vars: the checkout, or for the npm package the current
 * folder, which gets a wrangler.toml to keep and edit.
 */
export function projectFolder(): string {
  if (isCheckout) return root;
  const folder = process.cwd();
  if (!existsSync(join(folder, "wrangler.toml"))) {
    writeConfig(folder);
    console.error(`Wrote ${join(folder, "wrangler.toml")}.`);
  }
  return folder;
}

/** Copies our wrangler.toml into a folder, still pointing at our build. */
export function writeConfig(folder: string): void {
  const main = JSON.stringify(relative(folder, join(root, "build/index.js")));
  const config = readFileSync(join(root, "wrangler.toml"), "utf8");
  writeFileSync(
    join(folder, "wrangler.toml"),
    config.replace(/^main = .*$/m, () => `main = ${main}`),
  );
}
