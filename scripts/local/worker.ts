// The compiled Worker in a workerd of its own, for as long as one command runs. Its settings reach it through
// the environment, so no token is ever written to disk.

import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, statfsSync } from "node:fs";
import { type IncomingMessage, request } from "node:http";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { CommandError } from "../system.js";
import { type Program, writeConfig } from "./workerd-config.ts";

export type Settings = Record<string, string | undefined>;

export interface WorkerReply {
  status: number;
  text: string;
  /** How long a rate limit lasts; otherwise 0. */
  retryAfterMs: number;
}

export interface WorkerRequest {
  /** With one, the request is a POST. */
  body?: string | Uint8Array;
  headers?: Record<string, string>;
}

/**
 * Runs workerd until it ends or our end of stdin closes, and then removes the folder. The system closes that
 * pipe however we end, so not even `kill -9` leaves a Worker behind that could go on posting.
 */
const WATCHDOG = `
folder=$1; shift
exec 4<&0
"$@" &
workerd=$!
{ read -r _ <&4; kill -9 $workerd; } >/dev/null 2>&1 3>&- &
wait $workerd 2>/dev/null
rm -rf "$folder"`;

const KEPT_LOG_LINES = 20;
const IN_MEMORY = "/dev/shm";
/** Enough for a long replay. A container often has much less. */
const ROOM_BYTES = 2 ** 31;

export class LocalWorker {
  readonly #token = randomBytes(16).toString("hex");
  readonly #process: ChildProcess;
  readonly #port: Promise<number>;
  readonly #ended: Promise<unknown>;
  readonly #log: string[] = [];

  /** Starts it. Requests wait until it listens. */
  constructor(settings: Settings, program: Program = "plain") {
    const env = Object.fromEntries(
      Object.entries({ ...settings, API_TOKEN: this.#token }).filter(([, value]) => value !== undefined),
    );
    const workerd: string = createRequire(import.meta.url)("workerd").default;
    const folder = mkdtempSync(join(scratchSpace(), "concierge-"));
    try {
      const serve = [workerd, "serve", "--control-fd=3", ...writeConfig(folder, Object.keys(env), program)];
      this.#process = spawn("sh", ["-c", WATCHDOG, "concierge", folder, ...serve], {
        env: { ...process.env, ...env },
        stdio: ["pipe", "pipe", "pipe", "pipe"],
        // In a process group of its own, the watchdog outlasts a signal to ours, and cleans up.
        detached: true,
      });
    } catch (error) {
      rmSync(folder, { recursive: true });
      throw error;
    }
    const [, stdout, stderr, control] = this.#process.stdio as unknown as Readable[];
    for (const input of [stdout, stderr] as Readable[]) {
      createInterface({ input }).on("line", (line) => this.#note(line));
    }
    this.#ended = once(this.#process, "close");
    this.#port = Promise.race([
      once(createInterface({ input: control as Readable }), "line").then(([line]) => JSON.parse(line).port),
      this.#ended.then(() => Promise.reject(this.#failure("did not start"))),
    ]);
    // It is reported to the first request, if there is one.
    this.#port.catch(() => {});
  }

  /** Over `node:http`, since `fetch` gives up after five minutes and takes longer to load. */
  async send(path: string, { body, headers }: WorkerRequest = {}): Promise<WorkerReply> {
    const outgoing = request({
      host: "127.0.0.1",
      port: await this.#port,
      path,
      method: body === undefined ? "GET" : "POST",
      headers: { authorization: `Bearer ${this.#token}`, ...headers },
    });
    try {
      const response = await new Promise<IncomingMessage>((resolve, reject) => {
        outgoing.on("response", resolve).on("error", reject).end(body);
      });
      const retryAfterMs = Number(response.headers["retry-after"] ?? 0) * 1000;
      return { status: response.statusCode ?? 0, text: await text(response), retryAfterMs };
    } catch (error) {
      throw this.#failure(`gave no answer (${(error as Error).message})`);
    }
  }

  /** The text of a successful answer. Any other becomes an error in the Worker's own words. */
  async text(path: string, options?: WorkerRequest): Promise<string> {
    const reply = await this.send(path, options);
    if (reply.status >= 300) throw refusal(reply);
    return reply.text;
  }

  async json<Shape>(path: string, options?: WorkerRequest): Promise<Shape> {
    return JSON.parse(await this.text(path, options));
  }

  async stop(): Promise<void> {
    this.#process.stdin?.destroy();
    await this.#ended;
  }

  #note(line: string): void {
    if (process.env.WORKER_LOGS) console.error(line);
    if (this.#log.push(line) > KEPT_LOG_LINES) this.#log.shift();
  }

  #failure(what: string): CommandError {
    return new CommandError([`The local Worker ${what}.`, ...this.#log].join("\n"));
  }
}

export async function withWorker<Result>(
  settings: Settings,
  program: Program,
  use: (worker: LocalWorker) => Promise<Result>,
): Promise<Result> {
  const worker = new LocalWorker(settings, program);
  try {
    return await use(worker);
  } finally {
    await worker.stop();
  }
}

/** Objects flush each commit to disk, which a run that keeps nothing can do without. */
function scratchSpace(): string {
  if (process.env.TMPDIR || !existsSync(IN_MEMORY)) return tmpdir();
  const { bavail, bsize } = statfsSync(IN_MEMORY);
  return bavail * bsize >= ROOM_BYTES ? IN_MEMORY : tmpdir();
}

/** Whether GitHub is down or throttles us, so that asking again later can help. */
export function isPassing({ status }: WorkerReply): boolean {
  return status === 429 || status === 502;
}

export function refusal({ status, text }: WorkerReply): CommandError {
  const detail = text.startsWith("{") ? JSON.parse(text).detail : undefined;
  return new CommandError(detail ?? `The local Worker answered ${status}: ${text}`);
}
