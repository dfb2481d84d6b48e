// The dashboard in headless Chromium. dashboard-records.test.ts checks its figures, and when records go.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fixedAll, inlineFinding } from "../../scripts/samples.ts";
import { launchBrowser } from "../harness/browser.ts";
import { start } from "../harness/index.ts";
import { hostile, PHONE, tabsOf } from "./tabs.ts";

const { browser, skip } = await launchBrowser();

const THIN = { title: "Nightly import crashes", body: "The import crashes every night." };
const NO_PERMISSION = (message) => ({ status: 403, body: { message } });
const { newTab, signedIn } = tabsOf(browser);

const pageOf = (issue) => `/dashboard/conversations/${issue.repo.fullName}/${issue.number}`;

test("only the API token signs in, for a cookie that scripts cannot read", { skip }, async (t) => {
  const world = await start(t);
  const { page, press, text } = await newTab(t, world);
  const response = await page.goto("/dashboard/conversations?status=asking");
  assert.equal(response.status(), 401);
  await page.getByLabel("API token").fill(hostile("token"));
  await press("Sign in");
  assert.match(await text(), /not the API token/);
  assert.deepEqual(await page.context().cookies(), []);

  await page.getByLabel("API token").fill(world.token);
  await press("Sign in");
  assert.equal(page.url(), `${world.url}/dashboard/conversations?status=asking`);
  const [{ name, value, httpOnly, sameSite }] = await page.context().cookies();
  assert.deepEqual([httpOnly, sameSite, value.includes(world.token)], [true, "Lax", false]);

  const statusWith = async (session, path = "/dashboard") =>
    (await world.get(path, { token: null, headers: { cookie: `${name}=${session}` } })).status;
  assert.equal(await statusWith(value), 200);
  assert.equal(await statusWith(value, "/doctor"), 401, "the cookie opens no other route");
  assert.equal(await statusWith(`9${value}`), 401, "its expiry cannot be moved");

  await press("Sign out");
  assert.deepEqual([await page.title(), await page.context().cookies()], ["Sign in · Concierge", []]);
  assert.equal(await statusWith(value), 401, "a copy of the cookie ends with the session");
  await page.getByLabel("API token").fill(world.token);
  await press("Sign in");
  const [second] = await page.context().cookies();
  assert.equal(await statusWith(second.value, "/dashboard/jbos"), 404);
  await world.advance(12 * 3_600_000);
  assert.equal(await statusWith(second.value), 401, "it lasts twelve hours");

  for (const next of [
    "https://elsewhere.test/dashboard",
    "//elsewhere.test",
    "/dashboard/..//elsewhere.test",
  ]) {
    const answer = await world.post(
      "/dashboard/sign-in",
      `${new URLSearchParams({ token: world.token, next })}`,
    );
    assert.equal(answer.headers.get("location"), "/dashboard", next);
  }
  await world.restart({ settings: { API_TOKEN: undefined } });
  const closed = await world.post("/dashboard/sign-in", "token=", { token: null });
  assert.deepEqual([closed.status, /API_TOKEN is not set/.test(closed.text)], [503, true]);
});

test("a form from another site, or without its token, does nothing", { skip }, async (t) => {
  const world = await start(t);
  const issue = world.repo.openIssue(THIN);
  await world.idle();
  const { page, press, text } = await signedIn(t, world, pageOf(issue));
  const csrf = await page.locator("[name=csrf]").first().inputValue();

  await page.locator("main [name=csrf]").evaluate((field) => field.remove());
  await press("Finalize");
  assert.match(await text(), /out of date/);

  // Another port is the same site, as another Worker under one workers.dev name is, so the cookie is sent.
  const form = `<link rel=icon href=data:,><form method=post action="${world.url}${pageOf(issue)}">
    <input name=csrf value=${csrf}><button name=do value='{"Survey":"acme/widgets"}'>Win</button></form>`;
  world.github.route("GET /outside/neighbour", () => ({
    headers: { "content-type": "text/html" },
    body: form,
  }));
  await page.goto(`${world.github.url}/outside/neighbour`);
  await press("Win");
  assert.match(await text(), /another site/);

  const other = await signedIn(t, world, pageOf(issue));
  await other.page
    .locator("main [name=csrf]")
    .evaluate((field, value) => Object.assign(field, { value }), csrf);
  await other.press("Finalize");
  assert.match(await other.text(), /out of date/, "a token is good for its own session alone");

  await world.idle();
  assert.equal(issue.commentsBy(world.bot).length, 1);
});

test("the policy would stop markup that slipped through", { skip }, async (t) => {
  const world = await start(t);
  const { page, surprises } = await signedIn(t, world, "/dashboard");
  const blocked = await page.evaluate(async () => {
    const directives = [];
    const all = new Promise((done) => {
      addEventListener(
        "securitypolicyviolation",
        (event) => directives.push(event.effectiveDirective) === 3 && done(),
      );
    });
    const markup = `<script>alert(1)</script><img src="/pwned"><p style="color: red">`;
    document.body.append(document.createRange().createContextualFragment(markup));
    await all;
    return directives.sort();
  });
  assert.deepEqual(blocked, ["img-src", "script-src-elem", "style-src-attr"]);
  const policy = (await page.reload()).headers()["content-security-policy"];
  assert.match(policy, /^default-src 'none';.*form-action 'self';.*frame-ancestors 'none'/);
  assert.ok(!surprises.splice(0).includes("1"));
});

