// Headless Chromium, found through CHROMIUM_PATH or on PATH.

import { after } from "node:test";
import { type Browser, chromium } from "playwright-core";
import { findChromium, NO_CHROMIUM } from "../../scripts/chromium.ts";

/** Keeps it from calling its maker. */
const OFFLINE = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-quic",
  "--disable-sync",
];

/** A browser that ends with the test file, or else the reason to `skip`. In CI, a missing one is an error. */
export async function launchBrowser(): Promise<{ browser?: Browser; skip?: string }> {
  const executablePath = findChromium();
  if (!executablePath) {
    if (process.env.CI) throw new Error(NO_CHROMIUM);
    return { skip: NO_CHROMIUM };
  }
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", ...OFFLINE] });
  after(() => browser.close());
  return { browser };
}
