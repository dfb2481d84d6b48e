// Lets one command at a time write to an issue or a pull request. Each run starts with empty storage and learns
// from GitHub what was posted, which is only safe while no other write is on its way.

import { createHash } from "node:crypto";
import { rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const HEARTBEAT_MS = 1000;
/** GitHub ends a request after ten seconds, so by then the last write of a killed run has landed or failed. */
const STALE_MS = 10_000 + HEARTBEAT_MS;
const LOOK_MS = 100;

/** A run that is killed leaves the lock behind on purpose: the next one waits until it is stale. */
export async function withWriteLock<Result>(address: string, work: () => Promise<Result>): Promise<Result> {
  const key = createHash("sha256").update(`${process.getuid?.()} ${address.toLowerCase()}`).digest("hex");
  const path = join(tmpdir(), `concierge-${key.slice(0, 16)}.lock`);
  if (!tryLock(path)) {
    console.error("Another run is writing there, or was just now. Waiting for its writes to land.");
    while (!tryLock(path)) await sleep(LOOK_MS);
  }
  const heartbeat = setInterval(() => writeFileSync(path, `${process.pid}`), HEARTBEAT_MS);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    rmSync(path, { force: true });
  }
}

function tryLock(path: string): boolean {
  const beat = statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  if (beat !== undefined && Math.abs(Date.now() - beat) > STALE_MS) rmSync(path, { force: true });
  try {
    writeFileSync(path, `${process.pid}`, { flag: "wx" });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
}
