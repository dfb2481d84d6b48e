// Holds a message to the types that Slack publishes, by having the compiler check it.

import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root } from "../../scripts/system.js";

/** What the compiler has against `blocks`; empty if they are Slack's. */
export async function departuresFromSlack(blocks: unknown[]): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), "concierge-"));
  const types = JSON.stringify(join(root, "node_modules/@slack/types/dist/index.js"));
  const source = `export const blocks: import(${types}).KnownBlock[] = ${JSON.stringify(blocks)};`;
  writeFileSync(join(folder, "blocks.ts"), source);
  const [tsc, options] = [
    join(root, "node_modules/.bin/tsc"),
    ["--noEmit", "--strict", "--skipLibCheck", "blocks.ts"],
  ];
  return new Promise<string>((done) => {
    execFile(tsc, options, { cwd: folder }, (error, output) => done(error ? output || `${error}` : ""));
  }).finally(() => rmSync(folder, { recursive: true }));
}
