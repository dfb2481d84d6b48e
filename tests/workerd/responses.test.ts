// Posting a responses.json through the compiled Worker.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Ajv2020 } from "ajv/dist/2020.js";
import { start, until } from "../harness/index.ts";

const world = await start(undefined, {
  repo: { files: { ".beads/issues.jsonl": '{"id":"widgets-4xz"}\n' } },
});
const FILE = readFileSync(new URL("../fixtures/responses/every-kind.json", import.meta.url), "utf8");
const REPLY = /^POST .*\/pulls\/\d+\/comments/;

const NITPICKS = `**Actionable comments posted: 1**

<details>
<summary>🧹 Nitpick comments (2)</summary><blockquote>

<details>
<summary>src/cache.rs (2)</summary><blockquote>

\`10-12\`: **Bound the cache.**

It grows with every key.

---

\`30-30\`: **Rename ttl.**

The unit is unclear.

</blockquote></details>

</blockquote></details>`;

const file = (responses) => ({ response_protocol: "ACTION_ACCOUNTABILITY", responses });
const pointers = (problems) => problems.map(({ pointer }) => pointer);

const declined = (id) => ({
  comment_id: `${id}`,
  category: "ROUTINE",
  response: "NOT_DONE",
  reason: "The name is part of the public API",
  tracking_reason: "The name is public. Renaming it would break callers.",
  reply_text: "The name is public.",
});

const fixed = (id, sha, path = "src/a.rs") => ({
  ...declined(id),
  response: "FIXED",
  action_taken: "Checked the length",
  files_modified: [`${path}:1`],
  commit: sha.slice(0, 7),
  verification: "A new test covers it",
});

function reviewed(count, { repo = world.repo, body = "" } = {}) {
  return repo.github.webhooks.quietly(() => {
    const pull = repo.openPull({ title: "Add a cache", body: "Why.", files: { "src/a.rs": "a" } });
    const comments = Array.from({ length: count }, (_, index) => ({
      path: "src/a.rs",
      line: index + 1,
      body: `_⚠️ Potential issue_ | _🟠 Major_\n\n**Check length ${index}.**\n\nIt can be short.`,
    }));
    const review = pull.review({ body, comments });
    return { pull, review, ids: review.comments.map(({ id }) => id), path: `${pull.path}/responses` };
  });
}

test("prompt, answer, replies and table, then silence and an empty prompt", async () => {
  const { pull, review, path } = reviewed(1, { body: NITPICKS });
  const findings = async () => (await world.get(`${pull.path}/prompt?format=json`)).json.findings;
  const skeleton = (await world.get(path)).json;
  const open = await findings();
  assert.deepEqual(
    skeleton.responses
      .flatMap((entry) => entry.issues ?? entry)
      .map(({ key }) => key)
      .sort(),
    open.map(({ key }) => key).sort(),
  );
  assert.equal(open.length, 3);

  const untouched = await world.post(path, skeleton);
  assert.equal(untouched.status, 422);
  assert.match(untouched.json.errors[0].message, /`response` is empty\. Use FIXED/);

  const { sha } = pull.push({ "src/a.rs": "b" });
  for (const entry of skeleton.responses) {
    const { comment_id, category, ...answer } = fixed(entry.comment_id, sha);
    for (const part of [entry, ...(entry.issues ?? [])]) Object.assign(part, answer, { reply_text: "" });
  }
  const writes = world.github.writes.length;
  const dry = await world.post(`${path}?dry_run=true`, skeleton);
  assert.equal(world.github.writes.length, writes);

  const first = await world.post(path, skeleton);
  assert.deepEqual([first.status, first.json.status, first.json.counts.posted], [200, "done", 2]);
  const [[reply], [summary]] = [pull.repliesTo(review.comments[0]), pull.commentsBy(world.bot)];
  assert.deepEqual(
    dry.json.writes.map(({ body }) => body),
    [reply.body, summary.body],
  );
  assert.match(
    reply.body,
    new RegExp(`^\\[AI responder\\] ✅ .*\\*\\*Commit\\*\\*: ${sha.slice(0, 7)}`, "s"),
  );
  assert.match(summary.body, /`src\/cache.rs:10-12` Bound the cache/);
  assert.match(pull.body, /^Why\.\n\n<!-- COPILOT_TRACKING_START -->.*\*\*Coverage\*\*: 2\/2 \(100%\)/s);
  assert.deepEqual((await world.get(first.headers.get("location"))).json, first.json);

  const again = await world.post(path, skeleton);
  assert.deepEqual([again.json.counts.unchanged, world.github.writes.length], [2, writes + 3]);
  assert.deepEqual(
    again.json.entries.map(({ url }) => url),
    first.json.entries.map(({ url }) => url),
  );
  assert.deepEqual([await findings(), (await world.get(path)).json.responses], [[], []]);
});

