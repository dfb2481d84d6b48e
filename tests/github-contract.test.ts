// Plays against the stand-in the contract that the native tests play against their in-memory GitHub.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Api } from "../stand-ins/api.ts";
import { GitHub } from "../stand-ins/github/index.ts";
import type { Repo, Role } from "../stand-ins/github/repo.ts";
import { found } from "../stand-ins/github/route.ts";

/** What a person does. */
interface Act {
  do: "open" | "comment" | "close" | "lock" | "delete" | "archive" | "wait";
  issue?: number;
  by?: string;
  title?: string;
  body?: string;
  times?: number;
}

/** What the bot asks, and the parts of the answer that matter. `times` repeats the body that is sent. */
interface Exchange {
  request: string;
  send?: { body?: string };
  times?: number;
  expect: unknown;
}

interface Contract {
  repository: { files: Record<string, string>; labels: string[]; writers: string[]; triagers: string[] };
  cases: Record<string, (Act | Exchange)[]>;
}

/** What a request names in braces: the last `comment`, the `next` page, and the `time`. */
type Kept = Record<string, string>;

const { repository, cases }: Contract = JSON.parse(
  readFileSync(new URL("fixtures/github-contract.json", import.meta.url), "utf8"),
);

for (const [name, steps] of Object.entries(cases)) {
  test(`the stand-in keeps the contract: ${name}`, async (t) => {
    const github = await new GitHub().listen();
    t.after(() => github.close());
    const roles: Record<string, Role> = {};
    for (const login of repository.writers) roles[login] = "write";
    for (const login of repository.triagers) roles[login] = "triage";
    const repo = github.repo("acme/widgets", { ...repository, roles });
    const api = Object.assign(new Api(github.auth.installationToken("acme")), { url: github.url });
    const kept: Kept = {};
    for (const step of steps) {
      if ("do" in step) act(repo, step, kept);
      else await exchange(api, repo, step, kept);
    }
  });
}

function act(
  repo: Repo,
  { issue = 1, by, title = "", body = "", times = 1, ...step }: Act,
  kept: Kept,
): void {
  if (step.do === "wait") {
    repo.github.clock.skew += 60_000;
    kept.time = repo.github.clock.timestamp();
  } else if (step.do === "open") {
    repo.openIssue({ title, body, author: by });
  } else if (step.do === "archive") {
    repo.archive();
  } else if (step.do === "comment") {
    for (let count = 0; count < times; count++) {
      kept.comment = `${found(repo.issues.get(issue)).comment(body, by).id}`;
    }
  } else {
    found(repo.issues.get(issue))[step.do](by);
  }
}

async function exchange(api: Api, repo: Repo, step: Exchange, kept: Kept): Promise<void> {
  const [method = "", path = ""] = step.request.replace(/\{(\w+)\}/, (_, name) => `${kept[name]}`).split(" ");
  const body = step.times ? { body: step.send?.body?.repeat(step.times) } : step.send;
  const { status, headers, json } = await api.request(method, repo.path + path, { body });
  const next = headers.get("link")?.match(/<([^>]+)>; rel="next"/)?.[1];
  const answer = { status, length: json?.length, has_next: next !== undefined, body: json };
  assert.deepEqual(namedParts(answer, step.expect), step.expect, step.request);
  kept.next = next?.replace(repo.github.url + repo.path, "") ?? "";
}

/** `actual`, without the fields that `expected` does not name. */
function namedParts(actual: unknown, expected: unknown): unknown {
  if (!isObject(actual) || !isObject(expected)) return actual;
  if (Array.isArray(actual)) return actual.map((item, index) => namedParts(item, expected[index]));
  return Object.fromEntries(
    Object.entries(expected).map(([name, it]) => [name, namedParts(actual[name], it)]),
  );
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
