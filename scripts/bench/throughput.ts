// Webhooks a second, against Probot with an empty handler.

import { fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import type { GitHub } from "../../stand-ins/github/index.ts";
import { times, words } from "../samples.ts";
import { cachedTool, run, step } from "../system.js";
import { type Benchmark, takingTurns, timed, withBareWorker } from "./measure.ts";

const PROBOT_VERSION = "14.3.2";
const EVENT_BYTES = 12_000;
const CONNECTIONS = 16;
const THREADS = 32;
/**
 * The runtime's own ceiling: it reads each event, and puts a comment's into a row. Under /floor it also verifies
 * and parses, which is the least that any bot must do.
 */
const BARE_WORKER = `let [count, key] = [0];
export default {
  async fetch(request, env) {
    const body = await request.arrayBuffer();
    if (request.url.endsWith("/floor")) {
      const secret = new TextEncoder().encode(env.GITHUB_WEBHOOK_SECRET);
      key ??= await crypto.subtle.importKey("raw", secret, { name: "HMAC", hash: "SHA-256" }, false, ["verify"]);
      const mac = Uint8Array.fromHex(request.headers.get("x-hub-signature-256").slice(7));
      if (!(await crypto.subtle.verify("HMAC", key, mac, body))) return new Response(null, { status: 401 });
      JSON.parse(new TextDecoder().decode(body));
    }
    if (request.headers.get("x-github-event") !== "issue_comment") return new Response("ok");
    const thread = env.THREAD.getByName(String(count++ % ${THREADS}));
    return thread.fetch("https://object/", { method: "POST", body: body.slice(0, 500) });
  },
};
export class Thread {
  constructor({ storage }) {
    this.sql = storage.sql;
    this.sql.exec("CREATE TABLE IF NOT EXISTS events (body TEXT)");
  }
  async fetch(request) {
    this.sql.exec("INSERT INTO events VALUES (?)", await request.text());
    return new Response("ok", { status: 202 });
  }
}`;

type Requests = (path: string, count: number) => Buffer[];

export const throughput: Benchmark = (size) =>
  withBareWorker(BARE_WORKER, async (ours, bare, github) => {
    const probot = await startProbot(github);
    try {
      const { ignored, stored } = events(github);
      // Every call to GitHub hangs, so that events are stored and their work cannot go on.
      github.fail({ with: "hang", times: Infinity });
      const race = (requests: Requests, count: number, status: number) => {
        const rate = (url: string, path: string, expected: number) => () =>
          perSecond(url, requests(path, size(count)), expected);
        return takingTurns(
          { rounds: 5, warmUps: 1 },
          {
            probot: rate(probot.url, "/webhook", 200),
            bare: rate(bare.url, "/webhook", status),
            floor: rate(bare.url, "/floor", status),
            ours: rate(ours.url, "/webhook", status),
          },
        );
      };
      const [rates, storing] = [await race(ignored, 5000, 200), await race(stored, 1500, 202)];
      const against = (measured: typeof rates) => {
        const rate = (name: keyof typeof rates) => `${Math.round(measured[name])}/s`;
        return `${rate("ours")}; Probot ${rate("probot")}; a bare Worker ${rate("bare")}, or ${rate("floor")} if it verifies and parses`;
      };
      return [
        {
          measure: "12 kB events verified, parsed and ignored, against Probot",
          value: rates.ours / rates.probot,
          unit: "times",
          target: { least: 1.1 },
          basis: against(rates),
        },
        {
          measure: "Events stored and acknowledged, against a bare Worker that stores a row",
          value: storing.ours / storing.bare,
          unit: "times",
          target: { least: 0.8 },
          basis: `${against(storing)}; over ${THREADS} issues`,
        },
      ];
    } finally {
      probot.stop();
    }
  });

/** Makers of ready HTTP requests, so that the load costs as little as can be while it is timed. */
function events(github: GitHub) {
  const { webhooks } = github;
  const repo = github.repo("acme/widgets");
  const issues = webhooks.quietly(() =>
    times(THREADS, () => repo.openIssue({ title: "Export crashes", body: "" })),
  );
  const padded = (change: () => unknown) => {
    const [{ event, body } = { event: "", body: "" }] = webhooks.hold(change);
    const payload = JSON.parse(body);
    payload.issue.body = words(2000, 1).slice(0, EVENT_BYTES - body.length);
    return (path: string) => {
      const body = JSON.stringify(payload);
      const headers = {
        host: "127.0.0.1",
        "content-length": body.length,
        ...webhooks.headers({ event, body, guid: randomUUID() }),
      };
      const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
      return Buffer.from(`POST ${path} HTTP/1.1\r\n${lines.join("")}\r\n${body}`);
    };
  };
  const cycle =
    (makers: ((path: string) => Buffer)[]): Requests =>
    (path, count) =>
      times(count, (index) => makers[index % makers.length]?.(path) ?? Buffer.alloc(0));
  return {
    ignored: cycle(issues.map((issue) => padded(() => issue.announce("pinned", "maintainer")))),
    stored: cycle(issues.map((issue) => padded(() => issue.comment("Version: 2.4.1")))),
  };
}

async function perSecond(url: string, requests: Buffer[], status: number): Promise<number> {
  const queue = requests.values();
  const send = () =>
    new Promise<void>((resolve, reject) => {
      const socket = connect({ port: Number(new URL(url).port), host: "127.0.0.1", noDelay: true });
      let received = "";
      const next = () => {
        received = "";
        const { value } = queue.next();
        if (value) socket.write(value);
        else socket.end(resolve);
      };
      socket.setEncoding("latin1").setTimeout(30_000, () => socket.destroy(new Error(`${url} fell silent.`)));
      socket.on("connect", next).on("error", reject);
      socket.on("close", () => reject(new Error(`${url} hung up.`)));
      socket.on("data", (text) => {
        received += text;
        if (!isWhole(received)) return;
        if (received.startsWith(`HTTP/1.1 ${status}`)) next();
        else socket.destroy(new Error(`Expected ${status} from ${url}, and got ${received}`));
      });
    });
  return (requests.length * 1000) / (await timed(() => Promise.all(times(CONNECTIONS, send))));
}

function isWhole(response: string): boolean {
  const length = /^content-length: (\d+)\r\n/im.exec(response)?.[1];
  const headEnd = response.indexOf("\r\n\r\n");
  if (headEnd < 0) return false;
  return length ? response.length >= headEnd + 4 + Number(length) : response.endsWith("0\r\n\r\n");
}

/** Probot is only a yardstick, so it lives in the tool cache and not among our packages. */
async function startProbot(github: GitHub): Promise<{ url: string; stop(): void }> {
  const prefix = cachedTool("probot", PROBOT_VERSION);
  const entry = join(prefix, "node_modules/probot/lib/exports.js");
  if (!existsSync(entry)) {
    step(`Installing Probot ${PROBOT_VERSION} into ${prefix}`);
    await run("npm", ["install", "--prefix", prefix, "--no-audit", "--no-fund", `probot@${PROBOT_VERSION}`]);
  }
  const child = fork(join(import.meta.dirname, "probot.ts"), [entry]);
  const { auth, webhooks } = github;
  child.send({
    appId: auth.app.id,
    privateKey: auth.privateKey,
    secret: webhooks.secret,
    baseUrl: github.url,
  });
  const [port] = await once(child, "message", { signal: AbortSignal.timeout(30_000) });
  return { url: `http://127.0.0.1:${port}`, stop: () => child.kill() };
}
