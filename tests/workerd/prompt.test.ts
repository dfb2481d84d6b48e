// The review prompt through the compiled Worker: from GitHub, from saved JSON, and as a comment.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { start } from "../harness/index.ts";

const fixture = (name) => readFileSync(new URL(`../fixtures/review/${name}`, import.meta.url), "utf8");
const inline = (title, line = 1) => ({ path: "src/a.rs", line, body: `**${title}**\n\nIt matters.` });
const titles = (json) => json.findings.map((finding) => finding.title);
const world = await start();

let repos = 0;
function openPull(config) {
  const files = config ? { ".github/concierge.yml": config } : {};
  const repo = world.addRepo(`acme/shop-${++repos}`, { files });
  return repo.openPull({ title: "Refund orders", body: "Adds refunds.", files: { "src/a.rs": "fn a() {}" } });
}

test("the prompt lists what is open, and says what it left out and how far the review is", async () => {
  const pull = openPull();
  const [, resolved] = pull.review({
    body: fixture("icons.md"),
    comments: [{ ...inline("Moved.", 9), outdated: true }, inline("Settled.")],
  }).comments;
  pull.resolve(resolved);
  pull.review({ author: "maintainer", comments: [inline("From a person.")] });

  const route = `${pull.path}/prompt?reviewers=coderabbit`;
  const { status, text, headers } = await world.get(route);
  assert.equal(status, 200);
  assert.match(headers.get("content-type"), /^text\/markdown/);
  assert.match(text, /^\*\*PR Title\*\*: Refund orders$/m);
  assert.match(text, /^\*\*Review Status\*\*: current /m);
  assert.match(text, /^\*\*Left Out\*\*: 1 \(1 resolved\)$/m);
  assert.match(text, /^\*\*Open Findings From Other Reviewers\*\*: 1 /m);
  assert.match(text, /type="Actionable" file="src\/a.rs" lines="9" .* outdated="true"/);
  assert.equal((await world.get(route)).text, text);

  pull.push({ "src/a.rs": "fn b() {}" });
  const { json } = await world.get(`${pull.path}/prompt?format=json&reviewers=all&type=Actionable`);
  assert.deepEqual(titles(json), ["From a person.", "Moved."]);
  assert.equal(json.summary.review_status, "behind");
});

test("400 inline comments, 30 reviews and a thread of 120 replies fit the Free plan", async () => {
  const pull = openPull();
  world.github.webhooks.quietly(() => {
    for (let round = 0; round < 30; round++) {
      const count = round < 10 ? 14 : 13;
      const comments = Array.from({ length: count }, (_, at) => inline(`Finding ${round}.${at}`, at + 1));
      pull.review({ body: `**Actionable comments posted: ${count}**\n\n${fixture("cards.md")}`, comments });
    }
    const [first, last] = [pull.reviewComments[0], pull.reviewComments[399]];
    pull.resolve(last);
    for (let reply = 1; reply <= 120; reply++) pull.reply(first, `Reply ${reply}.`, "maintainer");
  });
  const before = world.github.calls.length;
  const { json } = await world.get(`${pull.path}/prompt?format=json`);
  assert.ok(world.github.calls.length - before < 30);
  assert.deepEqual(json.warnings, []);
  assert.deepEqual(json.summary.left_out, { resolved: 1, repeat: 29 * 3 });
  assert.equal(json.findings.length, 399 + 3);
  assert.match(json.findings.find((it) => it.title === "Finding 0.0").instructions, /Reply 120\.$/);
});

test("a page that fails to load fails the request", async () => {
  const pull = openPull();
  const comments = Array.from({ length: 101 }, (_, at) => inline(`Finding ${at}`));
  world.github.webhooks.quietly(() => pull.review({ comments }));
  const on = new RegExp(`^GET ${pull.path}/comments`);
  world.github.fail({ on, with: "server-error", after: 1, times: 10 });
  const { status, headers } = await world.get(`${pull.path}/prompt`);
  assert.equal(status, 502);
  assert.match(headers.get("content-type"), /problem\+json/);
});

