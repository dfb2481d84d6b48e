// The door of the compiled Worker: what `POST /webhook` takes, turns away and ignores.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { createRequire } from "node:module";
import { test } from "node:test";
import { start } from "../harness/index.ts";

const world = await start();
const { webhooks } = world.github;
const THIN = { title: "It crashes", body: "Please help." };

function post(body, headers = {}, signed = body) {
  const usual = webhooks.headers({ event: "issues", guid: randomUUID(), body: signed });
  return world.post("/webhook", body, { token: null, headers: { ...usual, ...headers } });
}

/** An issue whose `opened` event has not been sent yet. */
function unannounced(options = THIN) {
  const [delivery] = webhooks.hold(() => world.repo.openIssue(options));
  return { delivery, issue: world.repo.issues.get(world.repo.issues.size) };
}

test("a delivery is acknowledged, and answered once however often it comes", async () => {
  const { delivery, issue } = unannounced();
  const attempts = await Promise.all([webhooks.send(delivery), webhooks.send(delivery)]);
  assert.deepEqual(
    attempts.map(({ status }) => status),
    [202, 202],
  );
  await world.idle();
  await webhooks.send(delivery);
  await world.idle();
  assert.equal(issue.commentsBy(world.bot).length, 1);
});

test("a missing, malformed or wrong signature gets 401, and nothing happens", async () => {
  const { delivery, issue } = unannounced();
  const good = webhooks.headers(delivery)["x-hub-signature-256"];
  const wrong = ["", "sha256=", good.slice(7), good.slice(0, -2), `${good}00`, `sha256=${"é".repeat(64)}`];
  const answers = await Promise.all([
    ...wrong.map((signature) => post(delivery.body, { "x-hub-signature-256": signature })),
    post(`${delivery.body}\n`, {}, delivery.body),
  ]);
  for (const { status, headers, json } of answers) {
    assert.equal(status, 401);
    assert.equal(headers.get("content-type"), "application/problem+json");
    assert.match(json.detail, /GITHUB_WEBHOOK_SECRET/);
  }
  await world.idle();
  assert.deepEqual(issue.comments, []);
});

test("a form-encoded delivery is read like a JSON one", async () => {
  const { delivery, issue } = unannounced({ title: "Crash with 100% + ünïcödé & more", body: "a=b&c" });
  const form = `${new URLSearchParams({ payload: delivery.body })}`;
  assert.equal((await post(form, { "content-type": "application/x-www-form-urlencoded" })).status, 202);
  await world.idle();
  assert.equal(issue.commentsBy(world.bot).length, 1);
});

test("a ping, an unknown event and an unknown action get 200 with the reason", async () => {
  const payload = JSON.parse(unannounced().delivery.body);
  const ignored = [
    ["ping", { zen: "Keep it simple.", hook_id: 1 }],
    ["not_invented_yet", payload],
    ["issues", { ...payload, action: "not_invented_yet" }],
  ];
  for (const [event, body] of ignored) {
    const { status, answer } = await world.deliver(event, body);
    assert.equal(status, 200, event);
    assert.match(JSON.parse(answer).reason, /\w+ \w+/);
  }
});

test("a signed body that is no event gets 400", async () => {
  for (const body of ["", "[]", "{", '{"issue":7}', "payload=%7B", `{"a":${"[".repeat(100_000)}`]) {
    assert.equal((await post(body)).status, 400, body.slice(0, 20));
  }
});

test("a body over 25 MB gets 413, also when its length is not declared", async () => {
  const body = "x".repeat((25 << 20) + 1);
  assert.equal((await post(body)).status, 413);
  const stream = { method: "POST", body: new Blob([body]).stream(), duplex: "half" };
  assert.equal((await fetch(`${world.url}/webhook`, stream)).status, 413);
});

test("every example of `issues` and `issue_comment` that GitHub publishes is handled", async (t) => {
  const world = await start(t, { auth: "token" });
  const examples = createRequire(import.meta.url)("@octokit/webhooks-examples")
    .filter(({ name }) => ["issues", "issue_comment"].includes(name))
    .flatMap(({ name, examples }) => examples.map((payload) => ({ name, payload })));
  assert.ok(examples.length > 30);

  for (const [index, { name, payload }] of examples.entries()) {
    // The examples share one issue. Each gets its own here, so that none is skipped as old news.
    const repo = world.addRepo(`examples/number-${index}`);
    const { title, body, user } = payload.issue;
    const issue = world.github.webhooks.quietly(() => repo.openIssue({ title, body, author: user.login }));
    const { status, answer } = await world.deliver(name, {
      ...payload,
      issue: { ...payload.issue, number: issue.number },
      repository: { ...payload.repository, id: repo.id, name: repo.name, full_name: repo.fullName },
    });
    assert.ok([200, 202].includes(status), `${name}.${payload.action} gave ${status}: ${answer}`);
    await world.idle();
    const isNew = payload.action === "opened" && !payload.changes?.old_issue;
    if (!isNew) continue;
    const { runs } = (await world.get(`/repos/${repo.fullName}/issues/${issue.number}/runs`)).json;
    assert.deepEqual(
      runs.map((run) => [run.trigger, run.participant]),
      [["opened", user.login]],
      `example ${index}`,
    );
  }
  assert.deepEqual(
    world.logs.filter((line) => /job_failed|request_failed/.test(line)),
    [],
  );
});

test("GitHub's published signature passes, under its secret alone", async (t) => {
  const other = await start(t, { settings: { GITHUB_WEBHOOK_SECRET: "It's a Secret to Everybody" } });
  const headers = {
    "x-github-event": "ping",
    "x-hub-signature-256": "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17",
  };
  const status = async (to, body) => (await to.post("/webhook", body, { token: null, headers })).status;
  assert.equal(await status(other, "Hello, World!"), 200);
  assert.equal(await status(other, "Hello, World?"), 401);
  assert.equal(await status(world, "Hello, World!"), 401);
});

test("a push that names six million paths is read within an isolate's memory", async (t) => {
  const other = await start(t);
  const commits = Array(2000).fill({ added: Array(3000).fill("a") });
  assert.equal((await other.deliver("push", { commits })).status, 200);
  assert.ok((await other.probe()).wasmBytes < 80 * 2 ** 20);
});

test("half a surrogate pair in an issue or a bystander's comment blocks nobody", async (t) => {
  const world = await start(t);
  const issue = world.repo.openIssue({ title: "Export crashes \ud83d", body: "It crashes. \ude00" });
  await world.idle();
  issue.comment("Me too \ud83d", "bystander");
  issue.comment("Version 2.4.1, on Windows 11. Steps: open a sheet, then export it as CSV.");
  await world.idle();
  assert.equal(issue.commentsBy(world.bot).length, 2);
});
