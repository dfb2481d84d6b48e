// Triage conversations through the compiled Worker. tests/scenarios/conversation has the many small cases.

import assert from "node:assert/strict";
import { test } from "node:test";
import { gunzipSync, gzipSync } from "node:zlib";
import { approval } from "../../stand-ins/model.ts";
import { start } from "../harness/index.ts";

const THIN = { title: "Nightly import crashes", body: "The import crashes every night." };

function stateOf(comment) {
  const payload = comment.body.match(/\n<!-- supportbot_state:(.*) -->$/)[1];
  const [, packed] = payload.split(/^compressed:/);
  return JSON.parse(packed ? gunzipSync(Buffer.from(packed, "base64")) : payload);
}

for (const wipe of [false, true]) {
  test(`two people hold conversations of their own${wipe ? ", with all storage wiped between turns" : ""}`, async (t) => {
    const world = await start(t);
    const issue = world.repo.openIssue(THIN);
    const steps = [
      [undefined, "reporter", /^@reporter .*Loop 1 of 3/s, { reporter: [1, false] }],
      [
        "```\nHTTPError: 429 Too Many Requests\n```",
        "reporter",
        /^@reporter .*Loop 2 of 3/s,
        { reporter: [2, false] },
      ],
      ["I see this too.", "second", undefined, { reporter: [2, false] }],
      ["/diagnose", "second", /^@second .*Loop 1 of 3/s, { reporter: [2, false], second: [1, false] }],
      [
        "Steps to reproduce: run `import --all` twice\nVersion: 2.4.1",
        "reporter",
        /^@reporter .*### Brief.*429 Too Many Requests/s,
        { reporter: [2, true], second: [1, false] },
      ],
      ["Version: 2.3.0", "second", /^@second .*Loop 2 of 3/s, { reporter: [2, true], second: [2, false] }],
    ];

    let seen = 0;
    for (const [text, author, reply, counts] of steps) {
      if (text) issue.comment(text, author);
      await world.idle();
      const comments = issue.commentsBy(world.bot);
      seen += reply ? 1 : 0;
      assert.equal(comments.length, seen, `after ${text}`);
      if (reply) assert.match(comments.at(-1).body, reply);
      const conversations = Object.entries(stateOf(comments.at(-1)).UserConversations);
      const actual = conversations.map(([who, { LoopCount, IsFinalized }]) => [
        who,
        [LoopCount, IsFinalized],
      ]);
      assert.deepEqual(Object.fromEntries(actual), counts);
      if (wipe) await world.restart({ wipe });
    }
  });
}

test("a compressed marker of the .NET bot goes on, and ours is real gzip", async (t) => {
  const legacy = "github-actions[bot]";
  const world = await start(t, { settings: { SUPPORTBOT_LEGACY_USERNAMES: legacy } });
  const people = ["reporter", ...Array.from({ length: 20 }, (_, index) => `user${index}`)];
  const state = { UserConversations: Object.fromEntries(people.map((who) => [who, { LoopCount: 1 }])) };
  const packed = gzipSync(JSON.stringify(state)).toString("base64");
  const issue = world.github.webhooks.quietly(() => world.repo.openIssue(THIN));
  issue.comment(`Questions.\n\n<!-- supportbot-state\ncompressed:${packed}\n-->`, legacy);
  issue.comment("Version: 2.4.1");
  await world.idle();

  const [reply] = issue.commentsBy(world.bot);
  assert.match(reply.body, /Loop 2 of 3.*supportbot_state:compressed:/s);
  assert.deepEqual(Object.keys(stateOf(reply).UserConversations).sort(), people.sort());
});

test("with a model, every agent and critic leaves its part of the record", async (t) => {
  const question = "Is there an error message when the import crashes?";
  const questions = [{ field: "error_message", text: question }];
  const model = (asked) =>
    asked.name === "triage" ? { category: "runtime_error", questions } : approval(asked);
  const world = await start(t, { model, repo: { labels: ["bug"] } });
  const issue = world.repo.openIssue(THIN);
  await world.idle();

  assert.ok(issue.commentsBy(world.bot)[0].body.includes(`1. ${question}`));
  assert.deepEqual([...issue.labels].sort(), ["bug", "needs-info"]);
  const [run] = (await world.get(`${issue.path}/runs`)).json.runs;
  const byModel = run.agents.filter(({ by, agent }) => by === "model" && agent !== "research");
  assert.deepEqual(
    byModel.map(({ agent, score, usage }) => [agent, score, usage.input_tokens > 0]),
    // One call reads and writes, and one judges both parts.
    [
      ["triage", 4, true],
      ["critic", 4, true],
      ["response", 5, false],
      ["critic", 5, false],
    ],
  );
});

test("an edit, a deletion and fourteen silent days each reach the issue", async (t) => {
  const world = await start(t);
  const [edited, silent] = [world.repo.openIssue(THIN), world.repo.openIssue(THIN)];
  await world.idle();
  edited.edit({ body: `${THIN.body}\n\nVersion: 2.4.1` });
  await world.idle();
  assert.doesNotMatch(edited.commentsBy(world.bot)[0].body, /Which version/);

  const answer = edited.comment("1. `KeyError: zanzibar`\n2. Run `import --all` twice");
  await world.idle();
  assert.match(edited.commentsBy(world.bot)[1].body, /### Brief.*zanzibar/s);
  edited.deleteComment(answer);
  await world.idle();
  assert.doesNotMatch(edited.commentsBy(world.bot)[1].body, /zanzibar/);

  await world.advance(14 * 24 * 60 * 60 * 1000);
  await world.idle();
  assert.deepEqual([...silent.labels].sort(), ["bug", "needs-triage"]);
  assert.equal(silent.commentsBy(world.bot).length, 1);
});
