// Each provider, against a stand-in with its quirks. This shows that our requests and their answers fit.

import assert from "node:assert/strict";
import { test } from "node:test";
import { approval } from "../../stand-ins/model.ts";
import { PROVIDERS, type Provider } from "../../stand-ins/providers.ts";
import { Misfire, start } from "../harness/index.ts";

const THIN = { title: "Export crashes", body: "The app crashes when I export." };
const QUESTION = "Does it also crash when you export an empty project?";

const answer = { category: "runtime_error", questions: [{ field: "", text: QUESTION }] };
const script = (asked) => (asked.name === "triage" ? answer : approval(asked));

const world = await start(undefined, { model: script });
const checkOfModel = async () =>
  (await world.get("/doctor")).json.checks.find(({ name }) => name === "model");

for (const [name, provider] of Object.entries<Provider>(PROVIDERS)) {
  test(`${name} answers, and the doctor gives the cause when it does not`, async () => {
    world.model.provider = provider;
    await world.restart({ settings: world.model.settings });
    assert.equal((await checkOfModel()).status, "ok");
    const { json } = await world.post("/triage", THIN);
    assert.ok(json.comment.includes(QUESTION), JSON.stringify(json.run.agents));
    const { usage } = json.run.agents.find(({ by }) => by === "model");
    assert.ok(usage.output_tokens > (provider.thinkingTokens ?? 0));

    for (const [reply, cause] of [
      [provider.error(404, "No such model."), /404: No such model/],
      [provider.error(503, "Overloaded."), /unavailable.*503: Overloaded/],
      ...(provider.outOfCredit ? [[provider.outOfCredit, /out of credit/]] : []),
    ]) {
      const lift = world.model.fail({ with: reply, times: Infinity });
      const check = await checkOfModel();
      lift();
      assert.equal(check.status, "error");
      assert.match(check.detail, cause);
    }
  });
}

test("the doctor fails a model that cannot answer what triage asks", async () => {
  for (const [misfire, fix] of [
    [Misfire.prose('{"ready": true}'), /structured outputs/],
    [Misfire.cutOff(""), /thinks less/],
  ]) {
    world.model.script = () => misfire;
    assert.match((await checkOfModel()).fix, fix);
  }
});
