// The user's GitHub: its address, their token, and the few reads that a command makes by itself.

import { setTimeout as sleep } from "node:timers/promises";
import { apiUrlOf, graphqlUrlOf, webHostOf } from "../hosts.ts";
import { CommandError, outputOf } from "../system.js";
import { variable, variables } from "./input.ts";
import type { Settings } from "./worker.ts";

export const NO_TOKEN = "There is no GitHub token. Set GITHUB_TOKEN or GH_TOKEN, or run `gh auth login`.";
export const REPO_NAME = /^[\w-][\w.-]*\/(?!\.\.?$)[\w.-]+$/;

const TRIES = 4;
const TIMEOUT_MS = 30_000;
/** A secondary rate limit passes in a minute. The hourly one is not waited for. */
const LONGEST_WAIT_MS = 120_000;

export class GitHubAccess {
  readonly apiUrl: string;
  /** Of its web pages, such as `github.com`. */
  readonly host: string;
  readonly token?: string;

  constructor() {
    this.apiUrl = (variable("GITHUB_API_URL") ?? apiOfHost(variable("GH_HOST"))).replace(/\/+$/, "");
    const url = URL.parse(this.apiUrl);
    if (!url?.protocol.startsWith("http")) {
      throw new CommandError("GITHUB_API_URL must be an address such as https://HOST/api/v3.");
    }
    this.host = webHostOf(url);
    this.token =
      variable("GITHUB_TOKEN") ??
      variable("GH_TOKEN") ??
      outputOf("gh", ["auth", "token", "--hostname", this.host]);
  }

  /** For a command that cannot do without a token. */
  static signedIn(): GitHubAccess {
    const access = new GitHubAccess();
    if (!access.token) throw new CommandError(NO_TOKEN);
    return access;
  }

  /** The settings of a Worker that acts as the user. */
  async settings(): Promise<Settings> {
    return {
      ...variables(/^(DRY_RUN|GITHUB_WRITE_INTERVAL_MS|SUPPORTBOT_\w+)$/),
      SUPPORTBOT_USERNAME: variable("SUPPORTBOT_USERNAME") ?? (await this.#appLogin()),
      GITHUB_API_URL: this.apiUrl,
      GITHUB_TOKEN: this.token,
    };
  }

  /** Whose an App's or a workflow's token is. The Worker asks `GET /user`, which refuses those. */
  async #appLogin(): Promise<string | undefined> {
    if (!this.token?.startsWith("ghs_")) return undefined;
    const data = await this.query<{ viewer: { login: string } }>("{ viewer { login } }");
    return data?.viewer.login.replace(/(\[bot\])?$/, "[bot]");
  }

  /** An address that was pasted does not get to choose where the token goes. */
  checkHost(host: string): void {
    const web = URL.parse(`https://${host}`);
    if (variable("GITHUB_API_URL") || (web && webHostOf(web) === this.host)) return;
    throw new CommandError(`For ${host}, set GITHUB_API_URL to its API, ${apiOfHost(host)}.`);
  }

  /** The data of a GraphQL query: as much as GitHub gives beside any errors. */
  async query<Data>(query: string): Promise<Data | undefined> {
    const body = JSON.stringify({ query });
    const response = await this.#send(graphqlUrlOf(this.apiUrl), { method: "POST", body });
    return response.ok ? (((await response.json()) as { data?: Data }).data ?? undefined) : undefined;
  }

  /** Nothing if GitHub has no such thing, or hides it from this token. */
  async find<Shape>(path: string): Promise<Shape | undefined> {
    const response = await this.get(path);
    return response.ok ? ((await response.json()) as Shape) : undefined;
  }

  get(path: string, accept?: string): Promise<Response> {
    return this.#send(`${this.apiUrl}${path}`, {}, accept);
  }

  /** A success, or an answer that says that there is nothing. A failure that may pass is tried again. */
  async #send(url: string, request: RequestInit, accept = "application/vnd.github+json"): Promise<Response> {
    const headers = {
      accept,
      authorization: `Bearer ${this.token}`,
      "user-agent": "concierge",
      "x-github-api-version": "2022-11-28",
    };
    for (let tries = 1; ; tries++) {
      const outcome = await fetch(url, { ...request, headers, signal: AbortSignal.timeout(TIMEOUT_MS) })
        // Read here, so that an answer that is cut off is tried again too.
        .then(async (response) => (await response.clone().arrayBuffer()) && response)
        .catch((error: Error) => error);
      if (outcome instanceof Response && (outcome.ok || [404, 409, 410].includes(outcome.status)))
        return outcome;
      const { cause, waitMs } = await setback(outcome, tries);
      if (waitMs === undefined || waitMs > LONGEST_WAIT_MS || tries === TRIES) {
        throw new CommandError(`${this.host} ${cause}`);
      }
      await sleep(waitMs);
    }
  }
}

function apiOfHost(host = "github.com"): string {
  const web = URL.parse(`https://${host}`);
  if (!web) throw new CommandError(`"${host}" is no host's name.`);
  return apiUrlOf(web);
}

/** What went wrong, and how long to wait if trying again can help. */
async function setback(
  outcome: Response | Error,
  tries: number,
): Promise<{ cause: string; waitMs?: number }> {
  const backOff = 250 * 2 ** tries;
  if (outcome instanceof Error) {
    return { cause: `gave no answer: ${((outcome.cause ?? outcome) as Error).message}.`, waitMs: backOff };
  }
  const { status, headers } = outcome;
  if (status >= 500) return { cause: `answered ${status}.`, waitMs: backOff };
  if (headers.has("retry-after")) {
    return {
      cause: "asks us to slow down. Try again later.",
      waitMs: Number(headers.get("retry-after")) * 1000,
    };
  }
  if (headers.get("x-ratelimit-remaining") === "0") {
    const reset = new Date(Number(headers.get("x-ratelimit-reset")) * 1000);
    const cause = `says that this token's rate limit is spent until ${reset.toISOString()}.`;
    return { cause, waitMs: Math.max(0, reset.getTime() - Date.now()) };
  }
  const { message = "" } = (await outcome.json().catch(() => ({}))) as { message?: string };
  return { cause: `${status === 401 ? "refused the token" : "answered"} (${status}): ${message}` };
}
