// What the bot says of older issues, through the compiled Worker. tests/scenarios/research has the small cases.

import assert from "node:assert/strict";
import { test } from "node:test";
import { start } from "../harness/index.ts";

const OLD = { title: "CSV export drops the last row", body: "Exporting a table to CSV loses its last row." };
const NEW = {
  title: "Last row missing from CSV export",
  body: "The exported CSV is broken: it lacks the last row.",
  labels: ["bug"],
  author: "newcomer",
};
const QUESTION = { title: "How do I rotate the signing keys?", body: "I could not find out how." };

const world = await start();

/** The first comment on `issue`, in a repository whose past is `past`. */
async function replyAfter(name, past, issue) {
  const repo = world.addRepo(`acme/${name}`);
  world.github.webhooks.quietly(() => past(repo));
  await world.get(`${repo.path}/issues/1/similar`);
  await world.idle();
  const opened = repo.openIssue(issue);
  await world.idle();
  return opened.commentsBy(world.bot)[0]?.body ?? "";
}

test("a duplicate leads to its original, and to the pull request that fixed that", async () => {
  const past = (repo) => {
    const original = repo.openIssue({ title: "Writer forgets to flush", body: "The buffer is lost." });
    repo.openIssue(OLD).close("maintainer", "duplicate", original);
    repo.openPull({ title: "Flush the writer", body: "Fixes #1" }).merge();
    original.close();
  };
  const reply = await replyAfter("fixed", past, NEW);
  assert.match(
    reply,
    /^- #1 is closed, and was fixed by #3\. .*regression\. #2 was closed as its duplicate\.$/m,
  );
});

test("a fix is found in the release that holds its commit, and not in an earlier patch", async () => {
  const past = (repo) => {
    const { clock } = world.github;
    const patch = repo.addCommit(repo.head, { VERSION: "2.1.1" }, "Patch", "maintainer");
    const original = repo.openIssue(OLD);
    repo.openPull({ title: "Flush", body: "Fixes #1" }).merge("maintainer", repo.push({ "flush.js": "" }));
    original.close();
    repo.releases.push({ tag: "v2.1.1", commit: patch, at: clock.timestamp(1000) });
    repo.releases.push({ tag: "v2.4.0", commit: repo.head, at: clock.timestamp(2000) });
  };
  await replyAfter("released", past, NEW);
  assert.match(await world.storedText(), /"has_until":"[^"]+","lacks_from":null/);
});

test("an open original comes with its pull request, and a declined one says so", async () => {
  const open = (repo) => [repo.openIssue(OLD), repo.openPull({ title: "Flush", body: "Closes #1" })];
  assert.match(await replyAfter("open", open, NEW), /^- #1 is open\. Pull request #2 refers to it\.$/m);
  const declined = (repo) => repo.openIssue(OLD).close("maintainer", "not_planned");
  assert.match(await replyAfter("declined", declined, NEW), /^- #1 was closed as not planned\.$/m);
});

test("a question that a maintainer has answered gets that answer, quoted and linked", async () => {
  const past = (repo) => {
    const question = repo.openIssue(QUESTION);
    question.comment("@reporter run `widgets rotate` and restart the server.", "maintainer");
    question.close("reporter");
  };
  const reply = await replyAfter("answered", past, { ...QUESTION, author: "newcomer" });
  assert.match(reply, /\[#1\]\(\S+\/issues\/1#issuecomment-\d+\)/);
  assert.match(reply, /^> .*run `widgets rotate` and restart the server\.$/m);
  assert.doesNotMatch(reply.split("<!--")[0], /(^|\s)@reporter/);
});

test("a fault is offered the troubleshooting passage that fits it", async () => {
  const page =
    "# Troubleshooting\n\n## The window is blank at start\n\nPass `--no-gpu`, as in [flags](flags.md).";
  const repo = world.addRepo("acme/remedy", { files: { "docs/troubleshooting.md": page } });
  const issue = repo.openIssue({
    title: "The window is blank at start",
    body: "Since today.",
    labels: ["bug"],
  });
  await world.idle();
  assert.match(issue.commentsBy(world.bot)[0].body, /may answer this.*^> Pass `--no-gpu`, as in flags\.$/ms);
});

test("embeddings rank an issue in other words, and the doctor tries the model", async (t) => {
  const world = await start(t, {
    settings: { EMBEDDINGS_MODEL: "small", EMBEDDINGS_ENDPOINT: "https://embeddings.example/v1" },
  });
  world.github.route("POST /outside/embeddings.example/v1/embeddings", ({ json }) => ({
    body: {
      data: json.input.map((text, index) => ({
        index,
        embedding: /blank|empty/i.test(text) ? [1, 0] : [0, 1],
      })),
    },
  }));
  const [, , issue] = world.github.webhooks.quietly(() =>
    ["Blank window", "Slow login", "Empty screen"].map((title) => world.repo.openIssue({ title })),
  );
  assert.equal((await world.get(`${issue.path}/similar`)).json.indexing, true);
  await world.idle();
  const { indexing, candidates } = (await world.get(`${issue.path}/similar`)).json;
  assert.deepEqual([indexing, candidates.map(({ number }) => number)], [false, [1]]);
  const { checks } = (await world.get("/doctor")).json;
  assert.equal(checks.find(({ name }) => name === "embeddings").detail, "small gave 2 dimensions.");
});
