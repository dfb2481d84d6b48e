// `replay`, as the npm package has it, on made-up histories.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { parse } from "yaml";
import { withoutTokenBudget } from "../scripts/replay/budget.ts";
import { choose } from "../scripts/replay/choice.ts";
import { repositoryOf } from "../scripts/replay/history.ts";
import { isSubject, kindOf } from "../scripts/replay/labels.ts";
import { markdown } from "../scripts/replay/markdown.ts";
import { figuresOf } from "../scripts/replay/score.ts";
import { Stage } from "../scripts/replay/stage.ts";
import { stepScores } from "../scripts/replay/steps.ts";
import { timeline } from "../scripts/replay/timeline.ts";
import { pastIssue, times } from "../scripts/samples.ts";
import { isWrite } from "../stand-ins/github/index.ts";
import { approval, Model } from "../stand-ins/model.ts";
import { packagedCommand, terminal } from "./harness/command.ts";
import { breaches } from "./harness/contract.ts";

const concierge = await packagedCommand();

const THIN = { title: "Export crashes", body: "It crashes when I export." };
const FAULT = {
  title: "Zeppelin ballast valve overflows the quokka ledger",
  body: "The zeppelin ballast valve overflows the quokka ledger.\n\n```\nError: ballast overflow in quokka\n```",
};
const lines = (rows) => rows.map((row) => JSON.stringify(row)).join("\n");
const older = times(30, (index) => pastIssue(index + 1));
const hour = (count) => pastIssue(count).created_at;

async function replay(user, name, content, ...flags) {
  writeFileSync(join(user.folder, name), content);
  const { status, stdout, output } = await user.run(["replay", name, "--json", ...flags]);
  assert.equal(status, 0, output);
  return JSON.parse(stdout);
}

