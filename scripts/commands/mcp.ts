// `mcp`: the Worker's `POST /mcp` over stdio, one JSON-RPC message to a line.

import { compileIfNeeded } from "../compile.ts";
import { GitHubAccess, NO_TOKEN } from "../local/github.ts";
import { parseCommand } from "../local/input.ts";
import { finish } from "../local/job.ts";
import { withWriteLock } from "../local/lock.ts";
import { findPull, pathOf } from "../local/pull.ts";
import { askingRun, print, queryOf } from "../local/review.ts";
import { type LocalWorker, refusal, withWorker } from "../local/worker.ts";

const usage = `Usage: concierge mcp

Serves the review tools to a coding agent over stdio, until stdin ends. A tool that is given no
pull request takes the current branch's. For Claude Code:

  claude mcp add --scope user concierge -- concierge mcp`;

/** As much of a message as the transport needs. The Worker checks it. */
interface Message {
  id?: unknown;
  method?: string;
  params?: {
    name?: string;
    arguments?: { repo?: string; pull?: number };
  };
}

const INTERNAL_ERROR = -32603;
const NEWLINE = 0x0a;
const WRITING_TOOLS = ["post_responses", "request_review"];

export async function main(args: string[]): Promise<void> {
  parseCommand(args, { usage, options: {}, most: 0 });
  const github = new GitHubAccess();
  // It still starts: a client shows a tool's error to its user, and seldom a server's.
  if (!github.token) console.error(`warning: ${NO_TOKEN}`);
  await compileIfNeeded();
  await withWorker(await github.settings(), "plain", async (worker) => {
    const inFlight = new Set<Promise<unknown>>();
    for await (const line of linesOf(process.stdin)) {
      if (!`${line}`.trim()) continue;
      const served = serve(worker, github, line)
        .catch((error: Error) => console.error(`error: ${error.message}`))
        .finally(() => inFlight.delete(served));
      inFlight.add(served);
    }
    await Promise.all(inFlight);
  });
}

/** As bytes, for the Worker to decode. */
async function* linesOf(input: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let rest = Buffer.alloc(0);
  for await (const chunk of input) {
    rest = Buffer.concat([rest, chunk]);
    for (let end = rest.indexOf(NEWLINE); end >= 0; end = rest.indexOf(NEWLINE)) {
      yield rest.subarray(0, end);
      rest = rest.subarray(end + 1);
    }
  }
  yield rest;
}

async function serve(worker: LocalWorker, github: GitHubAccess, line: Buffer): Promise<void> {
  const message = parseOr<Message>(`${line}`, { id: null });
  const { repo, pull } =
    message.method === "tools/call" ? await target(message, github) : { repo: "", pull: "" };
  // The Worker takes these as the defaults of a tool's arguments.
  const send = () => relay(worker, `/mcp${queryOf({ repo, pull, run_id: askingRun() })}`, line, message);
  if (!WRITING_TOOLS.includes(`${message.params?.name}`)) return void (await send());

  const path = pathOf({ repository: repo.trim(), number: Number(pull) });
  // A long job goes on after the tool has answered, and keeps the lock until it is over.
  await withWriteLock(github.apiUrl + path, async () => {
    const text = JSON.parse(await send()).result?.content[0]?.text;
    const [, id] = /^{"id":"(\w+)","status":"(?:queued|running)"/.exec(text) ?? [];
    if (id) await finish(worker, path, { id, status: "running", errors: [], warnings: [] });
  });
}

/** The pull request that a call names, completed from the current branch where that has one. */
async function target({ params }: Message, github: GitHubAccess): Promise<{ repo: string; pull: string }> {
  const given = { repo: `${params?.arguments?.repo ?? ""}`, pull: `${params?.arguments?.pull ?? ""}` };
  if (given.repo && given.pull) return given;
  try {
    const { repository, number } = await findPull(given.pull || undefined, github);
    const isOther = given.repo && given.repo.toLowerCase() !== repository.toLowerCase();
    return isOther ? given : { repo: repository, pull: `${number}` };
  } catch (error) {
    console.error(`warning: ${(error as Error).message}`);
    return given;
  }
}

/** Prints the Worker's answer, if there is one, and returns it. */
async function relay(worker: LocalWorker, path: string, body: Buffer, message: Message): Promise<string> {
  try {
    const reply = await worker.send(path, { body });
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