test("hostile text stays text in every field, and fits a phone", { skip }, async (t) => {
  // The critic is asked only about what would be posted.
  const asking = { step: "ask", questions: [{ field: "version", text: "Which version do you use?" }] };
  const model = ({ name, blank }) =>
    name.endsWith("_critique")
      ? Object.fromEntries(
          Object.keys(blank).map((key) => [
            key,
            { evidence: hostile("evidence"), yes: key !== "detail_fits" },
          ]),
        )
      : { reasoning: hostile("reasoning"), category: "runtime_error", ...asking };
  // The hostile text reads as code, which is enough to start on. A required field still gets a question.
  const files = { ".github/concierge.yml": "mode: shadow\nfields: { version: { need: required } }\n" };
  const world = await start(t, { model, repo: { files } });
  const issue = world.repo.openIssue({
    title: `Crash ${hostile("title")}`,
    body: `It crashes. ${hostile("body")}`,
    author: hostile("login"),
  });
  await world.idle();
  issue.comment(
    `Steps to reproduce: run ${hostile("answer")}\nVersion: 2.4.1\n\`\`\`\nError: ${hostile("log")}\n\`\`\``,
  );
  const broken = world.addRepo("acme/broken", { files: { ".github/concierge.yml": `<img id=pwned>: 1\n` } });
  const misconfigured = broken.openIssue(THIN);
  const pull = world.repo.openPull({ title: hostile("pull"), files: { "src/export.js": "a" } });
  const responses = fixedAll(pull.review({ comments: [inlineFinding(0)] }).comments, pull.head.sha);
  responses.responses[0][hostile("key")] = 1;
  await world.idle();
  world.github.fail({ on: /^POST .*\/comments/, with: NO_PERMISSION(hostile("refusal")), times: Infinity });
  await world.post(`${pull.path}/responses`, responses);
  const parked = world.addRepo("acme/other").openIssue(THIN);
  await world.idle();

  const { page, press } = await signedIn(t, world, "/dashboard", { viewport: PHONE });
  const shows = async (...fields) => {
    await page.locator("details").evaluateAll((all) => all.map((it) => Object.assign(it, { open: true })));
    const text = await page.locator("main").innerText();
    for (const field of fields)
      assert.ok(text.includes(`${field}"'></textarea>`), `${field} on ${page.url()}`);
    assert.equal(await page.locator("script, img, #pwned, [onerror], [href^=javascript]").count(), 0);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width, page.url());
    return text;
  };
  await shows("title", "login");
  for (const [path, ...fields] of [
    ["/dashboard/conversations", "title", "login"],
    [pageOf(issue), "title", "body", "login", "answer", "log", "reasoning", "evidence"],
    [pageOf(parked), "refusal"],
    ["/dashboard/jobs", "refusal"],
    ...["repo", "status", "before"].map((name) => [
      `/dashboard/conversations?${name}=${encodeURIComponent(hostile(name))}`,
    ]),
    [`/dashboard/conversations/acme/${encodeURIComponent(hostile("name"))}/1`],
  ]) {
    await page.goto(path);
    await shows(...fields);
  }
  await page.goto(pageOf(misconfigured));
  assert.match(await shows(), /<img id=pwned>/);

  for (const [path, button, ...labels] of [
    ["/dashboard/conversations", "Show", "User"],
    ["/dashboard/preview", "Preview this text", "Title", "Body"],
    ["/dashboard/preview", "Preview this issue", "Issue"],
  ]) {
    await page.goto(path);
    const field = (name) => page.getByRole("textbox", { name, exact: true });
    for (const label of labels) await field(label).fill(hostile(label));
    await press(button);
    await shows();
    for (const label of labels) assert.equal(await field(label).inputValue(), hostile(label));
  }
});

test("the keyboard alone leads from signing in to why the bot spoke, or did not", { skip }, async (t) => {
  const world = await start(t);
  world.repo.openIssue(THIN).comment("Same here.", "bystander");
  await world.idle();
  const { page, text } = await newTab(t, world, { colorScheme: "dark" });
  const tabTo = async (name) => {
    for (let presses = 0; presses < 30; presses++) {
      await page.keyboard.press("Tab");
      const { label, outline } = await page.evaluate(() => {
        const focused = document.activeElement;
        return { label: focused.textContent, outline: getComputedStyle(focused).outlineStyle };
      });
      if (label?.startsWith(name)) return assert.equal(outline, "solid");
    }
    assert.fail(`Tab never reaches ${name}`);
  };
  const enter = () => Promise.all([page.waitForEvent("load"), page.keyboard.press("Enter")]);

  await page.goto("/dashboard");
  await page.locator("input:focus").waitFor();
  await page.keyboard.type(world.token);
  await enter();
  await tabTo("Skip to the content");
  for (const link of ["Conversations", THIN.title]) {
    await tabTo(link);
    await enter();
  }
  assert.match(await text(), /Silent.*has not said .?\/diagnose.*Asked.*Required fields are missing/s);
  assert.doesNotMatch(await text(), /SearchIssues/);
  await tabTo("Research");
  await page.keyboard.press("Enter");
  assert.match(await text(), /SearchIssues .*import/i);
});

