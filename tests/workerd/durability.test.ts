// An acknowledged event gets exactly one answer, whatever happens to GitHub or to workerd meanwhile.

import assert from "node:assert/strict";
import { test } from "node:test";
import { start, until } from "../harness/index.ts";

const world = await start();
const { github } = world;
const THIN = { title: "It crashes", body: "Please help." };
const COMMENTING = /^POST .*\/comments$/;
const HOUR = 3_600_000;

async function repliesTo(issue) {
  await world.idle();
  return issue.commentsBy(world.bot).length;
}

/** Opens an issue, and waits until the bot's attempt to answer it hangs. */
async function stalled(repo = world.repo) {
  github.fail({ on: COMMENTING, with: "hang" });
  const issue = repo.openIssue(THIN);
  await until(() =>
    github.calls.some(({ path, fault }) => fault === "hang" && path === `${issue.path}/comments`),
  );
  return issue;
}

for (const fault of ["server-error", "reset", "lost-answer"]) {
  test(`a write that meets a ${fault} ends as one comment`, async () => {
    github.fail({ on: COMMENTING, with: fault });
    assert.equal(await repliesTo(world.repo.openIssue(THIN)), 1);
  });
}

for (const kind of ["primary", "secondary"]) {
  test(`a ${kind} rate limit is waited out, not hammered`, async () => {
    const before = github.calls.length;
    github.fail({ on: COMMENTING, with: github.rateLimit(kind, 90) });
    assert.equal(await repliesTo(world.repo.openIssue(THIN)), 1);
    const refused = github.calls
      .slice(before)
      .filter(({ method, reply }) => method === "POST" && reply.status === 403);
    assert.equal(refused.length, 1);
  });
}

test("a write that hangs times out, and is made again", async () => {
  const issue = await stalled();
  await world.advance(60_000);
  assert.equal(await repliesTo(issue), 1);
});

test("a turn that kill -9 cuts short is finished after the restart", async () => {
  const issue = await stalled();
  await world.restart();
  assert.equal(await repliesTo(issue), 1);
});

test("a delivery that failed while the Worker was down is asked for again, once", async () => {
  await world.kill();
  const issue = world.repo.openIssue(THIN);
  await github.webhooks.drained();
  await world.resume();
  assert.equal(await repliesTo(issue), 0);
  for (const _ of [1, 2]) {
    await world.cron();
    assert.equal(await repliesTo(issue), 1);
  }
  assert.equal(github.webhooks.log.filter(({ redelivery }) => redelivery).length, 1);
});

test("an event that keeps failing is parked with its cause, and can be retried", async () => {
  const lift = github.fail({ on: COMMENTING, with: "server-error", times: Infinity });
  const issue = world.repo.openIssue(THIN);
  await world.idle({ patienceMs: HOUR });
  lift();
  const parked = (await world.get(`${issue.path}/events`)).json.events.filter(
    ({ status }) => status === "parked",
  );
  assert.equal(parked.length, 1);
  assert.match(parked[0].cause, /502/);
  assert.equal((await world.post(`${issue.path}/events/${parked[0].id}/retry`)).status, 202);
  assert.equal(await repliesTo(issue), 1);
});

test("a turn in flight follows a repository that is renamed", async () => {
  const issue = await stalled(world.addRepo("acme/old-name"));
  issue.repo.rename("new-name");
  await world.advance(60_000);
  assert.equal(await repliesTo(issue), 1);
});

const ENDINGS = {
  deleted: (issue) => issue.delete(),
  locked: (issue) => issue.lock(),
  archived: (issue) => issue.repo.archive(),
  transferred: (issue) => issue.transfer(world.repo),
};
for (const [name, end] of Object.entries(ENDINGS)) {
  test(`a turn in flight ends cleanly when its issue is ${name}`, async () => {
    const issue = await stalled(world.addRepo(`acme/${name}`));
    const logged = world.logs.length;
    end(issue);
    await world.advance(60_000);
    await world.idle({ patienceMs: HOUR });
    assert.deepEqual(issue.comments, []);
    assert.ok((issue.movedTo?.comments.length ?? 0) <= 1);
    assert.deepEqual(
      world.logs.slice(logged).filter((line) => line.includes('"parked":true')),
      [],
    );
  });
}

test("nothing of an issue is kept once it, or the installation, is deleted", async (t) => {
  const world = await start(t);
  const [first, second] = ["Aardvark", "Zebra"].map((word) =>
    world.repo.openIssue({ title: `${word} crashes` }),
  );
  await world.idle();
  assert.match(await world.storedText(), /Aardvark/);
  first.delete();
  await world.idle();
  const kept = await world.storedText();
  assert.doesNotMatch(kept, /Aardvark/);
  assert.match(kept, /Zebra/);
  second.repo.uninstall();
  await world.idle();
  assert.doesNotMatch(await world.storedText(), /Zebra/);
});
