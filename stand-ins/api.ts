// A client for Concierge's own routes, and the settings that point a Worker at the GitHub stand-in.

import type { GitHub } from "./github/index.ts";

export interface Answer {
  status: number;
  headers: Headers;
  text: string;
  // biome-ignore lint/suspicious/noExplicitAny: whatever JSON the route gave
  json: any;
}

export interface RequestOptions {
  /** Text and bytes are sent as they are; anything else as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
  /** The bearer token, if not the API token; null sends none. */
  token?: string | null;
}

/** The login that the bot has with a personal token. */
export const TOKEN_OWNER = "concierge-bot";

export class Api {
  url = "";
  readonly token: string;

  constructor(token: string) {
    this.token = token;
  }

  get(path: string, options?: RequestOptions): Promise<Answer> {
    return this.request("GET", path, options);
  }

  post(path: string, body?: unknown, options?: RequestOptions): Promise<Answer> {
    return this.request("POST", path, { ...options, body });
  }

  async request(method: string, path: string, options: RequestOptions = {}): Promise<Answer> {
    const { body, token = this.token } = options;
    const isRaw = body === undefined || typeof body === "string" || body instanceof Uint8Array;
    const response = await fetch(`${this.url}${path}`, {
      method,
      redirect: "manual",
      body: isRaw ? body : JSON.stringify(body),
      headers: {
        ...(token !== null && { authorization: `Bearer ${token}` }),
        ...(!isRaw && { "content-type": "application/json" }),
        ...options.headers,
      },
    });
    const { status, headers } = response;
    const text = await response.text();
    const isJson = text && /^application\/([\w.]+\+)?json/.test(headers.get("content-type") ?? "");
    return { status, headers, text, json: isJson ? JSON.parse(text) : undefined };
  }

  /** The settings of a Worker that takes this client's token and talks to `github`, unpaced. */
  settings(github: GitHub, auth: "app" | "token"): Record<string, string> {
    const credentials: Record<string, string> =
      auth === "app"
        ? { GITHUB_APP_ID: `${github.auth.app.id}`, GITHUB_APP_PRIVATE_KEY: github.auth.privateKey }
        : { GITHUB_TOKEN: github.auth.tokenFor(TOKEN_OWNER) };
    return {
      API_TOKEN: this.token,
      GITHUB_WEBHOOK_SECRET: github.webhooks.secret,
      GITHUB_API_URL: github.url,
      GITHUB_WRITE_INTERVAL_MS: "0",
      ...credentials,
    };
  }
}

/** Waits for `condition` to give something truthy, and returns that. */
export async function until<Value>(
  condition: () => Value | Promise<Value>,
  what: string = `${condition}`,
  timeoutMs = 60_000,
): Promise<NonNullable<Value>> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const value = await condition();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Waited ${timeoutMs / 1000} s in vain for ${what}`);
    await new Promise((done) => setTimeout(done, 10));
  }
}
