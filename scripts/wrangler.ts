// Runs wrangler, and finds the wrangler.toml that it should read.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative } from "node:path";
import { isCheckout, root } from "./system.js";

/** Without these, wrangler calls Cloudflare as it starts, and stalls when offline. */
const OFFLINE = { WRANGLER_SEND_METRICS: "false", CLOUDFLARE_CF_FETCH_ENABLED: "false" };

/** The program, arguments and options that run `wrangler ARGS` in a folder. */
export function wrangler(args: string[], cwd: string = projectFolder()) {
  const home = dirname(createRequire(import.meta.url).resolve("wrangler/package.json"));
  const options = { cwd, env: { ...OFFLINE, ...process.env } as NodeJS.ProcessEnv };
  const command: [string, string[], typeof options] = [
    process.execPath,
    [join(home, "bin/wrangler.js"), ...args],
    options,
  ];
  return command;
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
