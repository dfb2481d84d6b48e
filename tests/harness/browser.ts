// Headless Chromium, found through CHROMIUM_PATH or on PATH.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { type Browser, chromium } from "playwright-core";

/** As in .ci/run. */
const NAMES = ["chromium", "chromium-browser", "google-chrome"];
/** Keeps it from calling its maker. */
const OFFLINE = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-quic",
  "--disable-sync",
];
const MISSING = "There is no Chromium. Put it on PATH, or set CHROMIUM_PATH.";

/** A browser that ends with the test file, or else the reason to `skip`. In CI, a missing one is an error. */
export async function launchBrowser(): Promise<{ browser?: Browser; skip?: string }> {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  const executablePath = process.env.CHROMIUM_PATH || candidates.find(existsSync);
  if (!executablePath) {
    if (process.env.CI) throw new Error(MISSING);
    return { skip: MISSING };
  }
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", ...OFFLINE] });
  after(() => browser.close());
  return { browser };
}
