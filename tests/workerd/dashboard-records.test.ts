// What the dashboard counts and lists, and when it forgets.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fixedAll, inlineFinding, times } from "../../scripts/samples.ts";
import { approval } from "../../stand-ins/model.ts";
import { start } from "../harness/index.ts";

const DAY = 86_400_000;
const THIN = { title: "Nightly import crashes", body: "The import crashes every night." };
const ANSWER = "Steps to reproduce: run `import --all` twice\nVersion: 2.4.1\n```\nKeyError: rows\n```";

async function html(world, path) {
  const { status, text } = await world.get(`/dashboard${path}`);
  assert.equal(status, 200, text);
  return text;
}

const words = async (world, path) => (await html(world, path)).replace(/(<[^>]*>|\s)+/g, " ");
const listed = async (world, query = "") =>
  [...(await html(world, `/conversations${query}`)).matchAll(/conversations\/acme\/(\w+\/\d+)/g)].map(
    ([, it]) => it,
  );

async function respondIn(world, repo) {
  const pull = repo.openPull({ title: "A change", files: { "src/export.js": "a" } });
  const responses = fixedAll(pull.review({ comments: [inlineFinding(0)] }).comments, pull.head.sha);
  assert.equal((await world.post(`${pull.path}/responses`, responses)).status, 200);
}

test("the overview adds up the records, and the filters find them", async (t) => {
  const model = (asked) => (asked.name === "triage" ? { category: "runtime_error" } : approval(asked));
  const world = await start(t, { model });
  // From the start of a day, so that all falls within it.
  await world.advance(DAY - (Date.now() % DAY));
  const today = world.github.clock.timestamp().slice(0, 10);
  assert.match(await words(world, "/overview"), /Nothing yet/);
  const [disputed, agreed, stopped] = ["Zoe", "zoey", "al"].map((author) =>
    world.repo.openIssue({ ...THIN, author }),
  );
  const waiting = world.addRepo("acme/gadgets").openIssue({ ...THIN, author: "Zoe" });
  for (const step of [
    () => disputed.comment(ANSWER),
    () => disputed.comment("No, that summary is wrong."),
    () => agreed.comment(ANSWER),
    () => stopped.comment("/stop"),
    () => {},
  ]) {
    await world.idle();
    step();
  }

  const records = [disputed, agreed, stopped, waiting].map((issue) => world.get(`${issue.path}/runs`));
  const agents = (await Promise.all(records)).flatMap(({ json }) => json.runs).flatMap((run) => run.agents);
  const billed = world.model.calls.map(({ reply }) => reply.body.usage);
  const tokens = billed.reduce((sum, usage) => sum + usage.total_tokens, 0);
  const cost = agents.reduce((sum, { usage }) => sum + (usage.cost ?? 0), 0);
  const fours = agents.filter(({ agent, score }) => agent === "critic" && score === 4);
  assert.ok(cost > 0 && fours.length > 0);
  const overview = await words(world, "/overview");
  for (const figure of [
    "Issues 4 1 still being asked",
    "Actionable 67% 2 of 3 finished",
    "Rounds per issue 1.0",
    "Disagreement 50% 1 of 2 briefs",
    `Tokens ${tokens.toLocaleString("en")} in ${billed.length} model calls`,
    `Cost $${cost.toFixed(4)}`,
    `${today}: 4 issues`,
    `${today}: $${cost.toFixed(4)}`,
    "runtime error 4",
    "1 round 3",
    `4 of 5 ${fours.length} `,
  ]) {
    assert.ok(overview.includes(figure), `${figure} in ${overview}`);
  }
  assert.match(await words(world, "/overview?repo=acme/gadgets"), /Issues 1 /);

  for (const [query, expected] of [
    ["", ["widgets/3", "widgets/2", "widgets/1", "gadgets/1"]],
    ["?repo=ACME/Gadgets", ["gadgets/1"]],
    ["?user=+@zoe", ["widgets/1", "gadgets/1"]],
    ["?status=Briefed", ["widgets/2", "widgets/1"]],
    ["?repo=acme/widgets&user=zoe&status=asking", []],
  ]) {
    assert.deepEqual(await listed(world, query), expected, query);
  }
  for (const query of ["?status=pending", "?repo=widgets"]) {
    assert.equal((await world.get(`/dashboard/conversations${query}`)).status, 400, query);
  }
});

