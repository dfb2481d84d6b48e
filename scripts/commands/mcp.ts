// `mcp`: the Worker's `POST /mcp` over stdio, one JSON-RPC message to a line.

import { compileIfNeeded } from "../compile.ts";
import { GitHubAccess, NO_TOKEN } from "../local/github.ts";
import { parseCommand } from "../local/input.ts";
import { finish, type Job } from "../local/job.ts";
import { withWriteLock } from "../local/lock.ts";
import { pathOf } from "../local/pull.ts";
import { print } from "../local/review.ts";
import { type LocalWorker, refusal, withWorker } from "../local/worker.ts";

const usage = `Usage: concierge mcp

Serves the review tools to a coding agent over stdio, until stdin ends. For Claude Code:

  claude mcp add --scope user concierge -- concierge mcp`;

/** As much of a message as the transport needs. The Worker checks it. */
interface Message {
  id?: unknown;
  params?: {
    name?: string;
    arguments?: { repo?: string; pull?: number };
  };
}

const INTERNAL_ERROR = -32603;

export async function main(args: string[]): Promise<void> {
  parseCommand(args, { usage, options: {}, most: 0 });
  const github = new GitHubAccess();
  // It still starts: a client shows a tool's error to its user, and seldom a server's.
  if (!github.token) console.error(`warning: ${NO_TOKEN}`);
  await compileIfNeeded();
  await withWorker(await github.settings(), "plain", async (worker) => {
    const inFlight = new Set<Promise<unknown>>();
    for await (const line of linesOf(process.stdin.setEncoding("utf8"))) {
      if (!line.trim()) continue;
      const served = serve(worker, github, line)
        .catch((error: Error) => console.error(`error: ${error.message}`))
        .finally(() => inFlight.delete(served));
      inFlight.add(served);
    }
    await Promise.all(inFlight);
  });
}

/** Not `readline`, which also ends a line at U+2028. JSON leaves that unescaped. */
async function* linesOf(input: AsyncIterable<string>): AsyncGenerator<string> {
  let rest = "";
  for await (const chunk of input) {
    const lines = (rest + chunk).split("\n");
    rest = lines.pop() ?? "";
    yield* lines;
  }
  yield rest;
}

async function serve(worker: LocalWorker, github: GitHubAccess, line: string): Promise<void> {
  const message = parseOr<Message>(line, { id: null });
  if (message.params?.name !== "post_responses") return void (await relay(worker, line, message));

  const { repo = "", pull } = message.params.arguments ?? {};
  const path = pathOf({ repository: `${repo}`.trim(), number: Number(pull) });
  // A long job goes on after the tool has answered, and keeps the lock until it is over.
  await withWriteLock(github.apiUrl + path, async () => {
    const text = JSON.parse(await relay(worker, line, message)).result?.content[0]?.text;
    await finish(worker, path, parseOr<Job>(text, { status: "rejected", errors: [], warnings: [] }));
  });
}

/** Prints the Worker's answer, if there is one, and returns it. */
async function relay(worker: LocalWorker, body: string, message: Message): Promise<string> {
  try {
    const reply = await worker.send("/mcp", { body });
    if (reply.status === 202) return "{}";
    if (!parseOr<{ jsonrpc?: string }>(reply.text, {}).jsonrpc && reply.status !== 200) throw refusal(reply);
    print(reply.text);
    return reply.text;
  } catch (failure) {
    // A notification has no id, and gets no answer.
    if (message.id === undefined) throw failure;
    const error = { code: INTERNAL_ERROR, message: (failure as Error).message };
    print(JSON.stringify({ jsonrpc: "2.0", id: message.id, error }));
    return "{}";
  }
}

function parseOr<Shape>(json: string, fallback: Shape): Shape {
  try {
    return JSON.parse(json) ?? fallback;
  } catch {
    return fallback;
  }
}
