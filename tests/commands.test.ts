// The review commands and `triage`, as the npm package has them, against the stand-in for GitHub.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { fixedAll, inlineFinding, times } from "../scripts/samples.ts";
import { until } from "../stand-ins/api.ts";
import { packagedCommand, terminal } from "./harness/command.ts";
import { breaches } from "./harness/contract.ts";

const concierge = await packagedCommand();
const PR = "acme/widgets#1";

/** A pull request with three findings, all fixed, and a responses.json that says so. */
async function reviewed(t, login = "maintainer", options = {}) {
  const user = await terminal(t, concierge, login);
  const repo = user.github.repo("acme/widgets");
  const pull = repo.openPull({
    title: "Export",
    branch: "export",
    files: { "src/export.js": "a" },
    ...options,
  });
  const { comments } = pull.review({ comments: times(3, inlineFinding) });
  const responses = fixedAll(comments, pull.push({ "src/export.js": "b" }).sha);
  pull.review({ body: "**Actionable comments posted: 0**" });
  writeFileSync(join(user.folder, "responses.json"), JSON.stringify(responses));
  const replies = () => comments.map((comment) => pull.repliesTo(comment).length);
  return { ...user, repo, pull, comments, responses, replies };
}

const findingsIn = (prompt) => prompt.match(/<review_comment /g)?.length ?? 0;
const processesUnder = (folder) =>
  execFileSync("ps", ["-ww", "-eo", "args"], { encoding: "utf8" })
    .split("\n")
    .filter((line) => line.includes(folder));

test("the whole loop: prompt, skeleton, a dry run, respond twice, and nothing left behind", async (t) => {
  const { github, pull, comments, run, replies, temporary, folder } = await reviewed(t);
  const prompt = await run(["prompt", PR]);
  assert.deepEqual([prompt.status, findingsIn(prompt.stdout), prompt.output], [0, 3, prompt.stdout]);
  const skeleton = JSON.parse((await run(["skeleton", PR])).stdout);
  const ids = skeleton.responses.map(({ comment_id }) => comment_id);
  assert.ok(comments.every(({ id }) => ids.includes(`${id}`)));

  const dry = await run(["respond", "responses.json", PR, "--dry-run"]);
  assert.equal(dry.status, 0, dry.output);
  assert.match(dry.stdout, /Finding \d+ is fixed.*nothing was written/s);
  assert.deepEqual(github.writes, []);

  const first = await run(["respond", "responses.json", PR]);
  assert.equal(first.status, 0, first.output);
  assert.match(first.stdout, /3 posted/);
  assert.match(pull.body, /✅ Fixed/);
  const writes = github.writes.length;
  const again = await run(["respond", "-", PR, "--json"], {}, readFileSync(join(folder, "responses.json")));
  assert.deepEqual([again.status, JSON.parse(again.stdout).counts.unchanged], [0, 3]);
  assert.deepEqual([replies(), github.writes.length], [[1, 1, 1], writes]);
  assert.equal(findingsIn((await run(["prompt", PR, "--reviewers", "all"])).stdout), 0);

  assert.deepEqual([readdirSync(temporary), processesUnder(temporary)], [[], []]);
  assert.deepEqual(breaches(github.calls), []);
});

test("status exits with 1 until every reviewer is answered, and --wait waits for one who was asked", async (t) => {
  const { pull, run, begin } = await reviewed(t);
  const before = await run(["status", PR, "--wait"]);
  assert.equal(before.status, 1, before.output);
  assert.match(before.stdout, /^The review is not done\.\n- .*3 /);
  await run(["respond", "responses.json", PR]);

  pull.review({ author: "ada" });
  assert.equal((await run(["ask", "ada", PR])).stdout, "Asked: ada.\n");
  const late = await run(["status", PR, "--wait", "--timeout", "0.1s", "--json"]);
  assert.deepEqual([late.status, JSON.parse(late.stdout).worth_waiting], [1, true]);
  const waiting = begin(["status", PR, "--wait"]);
  await waiting.printed(/Waiting: .*ada/);
  pull.review({ author: "ada", state: "APPROVED" });
  assert.equal(await waiting.status, 0, waiting.output);
  assert.match(waiting.stdout, /^The review is done/);
});