test("the list goes on over pages, with each conversation once", async (t) => {
  const off = { files: { ".github/concierge.yml": "mode: off\n" } };
  const world = await start(t, { repo: off });
  const repos = [world.repo, world.addRepo("acme/gadgets", off)];
  times(53, (index) => repos[index % 2].openIssue(THIN));
  await world.idle();
  const [, older] = /href="([^"]*)" rel="next"/.exec(await html(world, "/conversations"));
  const pages = [await listed(world), await listed(world, older.replaceAll("&amp;", "&"))];
  assert.deepEqual([pages[0].length, pages[1].length, new Set(pages.flat()).size], [50, 3, 53]);
});

test("records go with their issue, their repository and their installation", async (t) => {
  const world = await start(t);
  const gadgets = world.addRepo("acme/gadgets");
  const key = `ghp_${"a1B2".repeat(9)}`;
  const [deleted] = [
    // Unlike the next, which would otherwise cite it.
    world.repo.openIssue({ title: "Zanzibar theme", body: "Please add one." }),
    world.repo.openIssue({ ...THIN, title: `Timbuktu crashes with ${key}` }),
    gadgets.openIssue({ ...THIN, title: "Samarkand crashes" }),
  ];
  await respondIn(world, world.repo);
  await world.idle();
  assert.ok(!(await world.storedText()).includes(key));
  assert.match(await words(world, "/jobs"), /acme\/widgets#3 done/);

  for (const [remove, gone, left] of [
    [() => deleted.delete(), /zanzibar/i, ["gadgets/1", "widgets/2"]],
    [() => gadgets.delete(), /samarkand|gadgets/i, ["widgets/2"]],
    [() => world.repo.uninstall(), /timbuktu|widgets/i, []],
  ]) {
    assert.match(await world.storedText(), gone);
    remove();
    await world.idle();
    assert.deepEqual((await listed(world)).sort(), left);
    assert.deepEqual(
      (await world.storedText()).split("\n").filter((row) => gone.test(row)),
      [],
    );
  }
  assert.match(await words(world, "/jobs"), /No responses/);
});

test("records expire after thirty days, and then the repository leaves the list", async (t) => {
  const world = await start(t);
  const old = world.repo.openIssue(THIN);
  await world.idle();
  old.comment(ANSWER);
  await respondIn(world, world.repo);
  const pass = async (days) => {
    await world.idle();
    await world.advance(days * DAY);
    await world.idle();
  };
  await pass(20);
  world.repo.openIssue({ title: THIN.title, body: `${THIN.body}\n\n${ANSWER}` });
  await pass(9);
  assert.deepEqual(await listed(world), ["widgets/3", "widgets/1"]);

  await pass(2);
  assert.deepEqual(await listed(world), ["widgets/3"]);
  assert.match(await words(world, "/conversations/acme/widgets/1"), /no record/);
  assert.match(await words(world, "/jobs"), /No responses/);

  await pass(20);
  assert.doesNotMatch(await words(world, "/overview"), /widgets/);
});

test("a job's failed entry comes first, and a link leads to those past the first fifty", async (t) => {
  const world = await start(t);
  const pull = world.repo.openPull({ title: "A change", files: { "src/export.js": "a" } });
  const { comments } = pull.review({ comments: times(52, inlineFinding) });
  const refusal = { status: 422, body: { message: "Validation Failed" } };
  world.github.fail({ on: /^POST .*\/pulls\/.*\/comments/, with: refusal, after: 51 });
  await world.post(`${pull.path}/responses`, fixedAll(comments, pull.head.sha));
  await world.idle();
  const listed = async (path) =>
    [...(await words(world, path)).matchAll(/(\w+) Comment \d+/g)].map(([, it]) => it);
  assert.deepEqual(await listed("/jobs"), ["failed", ...times(49, () => "posted")]);
  const [, whole] = /href="\/dashboard([^"]*)">Show the whole job/.exec(await html(world, "/jobs"));
  assert.equal((await listed(whole)).length, 52);
});
