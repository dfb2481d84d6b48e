// What both stand-ins share: a loopback server that records each exchange and fails on demand.

import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

/** The time of day, which a test can move forward. */
export class Clock {
  skew = 0;

  now(): number {
    return Date.now() + this.skew;
  }

  /** As GitHub writes it: whole seconds, so that times often tie. */
  timestamp(offset = 0): string {
    return new Date(this.now() + offset).toISOString().replace(/\.\d+Z$/, "Z");
  }
}

export interface Call {
  method: string;
  path: string;
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  text: string;
  // biome-ignore lint/suspicious/noExplicitAny: whatever JSON the client sent
  json: any;
}

/** A string body is sent as it is; any other as JSON. */
export interface Reply {
  status?: number;
  headers?: Record<string, string>;
  body?: unknown;
}

export interface Exchange extends Call {
  /** Missing while the call is in progress, and for good if it was left to hang or was cut off. */
  reply?: Reply;
  fault?: Fault;
}

/** Thrown by a handler to answer early. */
export class Refusal extends Error {
  readonly reply: Reply;

  constructor(status: number, message: string, details: object = {}, headers: Record<string, string> = {}) {
    super(message);
    const body = { message, documentation_url: "https://docs.github.com/rest", ...details };
    this.reply = { status, headers, body };
  }
}

/** `lost-answer` carries the call out, then reports 502. A function's reply replaces the real one. */
export type Fault = "server-error" | "hang" | "reset" | "lost-answer" | Reply | ((call: Call) => Reply);

export interface FaultRule {
  /** Tested against `METHOD /path`. Without it, every call matches. */
  on?: RegExp | ((call: Call) => boolean);
  with: Fault;
  /** How many matching calls go through first. */
  after?: number;
  /** 1 unless given; `Infinity` lasts until the rule is lifted. */
  times?: number;
}

const BAD_GATEWAY: Reply = { status: 502, body: "<html><body>Bad Gateway</body></html>" };

export abstract class StandIn {
  url = "";
  /** Every call so far, oldest first. Long runs switch `recording` off. */
  readonly calls: Exchange[] = [];
  recording = true;
  readonly totals = { calls: 0, faults: 0 };
  /** Exceptions in the stand-in itself, or in a test's handler. */
  readonly crashes: unknown[] = [];
  readonly #rules = new Set<FaultRule & { after: number; times: number }>();
  readonly #server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    this.#serve(request, response).catch(() => response.destroy());
  });

  protected abstract answer(call: Call): Reply | Promise<Reply>;

  async listen(): Promise<this> {
    await new Promise<void>((done) => this.#server.listen(0, "127.0.0.1", done));
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    return this;
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  /** Makes matching calls fail. Returns a function that lifts the rule. */
  fail(rule: FaultRule): () => void {
    const armed = { after: 0, times: 1, ...rule };
    this.#rules.add(armed);
    return () => this.#rules.delete(armed);
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const exchange = await this.#read(request);
    if (this.recording) this.calls.push(exchange);
    const fault = this.#faultFor(exchange);
    exchange.fault = fault;
    this.totals.calls += 1;
    this.totals.faults += fault ? 1 : 0;
    if (fault === "hang") return;
    if (fault === "reset") return void response.destroy();

    if (fault === undefined || fault === "lost-answer") exchange.reply = await this.#answerOrRefuse(exchange);
    if (fault === "server-error" || fault === "lost-answer") exchange.reply = BAD_GATEWAY;
    else if (fault) exchange.reply = typeof fault === "function" ? fault(exchange) : fault;

    const { status = 200, headers, body = "" } = exchange.reply ?? {};
    const isText = typeof body === "string";
    const type = isText ? "text/plain; charset=utf-8" : "application/json; charset=utf-8";
    response.writeHead(status, { "content-type": type, ...headers });
    response.end(isText ? body : JSON.stringify(body));
  }

  async #read(request: IncomingMessage): Promise<Exchange> {
    const { pathname: path, searchParams: query } = new URL(`${this.url}${request.url}`);
    const body = await text(request);
    const { method = "GET", headers } = request;
    return { method, path, query, headers, text: body, json: parseJson(body) };
  }

  async #answerOrRefuse(call: Call): Promise<Reply> {
    try {
      return await this.answer(call);
    } catch (error) {
      if (error instanceof Refusal) return error.reply;
      this.crashes.push(error);
      return { status: 500, body: { message: `The stand-in crashed: ${error}` } };
    }
  }

  #faultFor(call: Call): Fault | undefined {
    for (const rule of this.#rules) {
      const { on = () => true } = rule;
      if (!(on instanceof RegExp ? on.test(`${call.method} ${call.path}`) : on(call))) continue;
      if (rule.after-- > 0) continue;
      if (--rule.times <= 0) this.#rules.delete(rule);
      return rule.with;
    }
    return undefined;
  }
}

function parseJson(body: string): unknown {
  try {
    return body ? JSON.parse(body) : undefined;
  } catch {
    return undefined;
  }
}

/** Compiles a path such as `/issues/{number}` or `/contents/{path*}`, where `*` spans slashes. */
export function pathMatcher(template: string): (path: string) => Record<string, string> | undefined {
  const source = template
    .replaceAll(".", "\\.")
    .replace(
      /\{([\w-]+)(\*?)\}/g,
      (_, name, rest) => `(?<${name.replaceAll("-", "_")}>${rest ? ".*" : "[^/]+"})`,
    );
  const pattern = new RegExp(`^${source}$`);
  return (path) => {
    const match = pattern.exec(path);
    const parameters = Object.entries(match?.groups ?? {});
    return match ? Object.fromEntries(parameters.map(([k, v]) => [k, decodeURIComponent(v)])) : undefined;
  };
}
