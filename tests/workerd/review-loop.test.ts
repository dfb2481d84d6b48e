// A review from its first finding to its end, through the compiled Worker.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { start } from "../harness/index.ts";

const world = await start();
world.github.auth.app.permissions.contents = "write";

let repos = 0;
function openPull(config) {
  const repo = world.addRepo(`acme/loop-${++repos}`, {
    files: config ? { ".github/concierge.yml": config } : {},
  });
  return repo.openPull({ title: "Add a cache", body: "Why.", files: { "src/a.rs": "a", "src/b.rs": "b" } });
}

const raise = (pull, author, body, more = {}) =>
  pull.review({ author, comments: [{ path: "src/a.rs", body, ...more }] }).comments[0];
const findings = async (pull, query = "reviewers=all") =>
  (await world.get(`${pull.path}/prompt?format=json&${query}`)).json.findings;
const status = async (pull) => (await world.get(`${pull.path}/status`)).json;
const post = async (pull, responses, query = "") =>
  (
    await world.post(`${pull.path}/responses${query}`, {
      response_protocol: "ACTION_ACCOUNTABILITY",
      responses,
    })
  ).json;
const fixed = ({ id }, { sha }) => ({
  comment_id: `${id}`,
  category: "MAJOR",
  response: "FIXED",
  action_taken: "Checked the length",
  files_modified: ["src/a.rs:1"],
  commit: sha.slice(0, 7),
  verification: "A new test covers it",
  tracking_reason: "A short header made it panic. It now returns an error.",
  reply_text: "",
});

test("the status names each thing in the way, and checks that an App cannot read are unknown", async () => {
  const pull = openPull();
  pull.review({ author: "maintainer", state: "CHANGES_REQUESTED", body: "This must be fixed." });
  pull.requestedReviewers.add("reporter");
  pull.react("chatgpt-codex-connector[bot]", "eyes");
  pull.mergeableState = "dirty";
  pull.check("test", "failure");
  assert.deepEqual(
    (await status(pull)).blockers.map(({ kind }) => kind),
    [
      "open_findings",
      "merge_conflict",
      "reviewer_running",
      "review_requested",
      "changes_requested",
      "checks_failing",
    ],
  );

  delete world.github.auth.app.permissions.checks;
  const { checks, notes } = await status(pull);
  world.github.auth.app.permissions.checks = "read";
  assert.deepEqual([checks, notes.at(-1).kind], ["unknown", "checks_unknown"]);
  assert.match((await world.get(`${openPull().path}/prompt`)).text, /^\*\*Outcome\*\*: done$/m);
});

test("a failing check is a finding, with its link, its annotation and the errors of its log", async () => {
  const pull = openPull();
  const passing = Array.from({ length: 500 }, (_, index) => `test error_${index} ... ok`);
  const lines = ["##[group]Run npm ci", "error: harmless", "##[group]Run pytest", ...passing];
  lines.push(
    "\x1b[31mFAILED\x1b[0m test_total",
    ...passing,
    "##[error]Process completed with exit code 1.",
    "Cleaning up",
  );
  const log = lines.map((line) => `2026-01-01T00:00:00.0000000Z ${line}`).join("\n");
  const annotations = [{ path: "test_cart.py", line: 9, message: "ZeroDivisionError" }];
  pull.check("unit", "failure", { title: "1 test failed", annotations, run: 7, log });

  const [{ file, lines: line, instructions }] = await findings(pull, "");
  assert.deepEqual([file, line], ["test_cart.py", "9"]);
  assert.match(
    instructions,
    /runs\/7\/job.*1 test failed.*ZeroDivisionError.*Run pytest\n…\nFAILED test_total.*exit code 1/s,
  );
  assert.doesNotMatch(instructions, /harmless|Cleaning|error_100|2026/);
});

test("a bot's declined thread is resolved on request, and a hidden one is closed", async () => {
  const pull = openPull();
  const [declined, hidden] = ["A", "B"].map((title) => raise(pull, "Copilot", title));
  pull.minimized.add(hidden.id);
  const [{ ref }, ...others] = await findings(pull);
  const answer = [{ ref, response: "NOT_DONE", reason: "The caller always passes a string." }];
  assert.deepEqual([(await post(pull, answer, "?resolve=true")).resolved, others], [undefined, []]);
  assert.deepEqual((await post(pull, answer, "?resolve=answered&ask=copilot")).resolved, [`${declined.id}`]);
  assert.equal((await status(pull)).blockers[0].message, "copilot has been asked for a review.");
});

test("a person's thread is theirs to resolve, and opens again if we resolve it and they object", async () => {
  const pull = openPull();
  const thread = raise(pull, "maintainer", "It crashes on a short header.");
  const answer = [fixed(thread, pull.push({ "src/a.rs": "fixed" }))];
  assert.match(
    (await post(pull, answer, "?resolve=true&strict=true")).warnings[0].message,
    /left for maintainer/,
  );
  assert.equal(thread.resolvedBy, undefined);
  assert.deepEqual((await post(pull, answer, "?resolve=all")).resolved, [`${thread.id}`]);
  assert.equal((await status(pull)).done, true);

  pull.reply(thread, "This is not fixed, it still crashes.", "maintainer");
  await world.idle();
  assert.equal((await findings(pull))[0].status, "disputed");
  assert.match(pull.body, /❓ Unresolved .* A reply is not covered/);
  assert.match((await post(pull, answer)).warnings[0].message, /stays open/);
});

