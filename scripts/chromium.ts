// Finds the browser that some tests need.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** As in .ci/run. */
const NAMES = ["chromium", "chromium-browser", "google-chrome"];

export const NO_CHROMIUM = "There is no Chromium. Put it on PATH, or set CHROMIUM_PATH.";

export function findChromium(): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.CHROMIUM_PATH || candidates.find(existsSync);
}