test("a token that may only comment posts the replies, and says that the table is missing", async (t) => {
  const { run, replies, pull } = await reviewed(t, "stranger");
  const { status, stdout, output } = await run(["respond", "responses.json", PR]);
  assert.deepEqual([status, replies(), pull.body], [0, [1, 1, 1], null], output);
  assert.match(stdout, /3 posted.*table was not written/);
});

test("a workflow's token knows its own replies, and a long rate limit ends the run", async (t) => {
  const { github, run, replies } = await reviewed(t);
  const permissions = { contents: "read", pull_requests: "write" };
  const env = { GITHUB_TOKEN: github.auth.installationToken("acme", permissions, "github-actions[bot]") };
  github.fail({ on: /^POST .*\/comments$/, after: 1, with: github.rateLimit("primary", 600) });
  const cut = await run(["respond", "responses.json", PR], env);
  assert.deepEqual([cut.status, replies()], [2, [1, 0, 0]]);
  assert.match(cut.output, /rate limit.*Run this again after/s);
  github.clock.skew = 600_000;
  assert.deepEqual([(await run(["respond", "responses.json", PR], env)).status, replies()], [0, [1, 1, 1]]);
});

test("a false claim exits with 1, names its place, and posts nothing", async (t) => {
  const { github, comments, run } = await reviewed(t);
  const file = JSON.stringify(fixedAll(comments, "abc1234"));
  const { status, stdout, output } = await run(["respond", "-", PR], {}, file);
  assert.deepEqual([status, stdout, github.writes], [1, "", []]);
  assert.match(output, /error: \/responses\/0\/commit.*abc1234/);
});

test("killed while a reply is on its way, it leaves no process or token, and the rerun doubles nothing", async (t) => {
  const { github, pull, comments, begin, replies, temporary, env } = await reviewed(t);
  github.fail({ on: /^POST .*\/comments$/, after: 1, with: "hang" });
  const killed = begin(["respond", "responses.json", PR]);
  const late = await until(() => github.calls.find(({ fault }) => fault));
  for (const file of readdirSync(temporary, { recursive: true, withFileTypes: true })) {
    if (file.isFile()) assert.ok(!readFileSync(join(file.parentPath, file.name)).includes(env.GITHUB_TOKEN));
  }
  assert.notDeepEqual(processesUnder(temporary), []);
  await killed.signal("SIGKILL");
  await until(() => processesUnder(temporary).length === 0);
  const [lock, ...others] = readdirSync(temporary);
  assert.deepEqual(others, []);

  const rerun = begin(["respond", "responses.json", PR]);
  await rerun.printed(/Waiting for its writes to land/);
  const root = comments.find(({ id }) => id === late.json.in_reply_to);
  pull.reply(root, late.json.body, "maintainer");
  // In place of waiting for the lock to go stale.
  utimesSync(join(temporary, lock), 0, 0);
  assert.equal(await rerun.status, 0, rerun.output);
  assert.deepEqual([replies(), readdirSync(temporary)], [[1, 1, 1], []]);
});

test("two runs at once post each reply once", async (t) => {
  const { run, replies } = await reviewed(t);
  const runs = await Promise.all(times(2, () => run(["respond", "responses.json", PR])));
  assert.deepEqual(
    [runs.map(({ status }) => status), replies()],
    [
      [0, 0],
      [1, 1, 1],
    ],
  );
});

