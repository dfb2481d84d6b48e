// npm's `prepare` hook. It runs for `npm pack`, for an install from a git URL, and for `npm install` in a
// checkout, where there is nothing to do: each command builds what it needs.

import { relative } from "node:path";
import { attempt, ON_STDERR, root } from "./system.js";

const { npm_command: command = "", INIT_CWD: startedIn = root } = process.env;
const isOwnInstall = !["pack", "publish"].includes(command) && !relative(root, startedIn).startsWith("..");

// What the build prints goes to stderr, so that `npm pack` prints only the tarball's name.
if (!isOwnInstall) {
  process.exitCode = await attempt(process.execPath, ["scripts/concierge.js", "bundle"], ON_STDERR);
}