test("a commit that was never pushed, or an id from elsewhere, stops the whole file", async () => {
  const { pull, ids, path } = reviewed(2);
  const other = reviewed(1);
  const { sha } = pull.push({ "src/a.rs": "b" });
  const entries = [fixed(ids[0], sha), fixed(ids[1], other.pull.head.sha), declined(other.ids[0])];
  const writes = world.github.writes.length;
  const { status, json, headers } = await world.post(path, file(entries));
  assert.deepEqual([status, world.github.writes.length], [422, writes]);
  assert.deepEqual(pointers(json.errors), ["/responses/1/commit", "/responses/2/comment_id"]);
  assert.equal((await world.get(headers.get("location"))).json.status, "rejected");
});

test("doubtful claims warn, and strict turns them away", async () => {
  const { pull, review, ids, path } = reviewed(5);
  const { sha } = pull.push({ "src/a.rs": "b" });
  const issue = world.github.webhooks.quietly(() => world.repo.openIssue({ title: "Bound it", body: "" }));
  const deferred = (id, bead_id) => ({ ...declined(id), response: "DEFERRED", bead_id });
  const entries = [
    { ...fixed(ids[0], review.commit.sha, "src/elsewhere.rs") },
    { ...fixed(ids[1], sha), bead_id: "widgets-4xz", reply_text: "Fixed in `abc1234`." },
    deferred(ids[2], "widgets-999"),
    deferred(ids[3], `#${issue.number}`),
    deferred(ids[4], "#9999"),
  ];
  const doubts = [
    "/responses/0/commit",
    "/responses/0/files_modified/0",
    "/responses/1/reply_text",
    "/responses/2/bead_id",
    "/responses/4/bead_id",
  ];
  assert.deepEqual(pointers((await world.post(`${path}?strict=true`, file(entries))).json.errors), doubts);
  const { json } = await world.post(path, file(entries));
  assert.deepEqual(pointers(json.warnings), doubts);
  assert.deepEqual(
    json.entries.flatMap(({ beads = {} }) => Object.values(beads)),
    ["verified", "not_found", "verified", "not_found"],
  );

  const bare = reviewed(1, { repo: world.addRepo("acme/bare") });
  const unknown = (await world.post(bare.path, file([deferred(bare.ids[0], "bare-1")]))).json;
  assert.deepEqual([unknown.entries[0].beads, unknown.warnings], [{ "bare-1": "unverifiable" }, []]);
});

test("a commit past the 250th counts, and after a rebase only an unchanged entry may name it", async () => {
  const { pull, ids, path } = reviewed(1);
  world.github.webhooks.quietly(() => {
    for (let count = 0; count < 270; count++) pull.push({ "src/a.rs": `${count}` });
  });
  const entry = fixed(ids[0], pull.head.sha);
  const accepted = (await world.post(path, file([entry]))).json;
  assert.deepEqual([accepted.status, accepted.warnings], ["done", []]);

  pull.forcePush({ "src/a.rs": "squashed" });
  const rebased = (await world.post(path, file([entry]))).json;
  assert.deepEqual([rebased.counts.unchanged, pointers(rebased.warnings)], [1, ["/responses/0/commit"]]);
  assert.equal((await world.post(path, file([{ ...entry, reply_text: "Changed." }]))).status, 422);
});

test("verify=false is said in the reply, and launders nothing", async () => {
  const { pull, review, ids, path } = reviewed(1);
  const unpushed = file([fixed(ids[0], "abcdef1")]);
  const { json } = await world.post(`${path}?verify=false`, unpushed);
  assert.match(json.warnings[0].message, /not checked/);
  assert.match(pull.repliesTo(review.comments[0])[0].body, /Not verified/);
  assert.equal((await world.post(path, unpushed)).status, 422);
});

