#!/usr/bin/env node
// The entry to every command. The commands need Node.js 24 or later, or 22 from 22.19 on. This file is plain
// JavaScript so that Node.js 20 can run it too, and fetch a newer one. It then installs the npm packages,
// and hands over to main.ts.

import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  attempt,
  CommandError,
  cachedTool,
  condaInstall,
  exitOnError,
  isCheckout,
  prependPath,
  root,
  run,
  step,
} from "./system.js";

const NODE_MAJOR = 24;

await exitOnError(async () => {
  const node = await modernNode();
  prependPath(dirname(node));
  if (isCheckout) await installPackages();
  // Node.js strips no types under node_modules, so the package ships its commands as one bundle.
  const main = join(root, isCheckout ? "scripts/main.ts" : "dist/main.js");
  process.exitCode = await attempt(node, [main, ...process.argv.slice(2)], { cwd: process.cwd() });
});

/** @returns {Promise<string>} The path of a Node.js that is new enough. */
async function modernNode() {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major >= NODE_MAJOR || (major === 22 && minor >= 19)) return process.execPath;

  const prefix = cachedTool("node", String(NODE_MAJOR));
  const node = join(prefix, "bin/node");
  if (existsSync(node) || (await condaInstall(prefix, [`nodejs=${NODE_MAJOR}`]))) return node;
  throw new CommandError(
    `Concierge needs Node.js 24 or later, or 22 from 22.19 on, and this is ${process.version}. ` +
      "Install a newer one, or install micromamba and this command will fetch it.",
  );
}

async function installPackages() {
  const { dependencies, devDependencies } = manifest(root);
  const isInstalled = Object.entries({ ...dependencies, ...devDependencies }).every(
    ([name, version]) => manifest(join(root, "node_modules", name)).version === version,
  );
  if (isInstalled) return;
  step("Installing npm packages");
  await run("npm", ["ci", "--include=dev", "--no-audit", "--no-fund"]);
}

/**
 * @param {string} folder
 * @returns {{ version?: string, dependencies?: object, devDependencies?: object }}
 */
function manifest(folder) {
  const path = join(folder, "package.json");
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
}