test("the pull request is found from an address, a number, or the branch of a fork", async (t) => {
  const { github, run, folder, env } = await reviewed(t, "ada", { forkOwner: "ada" });
  github.repo("ada/widgets");
  github.route("GET /repos/ada/widgets", () => ({ body: { parent: { full_name: "acme/widgets" } } }));
  const git = (...args) => execFileSync("git", args, { cwd: folder, env: { ...process.env, ...env } });
  git("init", "--quiet", "--initial-branch", "export");
  git("remote", "add", "origin", "git@github.com:ada/widgets.git");

  const forms = [[], ["#1"], [" https://github.com/Acme/widgets/pull/1/files#diff-1 "]];
  for (const { stdout, output } of await Promise.all(forms.map((form) => run(["prompt", ...form])))) {
    assert.equal(findingsIn(stdout), 3, output);
  }
  git("checkout", "--quiet", "-b", "other");
  const { status, output } = await run(["prompt"]);
  assert.equal(status, 2);
  assert.match(output, /branch other has no open pull request in ada\/widgets or acme\/widgets on /);
});

test("the token is also GH_TOKEN or the GitHub CLI's, and saved JSON needs none", async (t) => {
  const { run, folder, env } = await reviewed(t);
  const programs = join(folder, "bin");
  mkdirSync(programs);
  writeFileSync(
    join(programs, "gh"),
    '#!/bin/sh\n[ "$1 $2" = "auth token" ] && [ "$SAVED" ] && echo "$SAVED"\n',
  );
  chmodSync(join(programs, "gh"), 0o755);
  const without = { GITHUB_TOKEN: " ", PATH: `${programs}:${process.env.PATH}` };
  const saved = JSON.stringify({ comments: [{ id: 1, user: { login: "ada" }, ...inlineFinding(0) }] });
  const [fromVariable, fromCli, fromFile, none] = await Promise.all([
    run(["prompt", PR], { ...without, GH_TOKEN: env.GITHUB_TOKEN }),
    run(["prompt", PR], { ...without, SAVED: env.GITHUB_TOKEN }),
    run(["prompt", "--from", "-", "--reviewers", "all", "--format", "json"], without, saved),
    run(["prompt", PR], without),
  ]);
  assert.deepEqual([findingsIn(fromVariable.stdout), findingsIn(fromCli.stdout)], [3, 3]);
  assert.equal(JSON.parse(fromFile.stdout).findings.length, 1);
  assert.match(none.output, /no GitHub token.*gh auth login/);
});

test("a mistake exits with 2 and a message on stderr; help and the version exit with 0", async (t) => {
  const { run } = await reviewed(t);
  const mistakes = [
    [["promt"], /no command "promt"/],
    [["prompt", "--reviewer", "all"], /Unknown option '--reviewer'/],
    [["prompt", PR, "--min-severity", "grave"], /grave/],
    [["prompt", "acme/widgets"], /names no pull request/],
    [["prompt", "acme/gadgets#1"], /acme\/gadgets/],
    [["prompt", "7"], /no remote on GitHub/],
    [["prompt", PR], /token/i, { GITHUB_TOKEN: "ghp_expired" }],
    [["respond", "missing.json", PR], /no file missing\.json/],
    [["status", PR, "--wait", "--timeout", "soon"], /--timeout takes/],
    [["triage", "--event-file", "responses.json"], /no event of an issue/],
  ];
  for (const [args, message, env] of mistakes) {
    const { status, stdout, output } = await run(args, env);
    assert.deepEqual([status, stdout], [2, ""], output);
    assert.match(output, message);
    assert.doesNotMatch(output, /\n\s+at |wrangler secret/);
  }
  assert.match((await run(["--version"])).stdout, /^\d+\.\d+\.\d+\n$/);
  const help = await run(["respond", "--help"]);
  assert.deepEqual(
    [help.status, help.stdout.split("\n")[0]],
    [0, "Usage: concierge respond FILE [PR] [OPTIONS]"],
  );
});