test("a fix outlasts a rebase, and a force-push that drops it shows in the table and the prompt", async () => {
  const pull = openPull();
  const thread = raise(pull, "coderabbitai[bot]", "**Check the length.**");
  const elsewhere = await post(pull, [fixed(thread, pull.push({ "src/b.rs": "c" }))], "?strict=true");
  assert.match(elsewhere.errors[0].message, /touches none of `files_modified`/);
  assert.equal(elsewhere.errors[0].comment_id, `${thread.id}`);

  await post(pull, [fixed(thread, pull.push({ "src/a.rs": "fixed" }))]);
  pull.forcePush({ "src/a.rs": "fixed" });
  assert.deepEqual(await findings(pull), []);

  pull.forcePush({ "src/a.rs": "a" });
  await world.idle();
  assert.match((await findings(pull))[0].instructions, /has undone that change/);
  assert.match(pull.body, /❓ Unresolved .* has undone that change/);
});

test("the author's own word closes a thread only with a commit of the pull request", async () => {
  const pull = openPull();
  const [real, unpushed] = ["A", "B"].map((title) => raise(pull, "coderabbitai[bot]", title));
  pull.reply(real, `Fixed in ${pull.push({ "src/a.rs": "fixed" }).sha.slice(0, 8)}`, "contributor");
  pull.reply(unpushed, "Fixed in 61b59131", "contributor");
  pull.push({ "src/b.rs": "later" });
  assert.deepEqual(
    (await findings(pull)).map(({ title }) => title),
    ["B"],
  );
});

test("a deleted line comes with its hunk, and a finding whose file is gone is outdated", async () => {
  const pull = openPull();
  const hunk = "@@ -1,2 +1,1 @@\n a\n-check(len);";
  raise(pull, "maintainer", "Why remove this?", { side: "LEFT", diffHunk: hunk });
  pull.review({ body: readFileSync(new URL("../fixtures/review/cards.md", import.meta.url), "utf8") });
  assert.ok((await findings(pull)).every(({ outdated }) => !outdated));

  pull.push({ "src/a.rs": "b" });
  const [inline] = await findings(pull, "reviewers=humans");
  assert.deepEqual([inline.side, inline.diff_hunk], ["LEFT", hunk]);
  assert.deepEqual(
    (await findings(pull, "reviewers=coderabbit")).map(({ outdated }) => outdated),
    [true, true, true],
  );
});

test("one fault of two reviewers is listed together, and one answer reaches both threads", async () => {
  const pull = openPull();
  const first = raise(
    pull,
    "coderabbitai[bot]",
    "**Check the header's length.**\n\nSlicing a short `header` panics.",
  );
  raise(pull, "coderabbitai[bot]", "**Rename ttl.**");
  const second = raise(pull, "Copilot", "This slice panics when `header` is short. Check its length first.");
  const listed = await findings(pull);
  assert.deepEqual(
    listed.map(({ same_fault }) => same_fault[0]?.comment_id),
    [`${second.id}`, `${first.id}`, undefined],
  );

  const answer = [fixed(first, pull.push({ "src/a.rs": "fixed" }))];
  await post(pull, answer);
  assert.equal((await post(pull, answer)).counts.unchanged, 2);
  assert.deepEqual(
    [first, second].map((root) => pull.repliesTo(root).length),
    [1, 1],
  );
  assert.equal((await findings(pull)).length, 1);
});

test("review.reviewers is the default everywhere, and an option overrides it", async () => {
  const pull = openPull("review:\n  reviewers: [humans]\n");
  raise(pull, "maintainer", "From a person, @claude.\n/lgtm");
  raise(pull, "coderabbitai[bot]", "**From a bot.**");
  const skeleton = async (query) =>
    (await world.get(`${pull.path}/responses${query}`)).json.responses.map(({ reviewer }) => reviewer);
  assert.deepEqual(
    (await findings(pull, "")).map(({ reviewer }) => reviewer),
    ["maintainer"],
  );
  assert.deepEqual(await skeleton(""), ["maintainer"]);
  assert.deepEqual(await skeleton("?reviewers=coderabbit"), ["coderabbitai[bot]"]);
  assert.deepEqual(await skeleton("?reviewers=@Maintainer"), ["maintainer"]);

  const ask = async (command) => {
    pull.comment(command, "maintainer");
    await world.idle();
    return pull.commentsBy(world.bot)[0].body;
  };
  assert.match(await ask("/bot prompt"), /1 open finding</);
  assert.match(await ask("/bot prompt reviewers=rabbit"), /The options were not used/);
  const all = await ask("/bot prompt all");
  assert.match(all, /2 open findings/);
  assert.doesNotMatch(all, /@claude|^\/lgtm/m);

  pull.editReviewComment(pull.reviewComments[0], "Reworded.");
  await world.idle();
  assert.match(pull.commentsBy(world.bot)[0].body, /2 open findings.*Reworded/s);
});