test("the buttons retry a parked event, finalize and loop again", { skip }, async (t) => {
  const world = await start(t);
  world.github.fail({
    on: /^POST .*\/comments$/,
    with: NO_PERMISSION("Resource not accessible by integration"),
  });
  const issue = world.repo.openIssue(THIN);
  await world.idle();
  const { page, press, text } = await signedIn(t, world, "/dashboard");
  assert.match(await text(), /1 parked job/);
  await page.goto(pageOf(issue));
  assert.match(await text(), /parked Triage: .*not accessible/s);

  for (const [button, said, heading] of [
    ["Retry", /Loop 1 of 3/, "Asked"],
    ["Finalize", /### Brief/, "Briefed"],
    ["Loop again", /Loop 2 of/, "Asked"],
  ]) {
    const comments = issue.comments.length;
    await press(button);
    await world.idle();
    await page.reload();
    assert.equal(await page.locator("article h2").first().innerText(), heading);
    assert.equal(issue.comments.length, comments + 1);
    assert.match(issue.comments.at(-1).body, said);
  }
  await page.goto("/dashboard");
  assert.doesNotMatch(await text(), /parked/);
});

test("a preview shows the reply while the bot is off, and writes nothing", { skip }, async (t) => {
  const config = "mode: off\nlimits:\n  rounds: 2\n";
  const world = await start(t, { repo: { files: { ".github/concierge.yml": config } } });
  world.github.webhooks.quietly(() => world.repo.openIssue({ ...THIN, author: "zoe" }));
  const { page, press, text } = await signedIn(t, world, "/dashboard/preview");
  await page.getByLabel("Title").fill(THIN.title);
  await page.getByLabel("Body").fill(THIN.body);
  await press("Preview this text");
  assert.match(await text(), /would have said.*How can we reproduce it.*Loop 1 of 3/s);
  await press("Jobs", "link");
  await page.goBack();
  assert.equal(await page.getByLabel("Body").inputValue(), THIN.body);
  await page.goBack();
  assert.equal(await page.getByLabel("Body").inputValue(), THIN.body);

  for (const [name, expected] of [
    ["acme/widgets#1", /would have said\s+@zoe .*Loop 1 of 2/s],
    ["acme/widgets#2", /not found|404/i],
    ["widgets", /owner\/repo#12/],
  ]) {
    await page.getByRole("textbox", { name: "Issue" }).fill(name);
    await press("Preview this issue");
    assert.match(await text(), expected);
  }
  await world.idle();
  assert.equal(world.github.writes.length, 0);
});

test("response jobs show their progress and outcomes, and a parked one is retried", { skip }, async (t) => {
  const world = await start(t);
  const pull = world.repo.openPull({ title: "A change", files: { "src/export.js": "a" } });
  const { comments } = pull.review({ comments: [0, 1].map(inlineFinding) });
  const post = (commit) => world.post(`${pull.path}/responses`, fixedAll(comments, commit));
  await world.idle();
  assert.equal((await post("abc1234")).status, 422);
  world.github.fail({
    on: /^POST .*\/pulls\/.*\/comments/,
    with: world.github.rateLimit("secondary", 100),
    after: 1,
  });
  assert.equal((await post(pull.head.sha)).status, 202);

  const { page, press, text } = await signedIn(t, world, "/dashboard/jobs");
  await page.locator("summary").last().click();
  assert.match(
    await text(),
    /acme\/widgets#1.*running.*1 of 2 writes tried.*Waiting.*rejected.*\/commit.*abc1234/s,
  );
  await world.idle();
  await page.reload();
  assert.match(await text(), /done.{0,80}2 posted/s);
  assert.match(await text(), /posted Comment \d+ To coderabbitai\S*, on \w+/);
  await page.goto("/dashboard/jobs?pull=acme/widgets/1");
  const link = page.getByRole("link", { name: `Comment ${comments[0].id}` });
  assert.match(await link.getAttribute("href"), /\/pull\/1#/);

  world.github.fail({
    on: /^GET .*\/pulls\/1$/,
    with: NO_PERMISSION("Resource not accessible by integration"),
  });
  await post(pull.head.sha);
  await world.idle();
  await page.goto("/dashboard/jobs");
  assert.match(await text(), /parked.*failed.*not accessible/s);
  await page.goto("/dashboard");
  await press("1 parked job", "link");
  await press("Retry all");
  await world.idle();
  await press("Reload", "link");
  assert.doesNotMatch(await text(), /parked|failed/);
  assert.match(await text(), /2 unchanged/);
});