test("resolve closes FIXED threads alone, and a missing permission is no success", async () => {
  const { pull, review, ids, path } = reviewed(2);
  const answers = file([fixed(ids[0], pull.push({ "src/a.rs": "b" }).sha), declined(ids[1])]);
  const resolved = () => review.comments.map(({ resolvedBy }) => resolvedBy !== undefined);
  const refused = (await world.post(`${path}?resolve=true`, answers)).json;
  assert.deepEqual([refused.status, refused.counts.posted], ["failed", 2]);
  assert.match(refused.errors[0].message, /was not resolved/);

  world.github.auth.app.permissions.contents = "write";
  await world.post(path, answers);
  assert.deepEqual(resolved(), [false, false]);
  assert.deepEqual((await world.post(`${path}?resolve=true`, answers)).json.resolved, [`${ids[0]}`]);
  assert.deepEqual(resolved(), [true, false]);
});

test("a pending review is reported and left alone", async () => {
  const { pull, ids, path } = reviewed(2);
  const comment = pull.comment("Why a cache?", "maintainer");
  const draft = pull.review({ author: world.bot, state: "PENDING", body: "Draft" });
  const { json } = await world.post(path, file([...ids, comment.id].map(declined)));
  assert.deepEqual(
    [json.status, ...json.entries.map(({ status }) => status)],
    ["failed", "failed", "failed", "posted"],
  );
  assert.match(json.entries[1].cause, /pending review/);
  assert.match(pull.body, /\*\*Coverage\*\*: 1\/3 \(33%\)/);
  assert.ok(pull.reviews.includes(draft));
});

test("300 replies survive a rate limit, a lost answer and a restart, each posted once", async (t) => {
  const own = await start(t);
  const { pull, review, ids, path } = reviewed(300, { repo: own.repo });
  own.github.fail({ on: REPLY, with: own.github.rateLimit("secondary", 60), after: 50 });
  own.github.fail({ on: REPLY, with: "lost-answer", after: 100 });
  own.github.fail({ on: REPLY, with: "hang", after: 200 });
  own.github.webhooks.url = undefined;

  const { status, json, headers } = await own.post(path, file(ids.map(declined)));
  assert.deepEqual([status, json.progress], [202, { done: 50, total: 300 }]);
  assert.match(json.waiting.reason, /rate limit/);
  await own.advance(61_000);
  await until(() => own.github.calls.some(({ fault }) => fault === "hang"));
  await own.restart();
  await own.idle();

  const job = (await own.get(headers.get("location"))).json;
  assert.deepEqual([job.status, job.counts.posted], ["done", 300]);
  assert.deepEqual(new Set(review.comments.map((root) => pull.repliesTo(root).length)), new Set([1]));
  assert.match(pull.body, /\*\*Coverage\*\*: 300\/300/);
});

test("validate takes a file as PowerShell saves it, and names the cause of each refusal", async () => {
  const utf16 = Buffer.from(`\uFEFF${FILE.replaceAll("\n", "\r\n")}`, "utf16le");
  const headers = { "content-type": "application/x-www-form-urlencoded" };
  assert.deepEqual((await world.post("/responses/validate", utf16, { headers })).json, {
    errors: [],
    warnings: [],
  });
  for (const [path, body, status, words] of [
    ["/responses/validate?strict=true", FILE.replace('"2001"', "2001"), 422, /as a string/],
    ["/responses/validate", "{\n  oops", 400, /line 2, column 3/],
    ["/responses/validate", "[".repeat(1e6), 400, /nested/],
    ["/responses/validate", file(Array(2001).fill({})), 413, /2000/],
    ["/responses/validate", " ".repeat(5 * 2 ** 20 + 1), 413, /5 MB/],
    ["/repos/acme/widgets/pulls/1/responses?dryrun=true", FILE, 400, /not an option/],
    ["/repos/acme/widgets/pulls/999/responses", file([declined(1)]), 404, /not a pull request/],
  ]) {
    const answer = await world.post(path, body);
    assert.equal(answer.status, status, answer.text);
    assert.match(answer.text, words);
  }
});

test("the open schema agrees with the checker on what each field needs", async () => {
  const accepts = new Ajv2020().compile((await world.get("/responses/schema.json", { token: null })).json);
  const holders = [
    (it) => it,
    (it) => it.responses[0],
    (it) => it.responses[1],
    (it) => it.responses[1].issues[0],
  ];
  for (const holder of holders) {
    for (const key of Object.keys(holder(JSON.parse(FILE)))) {
      const lacking = JSON.parse(FILE);
      delete holder(lacking)[key];
      const { status } = await world.post("/responses/validate", lacking);
      assert.equal(accepts(lacking), status === 200, `without ${key}`);
    }
  }
});