test("a history gives a page and JSON, and an issue's result does not depend on its future", async (t) => {
  const user = await terminal(t, concierge);
  const hostile = '<img src=x onerror="alert(1)">';
  const original = pastIssue(31, { ...FAULT, closed_at: null });
  const repeat = pastIssue(40, { ...FAULT, labels: [], closed_at: null });
  const bare = await replay(user, "bare.jsonl", lines([...older, original, repeat]), "--last", "1");
  assert.deepEqual(bare.issues[0].bot[0].mentioned, [31]);

  const answer = { user: "ada", by_maintainer: true, created_at: hour(41), body: `Version 9.9.9 ${hostile}` };
  const future = [
    { ...original, closed_at: hour(41), state_reason: "not_planned" },
    { ...repeat, labels: ["question", "wontfix"], type: "Feature", comments: [answer], duplicate_of: 31 },
    pastIssue(42, FAULT),
    pastIssue(43, { ...THIN, title: `${THIN.title} ${hostile}`, user: "renovate[bot]" }),
  ];
  const file = gzipSync(`\uFEFF${lines([...future, ...older]).replaceAll("\n", "\r\n")}\r\n\r\n`);
  const full = await replay(user, "bare.jsonl.gz", file, "--last", "3", "--out", "report");
  const [first, , last] = full.issues.map(({ bot }) => bot[0]);
  assert.deepEqual(first, { ...bare.issues[0].bot[0], rank_of_original: 1 });
  assert.equal(last.outcome, "ignored");
  assert.deepEqual(full.variants[0].figures.original_mentioned, { count: 1, of: 1, share: 1 });
  assert.deepEqual(user.github.calls, []);

  assert.deepEqual(JSON.parse(readFileSync(join(user.folder, "report/replay.json"))), full);
  const page = readFileSync(join(user.folder, "report/replay.html"), "utf8");
  assert.match(page, /#40 Zeppelin.*Concierge.*#31.*Maintainers.*A duplicate of #31.*wontfix/s);
  assert.match(page, /What it would have written.*Questions, posted.*too few to judge/s);
  assert.doesNotMatch(page, /\d%<\/b>/);
  assert.deepEqual([page.includes("<img"), page.match(/&#60;img/g).length], [false, 2]);
});

test("labels are learned from the older issues, and never from the issue's own", async (t) => {
  const user = await terminal(t, concierge);
  const past = times(400, (index) => pastIssue(index + 1));
  const [, subject] = pastIssue(401).labels;
  const misfit = pastIssue(401, { labels: ["bug", pastIssue(402).labels[1]] });
  const { issues, variants } = await replay(
    user,
    "h.jsonl",
    lines([...past, misfit, pastIssue(402)]),
    "--last",
    "2",
  );
  const [{ name, because }] = issues[0].bot[0].suggestions;
  assert.deepEqual(
    [name, because.every((number) => past[number - 1].labels.includes(name))],
    [subject, true],
  );
  assert.deepEqual(variants[0].figures.label_coverage, { count: 1, of: 2, share: 0.5 });
});

test("the page gives a model's reasons for its reply and for a wrong kind", async (t) => {
  const reading = {
    reasoning: "It names a <crash>.",
    category: "runtime_error",
    category_quote: "It crashes",
  };
  const model = await new Model().listen();
  t.after(() => model.close());
  model.script = (asked) => (asked.name === "triage" ? { ...reading, step: "ready" } : approval(asked));
  const user = await terminal(t, concierge);
  Object.assign(user.env, model.settings);
  const history = lines([...older, pastIssue(31, { ...THIN, labels: ["question"] })]);
  const { issues } = await replay(user, "h.jsonl", history, "--last", "1", "--model", "gpt-4o-mini");
  assert.deepEqual(issues[0].bot[0].model, {
    reasoning: reading.reasoning,
    kind_quote: "It crashes",
    labels: [],
  });
  const page = readFileSync(join(user.folder, "concierge-replay/replay.html"), "utf8");
  assert.match(page, /reasoning: It names a &#60;crash.*✗ bug.*runtime error: .*“It crashes”/s);
});

test("a file is the history of the repository to whose issues it links most", () => {
  const named = (...links) => {
    const body = links.map((link) => `https://github.com/${link}`).join(" ");
    return repositoryOf("my issues.jsonl.gz", { issues: [pastIssue(1), pastIssue(2, { body })], pulls: [] });
  };
  assert.equal(
    named("other/tool/issues/1", "acme/widgets/issues/1", "acme/widgets/issues/2"),
    "acme/widgets",
  );
  assert.equal(named("other/tool/issues/77"), "history/my-issues");
});

test("when an issue is opened, GitHub shows only what came before", async () => {
  const comment = (at) => ({ user: "ada", by_maintainer: true, created_at: hour(at), body: `At ${at}` });
  const issues = [
    pastIssue(1, { labels: ["export", "duplicate"], type: "Bug", comments: [comment(2), comment(4)] }),
    pastIssue(3, { type: "Bug", comments: [comment(3)], closed_at: hour(3) }),
    // Moved here from another repository, with its old date.
    pastIssue(4, { created_at: hour(0) }),
  ];
  const pulls = [{ number: 2, title: "Fix", body: "Fixes #1", created_at: hour(2), merged_at: hour(4) }];
  const happenings = timeline({ issues, pulls });
  const scenery = { repository: "acme/widgets", isPrivate: false, labels: [] };
  await Stage.use(scenery, { config: "", settings: {} }, async (stage) => {
    const opening = happenings.findIndex(({ issue }) => issue?.number === 3);
    for (const happening of happenings.slice(0, opening + 1)) stage.place(happening);
    const seen = [...stage.repo.issues.values()].map((it) => [
      it.number,
      it.state,
      it.labels,
      it.type,
      it.comments.length,
    ]);
    assert.deepEqual(seen, [
      [1, "open", ["export"], "Bug", 1],
      [2, "open", [], null, 0],
      [3, "open", [], null, 0],
    ]);
  });
});

test("two configurations and two models stand side by side, and a key alone spends nothing", async (t) => {
  const user = await terminal(t, concierge);
  const model = await new Model().listen();
  t.after(() => model.close());
  model.fail({ with: { status: 401, body: { error: { message: "Wrong key" } } }, times: Infinity });
  const { OPENAI_MODEL, OPENAI_CRITIQUE_MODEL, ...credentials } = model.settings;
  Object.assign(user.env, credentials);
  writeFileSync(join(user.folder, "quiet.yml"), "mode: labels-only\n");
  const history = lines([pastIssue(1), pastIssue(2, THIN)]);

  const configs = await replay(user, "h.jsonl", history, "--config", "current", "--config", "quiet.yml");
  const rates = configs.variants.map(({ name, figures }) => [name, figures.comment_rate.share]);
  assert.deepEqual(rates, [
    ["no model, current", 1],
    ["no model, quiet.yml", 0],
  ]);
  assert.deepEqual(model.calls, []);

  const models = await replay(user, "h.jsonl", history, "--model", "none", "--model", "tiny");
  assert.deepEqual(new Set(model.calls.map(({ json }) => json.model)), new Set(["tiny"]));
  assert.deepEqual(
    models.variants.map(({ notes }) => notes.length > 0),
    [false, true],
  );
});

test("a sample sends a model the same bytes on each run, whatever it answered, and past any budget", async (t) => {
  const user = await terminal(t, concierge);
  const model = await new Model().listen();
  t.after(() => model.close());
  const { OPENAI_MODEL, OPENAI_CRITIQUE_MODEL, ...credentials } = model.settings;
  Object.assign(user.env, credentials);
  writeFileSync(join(user.folder, "poor.yml"), "limits:\n  daily_tokens: 1\n");
  const asked = (number) => [{ by_maintainer: true, created_at: hour(number), body: "Which version?" }];
  const history = lines(times(12, (index) => pastIssue(index + 1, { comments: asked(index + 1) })));
  const flags = ["--model", "tiny", "--config", "poor.yml", "--from", "4", "--to", "10", "--sample", "3"];
  const requests = async () => {
    const { issues } = await replay(user, "h.jsonl", history, ...flags);
    assert.ok(issues.length === 3 && issues.every(({ bot }) => bot[0].calls > 0));
    return model.calls.splice(0).map(({ text }) => text);
  };
  const answerAgain = model.fail({ with: { status: 400, body: { error: {} } }, times: Infinity });
  const unanswered = await requests();
  answerAgain();
  assert.deepEqual(new Set(unanswered).difference(new Set(await requests())), new Set());
});

test("a sample is drawn from its stretch, and a larger one holds the smaller", () => {
  const issues = times(100, (index) => pastIssue(index + 1));
  const numbers = (stretch) => choose(issues, { seed: 1, ...stretch }).map(({ number }) => number);
  const [few, more] = [5, 20].map((sample) => numbers({ from: 11, to: 60, sample }));
  assert.deepEqual([few.length, more.length], [5, 20]);
  assert.ok(few.every((it) => more.includes(it)) && more.every((it) => it >= 11 && it <= 60));
  assert.notDeepEqual(numbers({ from: 11, to: 60, sample: 5, seed: 2 }), few);
  assert.deepEqual([numbers({}).length, numbers({ to: 60, last: 2 })], [50, [59, 60]]);
});

test("the budget is lifted however the configuration spells it, and the rest stays", () => {
  const daily_tokens = 1_000_000_000;
  for (const [config, expected] of [
    ["# Nothing yet\n", { limits: { daily_tokens } }],
    ["mode: shadow\nlimits:\n", { mode: "shadow", limits: { daily_tokens } }],
    ["Limits: { Daily-Tokens: 5, rounds: 2 }", { Limits: { "Daily-Tokens": daily_tokens, rounds: 2 } }],
    ["limits: 3", { limits: 3 }],
  ]) {
    assert.deepEqual(parse(withoutTokenBudget(config)), expected);
  }
});

test("a page that times out is asked for smaller, and what was read outlasts a failure", async (t) => {
  const { github, run } = await terminal(t, concierge, "stranger");
  const repo = github.repo("acme/widgets");
  for (const { title, body } of times(160, pastIssue)) repo.openIssue({ title, body });
  const timeOut =
    (pageSize, page) =>
    ({ path, query }) =>
      path.endsWith("/issues") && query.get("per_page") === pageSize && query.get("page") === page;
  github.fail({ on: timeOut("100", "2"), with: "server-error", times: Infinity });
  github.fail({ on: timeOut("50", "4"), with: { status: 403, body: { message: "No" } }, times: Infinity });
  github.fail({ on: timeOut("25", "7"), with: { status: 403, body: { message: "No" } }, times: Infinity });
  const { status, stdout, output } = await run(["replay", "acme/widgets", "--last", "1", "--json"]);
  assert.deepEqual([status, JSON.parse(stdout).learned_from], [0, 149], output);
  assert.match(output, /warning: .*403.* Older issues are left out/);
});

test("a repository is replayed on a token alone, with the files of its time, and nothing is written", async (t) => {
  const { github, run } = await terminal(t, concierge, "stranger");
  const docs =
    "# Widgets\n\n## Export widgets as a spreadsheet\n\nTo export widgets as a spreadsheet, run `widgets csv`.\n";
  const files = { "README.md": docs, ".github/concierge.yml": "labels:\n  needs_info: needs-details\n" };
  const repo = github.repo("acme/widgets", { files });
  const then = repo.head.sha;
  const open = (options) => {
    github.clock.skew += 3_600_000;
    return repo.openIssue(options);
  };
  // More than one page.
  for (const { title, body } of times(110, pastIssue)) open({ title, body });
  const original = open(FAULT);
  repo.openPull({ title: "Unrelated" });
  const repeat = open({ ...FAULT, labels: ["ballast"] });
  repeat.comment(`Duplicate of #${original.number}`, "maintainer");
  repeat.close();
  const edited = open(THIN);
  edited.comment("Could you share the log?", "maintainer");
  github.clock.skew += 60_000;
  edited.edit({ title: "export: null in the header", body: `${THIN.body} Version 2.4.1.` });
  open({ title: "How do I export widgets as a spreadsheet?", body: "How do I export widgets?" });
  repo.push({ "README.md": docs.replace("widgets csv", "widgets later") });
  github.fail({ on: /GET .*\/issues$/, with: "server-error" });

  const { status, stdout, output } = await run(["replay", "Acme/Widgets", "--last", "3", "--json"]);
  assert.equal(status, 0, output);
  const { learned_from, issues } = JSON.parse(stdout);
  const [duplicate, thin, question] = issues;
  assert.deepEqual(
    [learned_from, duplicate.duplicate_of, duplicate.labels],
    [111, original.number, ["ballast"]],
  );
  assert.deepEqual(duplicate.bot[0].mentioned, [original.number]);
  assert.deepEqual([thin.was_asked, thin.bot[0].labels.includes("needs-details")], [true, true]);
  assert.deepEqual([thin.title, thin.body], [THIN.title, THIN.body]);
  assert.match(question.bot[0].comment, /widgets csv/);
  assert.ok(question.bot[0].comment.includes(`/blob/${then}/README.md`));
  assert.deepEqual([github.calls.filter(isWrite), breaches(github.calls)], [[], []]);

  const again = await run(["replay", "concierge-replay/history.jsonl.gz", "--last", "3", "--json"]);
  const withoutBot = (rows) => rows.map(({ bot, ...issue }) => issue);
  assert.deepEqual(withoutBot(JSON.parse(again.stdout).issues), withoutBot(issues));
});

test("a history needs only numbers, titles and times", async (t) => {
  const user = await terminal(t, concierge);
  const rows = [1, 2].map((number) => ({ number, title: THIN.title, created_at: hour(number) }));
  const { issues } = await replay(user, "least.jsonl", lines(rows));
  assert.equal(issues[0].bot[0].outcome, "asked");
});

test("bad input is named, and exits with 2", async (t) => {
  const { run, folder } = await terminal(t, concierge);
  const good = lines([pastIssue(1), pastIssue(2)]);
  writeFileSync(join(folder, "broken.yml"), "mode: loud\n");
  const mistakes = [
    [`${good}\n{"number": 3, "title": "x"}`, [], /line 3: `created_at` must be a time/],
    ['{"number": 3, "title": "x", "created_at": "day 3"}', [], /`created_at` must be a time/],
    [JSON.stringify([pastIssue(1)], null, 2), [], /line 1: .* one whole JSON object on each line/],
    [`${good}\n${good}`, [], /the number 1 is there twice/],
    [gzipSync(good).subarray(0, 50), [], /unexpected end of file/],
    ["", [], /has 0 issues/],
    [good, ["--last", "0"], /--last takes/],
    [good, ["--from", "7"], /No issue is in that stretch.* #2 to #2/],
    [good, ["--model", "tiny"], /needs OPENAI_API_KEY/],
    [good, ["--config", "broken.yml"], /configuration is broken.*loud/],
  ];
  for (const [content, flags, message] of mistakes) {
    writeFileSync(join(folder, "h.jsonl"), content);
    const { status, stdout, output } = await run(["replay", "h.jsonl", ...flags]);
    assert.deepEqual([status, stdout], [2, ""], output);
    assert.match(output, message);
  }
  assert.match(
    (await run(["replay", "acme/nothing"])).output,
    /no file acme\/nothing, and no such repository/,
  );
});

test("labels are sorted into kinds, subjects and the rest", () => {
  const sortOf = (label) => kindOf(label) ?? (isSubject(label) ? "subject" : "process");
  const labels = {
    bug: ["Bug", "type: bug", "kind/bug", "🐛 bug", "C-bug", "bug-crash"],
    feature: ["enhancement", "Feature Request", "C-feature-request", "Feature"],
    subject: [
      "debugger",
      "area/network",
      "A-parser",
      "platform:windows",
      "documentation",
      "statusline",
      "C++",
    ],
    process: ["P1", "P-high", "needs:repro", "status: blocked", "good first issue", "won't fix", "Duplicate"],
  };
  for (const [sort, names] of Object.entries(labels))
    for (const name of names) assert.equal(sortOf(name), sort, name);
});

test("precision counts labels, coverage counts issues, and unlabelled issues count for neither", () => {
  const pair = (theirs, ours, issue = {}, asked = []) => ({
    issue: pastIssue(1, { labels: theirs, ...issue }),
    bot: {
      labels: ours,
      type: null,
      asked,
      comment: asked[0] ?? null,
      mentioned: [],
      rank_of_original: null,
    },
  });
  const figures = figuresOf([
    pair(["ui", "api"], ["ui", "api", "lsp", "bug"], { type: "Bug" }),
    pair(["ui", "enhancement"], ["needs-info", "bug"], { by_maintainer: true }, ["version"]),
    pair(["P1"], ["ui"]),
  ]);
  const shown = (name) => `${figures[name].count}/${figures[name].of}`;
  const expected = {
    label_precision: "2/3",
    label_coverage: "1/2",
    labels_unchecked: "1/1",
    kind_precision: "1/2",
    comment_rate: "1/3",
    questions_to_maintainers: "1/1",
    question_precision: "0/1",
  };
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((name) => [name, shown(name)])), expected);
  assert.equal(figures.original_mentioned.share, null);
});

test("each step is scored posted and drafted apart, by the looser sign of asking where there is one", () => {
  const reply = (step, delivery, issue, cited = []) => ({
    issue: pastIssue(9, issue),
    bot: { step, [delivery]: "Text", cited, asked: [], mentioned: [] },
  });
  const scores = stepScores([
    reply("ask", "comment", { was_asked: false, asked_loosely: true }),
    reply("ask", "comment", { was_asked: true, asked_loosely: false }),
    reply("ask", "draft", { was_asked: true }),
    reply("duplicate", "draft", { duplicate_of: 3 }, [3]),
    reply("answer", "draft", { duplicate_of: 4, was_asked: true }),
  ]);
  const counts = (share) => share && `${share.count}/${share.of}`;
  assert.deepEqual(
    scores.map((it) => [it.step, it.delivery, it.count, counts(it.confirmed), counts(it.coverage)]),
    [
      ["ask", "posted", 2, "1/2", "1/3"],
      ["ask", "drafted", 1, "1/1", "1/3"],
      ["answer", "drafted", 1, null, null],
      ["duplicate", "drafted", 1, "1/1", "1/2"],
    ],
  );
});

test("a comment shows its Markdown, and brings no markup of its own", () => {
  const shown = (text) => markdown(text, { url: "https://github.com/a/b", titles: { 7: "a <b> *c*" } }).text;
  assert.match(
    shown("- #7 is open"),
    /<a href="https:[^"]+\/issues\/7"[^>]*>a &lt;b&gt; \*c\* #7<\/a> is open/,
  );
  const hostile = [
    "<script>x</script>",
    "a <code><img/src=x <b> b",
    "[a](javascript:x)",
    "![a](https://x.example/a.png)",
    "<details open ontoggle=x>",
  ];
  for (const text of hostile) assert.doesNotMatch(shown(text), /<(?!\/?(p|u|b)>)/, text);
});
