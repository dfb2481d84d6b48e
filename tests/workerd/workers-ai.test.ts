// The binding to Workers AI: workerd's own, in front of a stand-in.

import assert from "node:assert/strict";
import { test } from "node:test";
import { workersAiError } from "../../stand-ins/workers-ai.ts";
import { start, until } from "../harness/index.ts";

const THIN = { title: "Export crashes", body: "The app crashes when I export." };

const checksOf = async (world) => {
  const { checks } = (await world.get("/doctor")).json;
  return Object.fromEntries(checks.map(({ name, status, detail }) => [name, `${status}: ${detail}`]));
};

test("with no key, the binding reads and embeds; when it hangs or is spent, the rules answer", async (t) => {
  const world = await start(t, { workersAi: true, model: () => ({}) });
  const checks = await checksOf(world);
  assert.match(checks.model, /^ok: @cf\/google\/gemma/);
  assert.match(checks.embeddings, /^ok: @cf\/qwen.* 2 dimensions/);
  world.repo.openIssue({ ...THIN, title: "The zebra export crashes" });
  await world.idle();
  assert.ok(world.model.questions.some(({ text }) => text.includes("zebra")));
  assert.ok(world.model.embedded.some((text) => text.includes("zebra")));
  assert.equal((await world.probe()).timers, 0);

  const lift = world.model.fail({ on: ({ json }) => json.inputs.messages, with: "hang", times: Infinity });
  const waiting = world.repo.openIssue({ ...THIN, author: "second" });
  await until(() => world.model.calls.some(({ fault }) => fault === "hang"));
  await world.advance(30_000);
  await world.idle();
  assert.equal(waiting.commentsBy(world.bot).length, 1);
  lift();

  world.model.fail({
    with: workersAiError(429, 4006, "The daily free allocation is used up"),
    times: Infinity,
  });
  assert.match((await checksOf(world)).model, /^error: .*over its limit \(The daily free allocation/);
});

test("the binding alone turns nothing on, and the setting alone is named by the doctor", async (t) => {
  const [upgraded, unbound] = await Promise.all([
    start(t, { workersAi: true }),
    start(t, { settings: { WORKERS_AI: "true" } }),
  ]);
  upgraded.repo.openIssue(THIN);
  await upgraded.idle();
  assert.deepEqual(upgraded.model.calls, []);
  assert.match((await checksOf(unbound)).model, /^error: .*lacks the binding AI/);
});
