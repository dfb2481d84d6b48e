// Who may call the compiled Worker, and how it proves itself to GitHub.

import assert from "node:assert/strict";
import { createPrivateKey } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { start } from "../harness/index.ts";

const world = await start();
const { auth } = world.github;
const THIN = { title: "It crashes", body: "Please help." };
const HOUR = 3_600_000;

async function isAnswered(world) {
  const issue = world.repo.openIssue(THIN);
  await world.idle();
  return issue.commentsBy(world.bot).length === 1;
}

test("health is open, and gives the package's version", async () => {
  const { version } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8"));
  const { status, json } = await world.get("/health", { token: null });
  assert.deepEqual([status, json.version], [200, version]);
});

test("every other route needs the token, before it does anything", async () => {
  const [issue, pull] = [`${world.repo.path}/issues/1`, `${world.repo.path}/pulls/2`];
  const routes = [
    ...["/triage", "/prompt", "/responses/validate", "/mcp", `${pull}/responses`].map((path) => [
      "POST",
      path,
    ]),
    ...["/doctor", `${issue}/runs`, `${issue}/similar`, `${issue}/events`].map((path) => ["GET", path]),
    ...["prompt", "responses", "jobs/1"].map((path) => ["GET", `${pull}/${path}`]),
  ];
  const calls = world.github.calls.length;
  for (const [method, path] of routes) {
    for (const token of [null, "", "wrong", world.token.slice(0, -1), `${world.token}x`]) {
      const { status, headers } = await world.request(method, path, { token });
      assert.equal(status, 401, `${method} ${path} with ${token}`);
      assert.equal(headers.get("www-authenticate"), "Bearer");
    }
  }
  assert.equal(world.github.calls.length, calls);
});

test("an unknown route gets 404, and a wrong method 405", async () => {
  assert.equal((await world.get("/nowhere")).status, 404);
  const { status, headers } = await world.get("/webhook");
  assert.deepEqual([status, headers.get("allow")], [405, "POST"]);
});

test("a caller's own token opens a pull request as far as their rights go, and is not kept", async () => {
  const repo = world.addRepo("acme/secret", { private: true, roles: { reader: "read", writer: "write" } });
  const pull = repo.openPull({ title: "A change" });
  const tokens = {
    stranger: auth.tokenFor("stranger"),
    reader: auth.tokenFor("reader"),
    writer: auth.tokenFor("writer"),
    workflow: auth.oidcToken(repo, { aud: world.url }),
    "another repository's workflow": auth.oidcToken(world.repo, { aud: world.url }),
    "another audience": auth.oidcToken(repo),
    "a forged workflow": `${auth.oidcToken(repo, { aud: world.url }).slice(0, -8)}AAAAAAAA`,
  };
  const statuses = {};
  for (const [name, token] of Object.entries(tokens)) {
    const read = await world.get(`${pull.path}/prompt`, { token });
    const write = await world.post(`${pull.path}/responses`, {}, { token });
    const operate = await world.get(`${repo.path}/issues/1/events`, { token });
    statuses[name] = [read.status, write.status, operate.status];
  }
  // 422 is the empty file's own fault: the caller was let in.
  assert.deepEqual(statuses, {
    stranger: [403, 403, 401],
    reader: [200, 403, 401],
    writer: [200, 422, 401],
    workflow: [200, 422, 401],
    "another repository's workflow": [403, 403, 401],
    "another audience": [401, 401, 401],
    "a forged workflow": [401, 401, 401],
  });
  await world.idle();
  const kept = world.logs.join("\n") + (await world.storedText());
  for (const [name, token] of Object.entries(tokens)) assert.ok(!kept.includes(token), name);
});

test("an installation token is reused, and replaced when it expires or is revoked", async (t) => {
  const world = await start(t);
  const minted = () => world.github.calls.filter(({ path }) => path.endsWith("/access_tokens")).length;
  assert.ok(await isAnswered(world));
  const first = minted();
  assert.ok(await isAnswered(world));
  assert.equal(minted(), first);

  await world.advance(HOUR);
  assert.ok(await isAnswered(world));
  assert.deepEqual(
    world.github.calls.filter(({ reply }) => reply.status === 401),
    [],
  );
  world.github.auth.expireInstallationTokens();
  assert.ok(await isAnswered(world));
});

test("the App's key works in each form that it arrives in", async (t) => {
  const world = await start(t);
  const pem = world.github.auth.privateKey;
  const forms = {
    CRLF: pem.replaceAll("\n", "\r\n"),
    "escaped newlines": pem.replaceAll("\n", "\\n"),
    "one line": pem.replaceAll("\n", " "),
    "PKCS#8": createPrivateKey(pem).export({ type: "pkcs8", format: "pem" }),
  };
  for (const [name, GITHUB_APP_PRIVATE_KEY] of Object.entries(forms)) {
    await world.restart({ wipe: true, settings: { GITHUB_APP_PRIVATE_KEY } });
    assert.ok(await isAnswered(world), name);
  }
  await world.restart({ wipe: true, settings: { GITHUB_APP_PRIVATE_KEY: pem.slice(0, 400) } });
  assert.match((await world.get(`${world.repo.path}/issues/1/runs`)).json.detail, /GITHUB_APP_PRIVATE_KEY/);
});

test("a missing secret closes its route, and is named", async (t) => {
  const unset = { GITHUB_WEBHOOK_SECRET: " ", API_TOKEN: undefined, GITHUB_TOKEN: undefined };
  const world = await start(t, { auth: "token", settings: unset });
  world.github.webhooks.secret = "";
  const { status, answer } = await world.deliver("ping", {});
  assert.equal(status, 503);
  assert.match(answer, /GITHUB_WEBHOOK_SECRET/);
  for (const token of [null, "", "undefined"]) {
    const { status, json } = await world.post("/triage", THIN, { token });
    assert.equal(status, 503);
    assert.match(json.detail, /API_TOKEN/);
  }

  await world.restart({ settings: { API_TOKEN: world.token } });
  assert.equal((await world.post("/triage", THIN)).status, 200);
  assert.match((await world.get(`${world.repo.path}/pulls/1/prompt`)).json.detail, /GITHUB_TOKEN/);
});
