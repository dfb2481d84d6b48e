// `mcp`: the Worker's `POST /mcp` over stdio, one JSON-RPC message to a line.

import { createInterface } from "node:readline";
import { compileIfNeeded } from "../compile.ts";
import { GitHubAccess, NO_TOKEN } from "../local/github.ts";
import { parseCommand } from "../local/input.ts";
import { print } from "../local/review.ts";
import { type LocalWorker, refusal, withWorker } from "../local/worker.ts";

const usage = `Usage: concierge mcp

Serves the review tools to a coding agent over stdio, until stdin ends. For Claude Code:

  claude mcp add concierge -- concierge mcp`;

const INTERNAL_ERROR = -32603;

export async function main(args: string[]): Promise<void> {
  parseCommand(args, { usage, options: {}, most: 0 });
  const github = new GitHubAccess();
  // It still starts: a client shows a tool's error to its user, and seldom a server's.
  if (!github.token) console.error(`warning: ${NO_TOKEN}`);
  await compileIfNeeded();
  await withWorker(github.settings, "plain", async (worker) => {
    const inFlight = new Set<Promise<unknown>>();
    for await (const line of createInterface({ input: process.stdin })) {
      if (!line.trim()) continue;
      const relayed = relay(worker, line).finally(() => inFlight.delete(relayed));
      inFlight.add(relayed);
    }
    await Promise.all(inFlight);
  });
}

async function relay(worker: LocalWorker, message: string): Promise<void> {
  try {
    const reply = await worker.send("/mcp", { body: message });
    if (reply.status === 202) return;
    if (reply.status !== 200 && !JSON.parse(reply.text).jsonrpc) throw refusal(reply);
    print(reply.text);
  } catch (failure) {
    const error = { code: INTERNAL_ERROR, message: (failure as Error).message };
    const id = idOf(message);
    if (id === undefined) console.error(`error: ${error.message}`);
    else print(JSON.stringify({ jsonrpc: "2.0", id, error }));
  }
}

/** A notification has none, and gets no answer. */
function idOf(message: string): unknown {
  try {
    return JSON.parse(message).id;
  } catch {
    return null;
  }
}
