#!/usr/bin/env node
// The entry to every command. The commands need Node.js 24 or later, or 22 from 22.19 on. This file is plain
// JavaScript so that Node.js 20 can run it too, and fetch a newer one. It then installs the npm packages,
// and hands over to main.ts.

import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { findCommand, usage } from "./catalogue.js";
import {
  attempt,
  CommandError,
  cachedTool,
  condaInstall,
  exitOnError,
  isCheckout,
  ON_STDERR,
  prependPath,
  root,
  run,
  step,
} from "./system.js";

const NODE_MAJOR = 24;

const given = process.argv.slice(2);
const [name = "help", ...args] = given[0] === "help" && given[1] ? [given[1], "--help"] : given;

if (["--version", "-v", "version"].includes(name)) {
  console.log(manifest(root).version);
} else if (["help", "--help", "-h"].includes(name)) {
  console.log(usage());
} else {
  await exitOnError(launch, findCommand(name)?.errorStatus ?? 2);
}

async function launch() {
  if (!findCommand(name)) throw new CommandError(`There is no command "${name}".\n\n${usage()}`);
  const node = await modernNode();
  prependPath(dirname(node));
  if (node !== process.execPath) {
    process.exitCode = await attempt(node, [fileURLToPath(import.meta.url), name, ...args], {
      cwd: process.cwd(),
      stdio: ["inherit", "inherit", "inherit", "ipc"],
    });
    return;
  }
  // If an older Node.js started this one, the channel closes when that ends, even by `kill -9`.
  process.on("disconnect", () => process.kill(process.pid)).channel?.unref();
  if (isCheckout) await installPackages();
  // Node.js strips no types under node_modules, so the package ships its commands bundled.
  const entry = new URL(isCheckout ? "main.ts" : "../dist/main.js", import.meta.url);
  await (await import(entry.href)).main(name, args);
}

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
  await run("npm", ["ci", "--include=dev", "--no-audit", "--no-fund"], ON_STDERR);
}

/**
 * @param {string} folder
 * @returns {{ version?: string, dependencies?: object, devDependencies?: object }}
 */
function manifest(folder) {
  const path = join(folder, "package.json");
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
}
