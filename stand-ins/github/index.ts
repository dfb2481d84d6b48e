// A stand-in for GitHub. It keeps state, enforces auth and limits, and sends signed webhooks for every
// change, whether a test makes it through `Repo`, `Issue` and `Pull`, or a client does through the API.

import { createHash } from "node:crypto";
import { type Call, Clock, type Exchange, type Fault, Refusal, type Reply, StandIn } from "../http.ts";
import { Auth } from "./auth.ts";
import { graphqlRoute } from "./graphql.ts";
import { Repo, type RepoOptions } from "./repo.ts";
import { notFound, type Route, route } from "./route.ts";
import { appRoutes } from "./routes/app.ts";
import { checkRoutes } from "./routes/checks.ts";
import { issueRoutes } from "./routes/issues.ts";
import { pullRoutes } from "./routes/pulls.ts";
import { repoRoutes } from "./routes/repos.ts";
import { searchRoutes } from "./routes/search.ts";
import { Webhooks } from "./webhooks.ts";

const API_VERSIONS = ["2022-11-28", "2026-03-10"];

export class GitHub extends StandIn {
  readonly clock = new Clock();
  readonly auth = new Auth(this);
  readonly webhooks = new Webhooks(this);
  /** By lower-case name. A renamed repository is also found under its old names. */
  readonly repos = new Map<string, Repo>();
  readonly #routes = [
    ...appRoutes,
    ...checkRoutes,
    ...repoRoutes,
    ...issueRoutes,
    ...pullRoutes,
    ...searchRoutes,
    graphqlRoute,
  ];
  readonly #userIds = new Map<string, number>();
  /** Real ids no longer fit 32 bits. */
  #lastId = 4_300_000_000;
  #throttle?: { until: number; reply(call: Call): Reply };

  /** The repository `owner/name`, created on first use with the App installed. */
  repo(fullName: string, options?: RepoOptions): Repo {
    return this.repos.get(fullName.toLowerCase()) ?? new Repo(this, fullName, options);
  }

  /** Adds a route of the test's own, such as `GET /things/{id}`. It needs no auth, and wins over ours. */
  route(signature: string, handle: Route["handle"]): void {
    this.#routes.unshift(route(signature, "open", handle));
  }

  /** The calls that changed something. */
  get writes(): Exchange[] {
    return this.calls.filter((call) => isWrite(call) && (call.reply?.status ?? 200) < 300);
  }

  /** A fault for `fail`: from that call on, every call is refused until `seconds` have passed. */
  rateLimit(kind: "primary" | "secondary", seconds = 60): Fault {
    return (first) => {
      const until = this.clock.now() + seconds * 1000;
      const reply = (call: Call) => throttled(kind, call, until, this.clock.now());
      this.#throttle = { until, reply };
      return reply(first);
    };
  }

  nextId(): number {
    return ++this.#lastId;
  }

  userId(login: string): number {
    const id = this.#userIds.get(login.toLowerCase()) ?? 1000 + this.#userIds.size;
    this.#userIds.set(login.toLowerCase(), id);
    return id;
  }

  protected async answer(call: Call): Promise<Reply> {
    // An Enterprise Server has the same API under a prefix.
    call.path = call.path.replace(/^\/api(\/v3|(?=\/graphql$))/, "");
    for (const { method, match, access, handle } of this.#routes) {
      const params = method === call.method && match(call.path);
      if (!params) continue;
      if (access !== "open") this.#checkManners(call);
      if (access !== "open" && this.#throttle && this.clock.now() < this.#throttle.until) {
        return this.#throttle.reply(call);
      }
      const caller = this.auth.identify(call, access);
      const reply = await handle({ ...call, params, caller, access, github: this });
      return method === "GET" ? conditional(call, reply) : reply;
    }
    throw notFound();
  }

  #checkManners({ headers, text, json }: Call): void {
    if (!headers["user-agent"])
      throw new Refusal(403, "Please make sure your request has a User-Agent header");
    const version = headers["x-github-api-version"];
    if (version && !API_VERSIONS.includes(`${version}`)) throw new Refusal(400, "Unsupported API version");
    if (text && json === undefined) throw new Refusal(400, "Problems parsing JSON");
  }
}

export function isWrite({ method, path, json }: Call): boolean {
  if (path.endsWith("/graphql")) return /^\s*mutation\b/.test(json?.query);
  return method !== "GET" && /^\/repos(itories)?\//.test(path);
}

function conditional(call: Call, reply: Reply): Reply {
  if ((reply.status ?? 200) !== 200 || reply.body === undefined) return reply;
  const etag = `W/"${createHash("sha1").update(JSON.stringify(reply.body)).digest("hex")}"`;
  if (call.headers["if-none-match"] === etag) return { status: 304, headers: { etag } };
  return { ...reply, headers: { ...reply.headers, etag } };
}

function throttled(kind: "primary" | "secondary", call: Call, until: number, now: number): Reply {
  if (kind === "secondary") {
    const headers = { "retry-after": `${Math.ceil((until - now) / 1000)}` };
    return new Refusal(403, "You have exceeded a secondary rate limit.", {}, headers).reply;
  }
  const message = "API rate limit exceeded.";
  const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": `${Math.ceil(until / 1000)}` };
  return call.path.endsWith("/graphql")
    ? { headers, body: { errors: [{ type: "RATE_LIMITED", message }] } }
    : new Refusal(403, message, {}, headers).reply;
}
