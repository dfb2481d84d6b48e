// `wrangler dev` in a folder of its own, so that it meets none of the user's settings or storage.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, openSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Command, wrangler, writeConfig } from "../wrangler.ts";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export class DevServer {
  /** The Worker's address. */
  readonly ready: Promise<string>;
  /** Resolves when the user asks us to stop, and rejects if wrangler ends by itself. */
  readonly ended: Promise<void>;
  readonly #folder = realpathSync(mkdtempSync(join(tmpdir(), "concierge-")));
  readonly #logPath = join(this.#folder, "wrangler.log");
  readonly #process: ChildProcess;
  readonly #exit: Promise<unknown>;

  /** Without a port, wrangler takes 8787 or the next that is free. */
  static async start(settings: Record<string, string>, port?: string): Promise<DevServer> {
    const flags = ["--ip", "127.0.0.1", "--inspector-port", "0", ...(port ? ["--port", port] : [])];
    return new DevServer(settings, await wrangler(["dev", ...flags], tmpdir()));
  }

  private constructor(settings: Record<string, string>, [program, args, { env }]: Command) {
    writeConfig(this.#folder);
    const lines = Object.entries(settings).map(([name, value]) => `${name}=${JSON.stringify(value)}\n`);
    writeFileSync(join(this.#folder, ".dev.vars"), lines.join(""));

    const log = openSync(this.#logPath, "w");
    this.#process = spawn(program, args, { cwd: this.#folder, env, stdio: ["ignore", log, log, "ipc"] });
    this.#exit = once(this.#process, "exit");

    this.ready = new Promise((resolve) => {
      this.#process.on("message", (message) => {
        const { event, port } = typeof message === "string" ? JSON.parse(message) : message;
        if (event === "DEV_SERVER_READY") resolve(`http://127.0.0.1:${port}`);
      });
    });
    this.ended = new Promise((resolve, reject) => {
      for (const signal of STOP_SIGNALS) process.on(signal, () => resolve());
      this.#process.on("exit", () => reject(new Error("wrangler ended.")));
    });
  }

  /** What wrangler and the Worker have printed. */
  get log(): string {
    return readFileSync(this.#logPath, "utf8");
  }

  async stop(): Promise<void> {
    this.#process.kill();
    await this.#exit;
    rmSync(this.#folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