test("the official MCP client answers a review over stdio", async (t) => {
  const { pull, responses, replies, env, folder, temporary } = await reviewed(t);
  const git = (...args) => execFileSync("git", args, { cwd: folder });
  git("init", "--quiet", "--initial-branch", "export");
  git("remote", "add", "origin", "git@github.com:acme/widgets.git");
  const client = new Client({ name: "test", version: "1" });
  const errors = [];
  client.onerror = (error) => errors.push(error);
  const settings = Object.fromEntries(Object.entries(env).filter(([, value]) => value));
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [concierge, "mcp"],
      env: settings,
      cwd: folder,
    }),
  );
  t.after(() => client.close());
  const call = (name, args = {}) => client.callTool({ name, arguments: args });

  assert.deepEqual((await client.listTools()).tools[0].inputSchema.required, []);
  assert.equal(findingsIn((await call("get_review_prompt")).content[0].text), 3);
  assert.equal((await call("get_review_prompt", { pull: 99 })).isError, true);
  assert.equal((await call("post_responses", { responses })).isError, false);
  pull.check("unit", "pending");
  const looks = () => pull.repo.github.calls.filter(({ path }) => path.endsWith("/check-runs")).length;
  const [before, waiting] = [looks(), call("get_review_status", { wait: true })];
  await until(() => looks() > before);
  pull.check("unit", "success");
  assert.equal(JSON.parse((await waiting).content[0].text).done, true);
  await client.close();
  assert.deepEqual([replies(), errors, readdirSync(temporary)], [[1, 1, 1], [], []]);
});

test("over stdio, a line that is no JSON gets an error, and what was asked before the end gets its answer", async (t) => {
  const { run } = await terminal(t, concierge);
  const { status, stdout } = await run(
    ["mcp"],
    {},
    '{oops\r\n\n{"jsonrpc":"2.0","id":7,"method":"ping","params":{"note":"a\u2028b"}}',
  );
  const replies = stdout.trim().split("\n").map(JSON.parse);
  assert.deepEqual([status, replies.map(({ id, error }) => error?.code ?? id).sort()], [0, [-32700, 7]]);
});

test("triage plays a saved webhook, writes only with --post, and goes on from its marker", async (t) => {
  const { github, run } = await terminal(t, concierge, "helper");
  const repo = github.repo("acme/widgets", { roles: { helper: "write" } });
  const play = ({ body }, ...flags) => run(["triage", "--event-file", "-", ...flags], {}, `\uFEFF${body}`);
  const [opened] = github.webhooks.hold(() =>
    repo.openIssue({ title: "Export crashes", body: "It crashes." }),
  );
  const issue = repo.issues.get(1);

  const saved = (bytes) => run(["triage", "--event-file", "-"], {}, bytes);
  assert.match((await saved(Buffer.from('{"title": "café"}', "latin1"))).output, /not UTF-8, from line 1/);
  const dry = await saved(Buffer.from(`\uFEFF${opened.body}`, "utf16le"));
  assert.equal(dry.status, 0, dry.output);
  assert.match(dry.stdout, /^@reporter .*Loop 1 of 3/s);
  assert.deepEqual(github.writes, []);
  for (const _ of times(2, String)) assert.equal((await play(opened, "--post")).status, 0);
  assert.equal(issue.commentsBy("helper").length, 1);
  assert.ok(issue.labels.includes("needs-info"));

  const [answered] = github.webhooks.hold(() => issue.comment("Version 2.4.1"));
  const [turn] = JSON.parse((await play(answered, "--json")).stdout).runs;
  assert.deepEqual([turn.participant, turn.missing.includes("version")], ["reporter", false]);

  const [another] = github.webhooks.hold(() => repo.openIssue({ title: "Import crashes", body: "Help." }));
  github.fail({
    on: /^POST .*\/comments$/,
    with: { status: 403, body: { message: "Must have admin rights" } },
  });
  const refused = await play(another, "--post");
  assert.equal(refused.status, 2, refused.output);
  assert.match(refused.output, /Must have admin rights/);
});