test("an issue has no prompt, and a stranger gets none", async () => {
  const issue = world.github.webhooks.quietly(() => world.repo.openIssue({ title: "Not a pull", body: "" }));
  const path = `/repos/acme/widgets/pulls/${issue.number}/prompt`;
  const { status, json } = await world.get(path);
  assert.equal(status, 404);
  assert.match(json.detail, /is not a pull request/);
  assert.equal((await world.get(path, { token: "wrong" })).status, 401);
});

test("saved JSON gives the prompt without GitHub, or a clear refusal", async () => {
  await world.idle();
  const before = world.github.calls.length;
  const review = { id: 7, user: { login: "coderabbitai[bot]" }, body: fixture("follow-up.md") };
  const { json } = await world.post("/prompt?format=json", { reviews: [[review]] });
  assert.deepEqual(titles(json), ["Bound the retries.", "Sort the keys."]);
  assert.equal(json.findings[0].comment_id, "7");
  assert.equal(world.github.calls.length, before);

  const wrong = await world.post("/prompt", { reviews: [{ ...review, body: 5 }] });
  assert.equal(wrong.status, 400);
  assert.match(wrong.json.detail, /reviews\[0\]\.body/);
  assert.equal((await world.post("/prompt?reviewers=nobody", {})).status, 400);
  assert.equal((await world.post("/prompt", { pull: { body: "x".repeat(25 << 20) } })).status, 413);
});

test("/bot prompt needs write access, and keeps one comment", async () => {
  const pull = openPull();
  pull.review({ comments: [inline("Ask @someone.")] });
  pull.comment("/bot prompt", "reporter");
  pull.comment("> /bot prompt", "maintainer");
  await world.idle();
  assert.deepEqual(pull.commentsBy(world.bot), []);

  world.github.fail({ on: new RegExp(`^POST .*shop-${repos}/issues/\\d+/comments`), with: "lost-answer" });
  pull.comment("/bot prompt", "maintainer");
  await world.idle();
  const [posted] = pull.commentsBy(world.bot);
  assert.match(posted.body, /^<details>\n<summary>.* 1 open finding<\/summary>\n\n`{4,}markdown\n/);

  const [second] = pull.review({ comments: [inline("A secret.", 2)] }).comments;
  pull.comment("/bot prompt coderabbit", "maintainer");
  await world.idle();
  assert.deepEqual(
    pull.commentsBy(world.bot).map((it) => it.id),
    [posted.id],
  );
  assert.match(posted.body, /A secret\./);

  const writes = world.github.writes.length;
  pull.comment("/bot prompt coderabbit", "maintainer");
  await world.idle();
  assert.equal(world.github.writes.length, writes);

  pull.deleteReviewComment(second, "maintainer");
  await world.idle();
  assert.doesNotMatch(posted.body, /A secret\./);
});

test("the config key posts after each CodeRabbit review, until the comment is deleted", async () => {
  const pull = openPull("review:\n  prompt_after_review: true\n");
  pull.review({ body: "**Actionable comments posted: 0**" });
  await world.idle();
  pull.review({ author: "maintainer", comments: [inline("From a person.")] });
  await world.idle();
  assert.deepEqual(pull.commentsBy(world.bot), []);

  const long = (at) => ({ ...inline("", at + 1), body: `**Finding ${at}**\n\n${"語".repeat(400)}` });
  pull.review({ comments: [long(0)] });
  await world.idle();
  pull.review({ comments: Array.from({ length: 80 }, (_, at) => long(at + 1)) });
  await world.idle();
  const [posted, ...others] = pull.commentsBy(world.bot);
  assert.deepEqual(others, []);
  assert.match(posted.body, new RegExp(`of its 82 findings are left out.*GET ${pull.path}/prompt`));

  pull.deleteComment(posted, "maintainer");
  pull.review({ comments: [inline("One more.")] });
  await world.idle();
  assert.deepEqual(pull.commentsBy(world.bot), []);
});

test("in shadow mode nothing is posted", async () => {
  const pull = openPull("mode: shadow\nreview:\n  prompt_after_review: true\n");
  pull.review({ comments: [inline("It leaks.")] });
  pull.comment("/bot prompt", "maintainer");
  await world.idle();
  assert.deepEqual(pull.commentsBy(world.bot), []);
});
