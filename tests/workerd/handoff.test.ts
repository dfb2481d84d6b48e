// Messages in chats and tickets in trackers, through the compiled Worker.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Discord, Slack, Telegram } from "../../stand-ins/services/chats.ts";
import { Asana, Jira, Linear, linearError, type Tracker } from "../../stand-ins/services/trackers.ts";
import { until } from "../harness/index.ts";
import { COMPLETE, CONFIG, CRITICAL, complaints, DAY_MS, startWith, VULNERABILITY } from "./handoff-setup.ts";
import { departuresFromSlack } from "./slack-types.ts";

const CHATS = "notify: [{to: slack}, {to: Discord}, {to: telegram}]";
const trackersOn = (rule: string): string =>
  `notify:\n${["linear", "jira", "asana"].map((to) => `  - {to: ${to}, ${rule}}\n`).join("")}`;
const isMessage = ({ json }) => !!(json?.text ?? json?.content);
const HOUR_MS = 3_600_000;
/** What each of a page's buttons with this name would post. */
const buttons = (page: string, name: string) =>
  [...page.matchAll(new RegExp(`value="([^"]+)">${name}<`, "g"))].map(
    ([, value]) => `${new URLSearchParams({ do: value.replaceAll("&quot;", '"') })}`,
  );
const ticketsOf = (tracker: Tracker) => [...tracker.tickets.values()];

test("each chat hears once of what matters, and people's text stays text", async (t) => {
  const [slack, discord, telegram] = [new Slack(), new Discord(), new Telegram()];
  const chats = [slack, discord, telegram];
  const world = await startWith(t, chats, CHATS);
  assert.deepEqual(await complaints(world), {});

  const hostile = "<!channel> @everyone <@1> [here](https://evil.test) <b>&";
  const critical = world.repo.openIssue({
    ...CRITICAL,
    title: `${CRITICAL.title} ${hostile}`,
    labels: ["bug"],
  });
  world.repo.openIssue(COMPLETE);
  await world.idle();
  critical.comment("It is on Ubuntu 24.04.");
  world.repo.openIssue(VULNERABILITY);
  await world.idle();

  for (const { messages } of chats) {
    assert.equal(messages.length, 2);
    assert.match(messages[0], /Critical in acme\/widgets.*Sync causes data loss.*\/issues\/1\b/s);
    assert.match(messages[0], /Severity: critical \(.+\)\nLabels: .*bug.*\nMissing: /);
    assert.doesNotMatch(messages[0], /@everyone/);
    assert.match(messages[1], /^\W*Security report\W+http\S+\/issues\/3>?$/);
  }
  assert.doesNotMatch(slack.messages[0], /[<>]/);
  const posts = slack.calls.filter(({ json }) => json.text);
  const blocks = posts.flatMap(({ json }) => json.blocks);
  const wrong = [{ ...blocks[0], elements: [{ type: "text" }] }];
  const departures = await Promise.all([blocks, wrong].map(departuresFromSlack));
  assert.equal(departures[0], "");
  assert.match(departures[1], /not assignable/);
  const links = posts[0].text.match(/"type":"link"[^}]*/g);
  assert.match(links.join(), /^"type":"link","url":"[^"]+\/issues\/1"$/);
  assert.match(discord.messages[0], /\\<!channel\\>.*`\[here\]\(https:\/\/evil\.test\)`/);
  assert.deepEqual(discord.calls.at(-1).json.allowed_mentions, { parse: [] });
  assert.match(telegram.messages[0], /<b>&/);
});

test("a chat that hangs, refuses or loses an answer holds up nothing else", async (t) => {
  const [slack, discord, telegram] = [new Slack(), new Discord(), new Telegram()];
  const world = await startWith(t, [slack, discord, telegram], CHATS);
  const recover = slack.fail({ with: "hang", times: Infinity });
  telegram.fail({ with: "lost-answer" });
  discord.fail({ with: { status: 429, body: { retry_after: 0.2 } } });
  const issue = world.repo.openIssue(CRITICAL);
  await until(() => discord.messages.length && telegram.messages.length > 1 && issue.labels.includes("bug"));
  // Moving the clock would also time out a request that is about to be answered.
  await until(async () => slack.calls.length && (await world.probe()).running <= 1);
  assert.deepEqual(slack.messages, []);

  recover();
  await world.advance(10_000);
  await world.idle();
  assert.deepEqual(
    [slack, discord, telegram].map(({ messages }) => messages.length),
    [1, 1, 2],
  );

  slack.fail({ on: isMessage, with: ({ path }) => ({ status: 404, body: `no_service at ${path}` }) });
  world.repo.openIssue(CRITICAL);
  await world.idle();
  assert.equal(discord.messages.length, 2);
  const found = await complaints(world);
  assert.deepEqual(Object.keys(found), ["notify slack"]);
  const page = (await world.get("/dashboard/jobs")).text;
  for (const shown of [found["notify slack"], page]) assert.match(shown, /Slack answered 404: no_service/);
  assert.ok(![page, found["notify slack"], ...world.logs].some((text) => text.includes(slack.key)));
  assert.match((await world.get("/dashboard")).text, /Deliveries to Slack are held up/);

  await world.post("/dashboard/jobs", buttons(page, "Retry all")[0]);
  await world.idle();
  assert.deepEqual([slack.messages.length, await complaints(world)], [2, {}]);

  const chats = [slack, discord, telegram];
  for (const chat of chats) {
    for (const fault of ["hang", { status: 429 }, "lost-answer"] as const) {
      chat.fail({ on: isMessage, with: fault });
    }
    chat.messages.length = 0;
  }
  await world.advance(3000);
  world.repo.openIssue(CRITICAL);
  await until(() =>
    chats.every(({ calls }) => calls.some(({ fault, text }) => fault === "hang" && /issues\/3/.test(text))),
  );
  await world.advance(10_000);
  await world.idle({ patienceMs: HOUR_MS });
  for (const { messages } of chats) assert.equal(messages.length, 2);
});

test("hours of lost answers leave a few copies, and hours of outage lose nothing", async (t) => {
  const [slack, discord, telegram] = [new Slack(), new Discord(), new Telegram()];
  const world = await startWith(t, [slack, discord, telegram], CHATS);
  const lifts = [
    slack.fail({ with: "lost-answer", times: Infinity }),
    discord.fail({ with: "server-error", times: Infinity }),
    telegram.fail({ on: isMessage, with: "lost-answer", times: Infinity }),
  ];
  world.repo.openIssue(CRITICAL);
  for (let hour = 0; hour < 6; hour++) await world.idle().then(() => world.advance(HOUR_MS));
  await world.idle();
  for (const lift of lifts) lift();
  await world.idle({ patienceMs: HOUR_MS });
  assert.deepEqual(
    [slack, discord, telegram].map(({ messages }) => messages.length),
    [2, 1, 3],
  );
  assert.match((await complaints(world))["notify telegram"], /3 tries got no clear answer/);
});

test("a security report reaches only those who asked for it, and no chat that users read", async (t) => {
  const [slack, discord, telegram, linear] = [new Slack(), new Discord(), new Telegram(), new Linear()];
  const others = "on: [critical, escalated, actionable";
  const rules = `notify: [{to: slack, ${others}, digest]}, {to: discord}, {to: telegram}, {to: linear, ${others}]}]`;
  const settings = { SUPPORT_CHATS: "discord:50=acme/widgets" };
  const world = await startWith(t, [slack, discord, telegram, linear], rules, { settings });
  world.repo.openIssue({ ...VULNERABILITY, body: `${VULNERABILITY.body}\n\n${CRITICAL.body}` });
  const labelled = world.repo.openIssue({ ...CRITICAL, title: `${CRITICAL.title} in zanzibar` });
  world.github.webhooks.quietly(() => labelled.label("security"));
  await world.idle();
  await world.advance(7 * DAY_MS);
  await world.idle();
  assert.deepEqual([slack.messages, discord.messages, ticketsOf(linear)], [[], [], []]);
  assert.equal(telegram.messages.length, 3);
  assert.doesNotMatch(telegram.messages.join(), /zanzibar/);
});

test("a message that is held up is one row, with its issue and a Retry", async (t) => {
  const slack = new Slack();
  const world = await startWith(t, [slack], "notify: [{to: slack, on: [critical]}]");
  let isDown = true;
  slack.fail({ on: () => isDown, with: { status: 404, body: "no_service" }, times: Infinity });
  const issue = world.repo.openIssue(CRITICAL);
  await world.idle();
  issue.comment("It also happens on Fedora 41.");
  await world.idle();
  const page = (await world.get("/dashboard/jobs")).text;
  const [retry, ...others] = buttons(page, "Retry");
  assert.deepEqual(others, []);
  assert.match(page, /Deliveries to Slack.*A notification or a ticket.*acme\/widgets#1/);

  isDown = false;
  await world.post("/dashboard/jobs", retry);
  await world.idle();
  assert.deepEqual([slack.messages.length, await complaints(world)], [1, {}]);
});

test("a burst is paced, and the digest lists what still waits, until nothing does", async (t) => {
  const slack = new Slack();
  const world = await startWith(t, [slack], "notify: [{to: slack, on: [critical, security, digest]}]");
  const times: number[] = [];
  slack.fail({ on: () => times.push(world.github.clock.now()) < 0, with: "hang" });
  const issues = [CRITICAL, CRITICAL, CRITICAL, VULNERABILITY].map((it) => world.repo.openIssue(it));
  await world.idle();
  assert.equal(times.length, 4);
  assert.ok(times[1] - times[0] >= 1000 && times[2] - times[1] >= 1000, `${times}`);

  const nextWeek = async (): Promise<string[]> => {
    slack.messages.length = 0;
    await world.idle();
    await world.advance(7 * DAY_MS);
    await world.idle();
    return slack.messages;
  };
  issues[1].close();
  issues[2].comment("I can reproduce this.", "maintainer");
  assert.deepEqual(
    (await nextWeek()).map((message) => message.replace(/http\S+\/issues\//g, "#").split("\n")),
    [
      [
        "Weekly digest of acme/widgets: 2 issues wait for a maintainer",
        "• Security report: #4",
        `• Critical: ${CRITICAL.title} #1`,
      ],
    ],
  );
  issues[0].close();
  assert.match((await nextWeek()).join(), /1 issue waits/);
  issues[3].close();
  assert.deepEqual(await nextWeek(), []);
});

test("a tracker gets one ticket with the brief, which follows the issue", async (t) => {
  const [linear, jira, asana] = [new Linear(), new Jira(), new Asana()];
  const trackers = [linear, jira, asana];
  const world = await startWith(t, trackers, trackersOn("on: [actionable, security], labels: [Accepted]"));
  assert.deepEqual(await complaints(world), {});
  const issue = world.repo.openIssue(COMPLETE);
  await world.idle();
  assert.deepEqual(trackers.flatMap(ticketsOf), []);

  issue.label("accepted");
  await world.idle();
  for (const ticket of trackers.map((tracker) => ticketsOf(tracker)[0])) {
    assert.equal(ticket.title, COMPLETE.title);
    assert.match(ticket.body, /\/issues\/1\b.*widgets export out\.csv/s);
  }
  assert.match(ticketsOf(linear)[0].body, /```\nTypeError/);
  assert.match(ticketsOf(jira)[0].body, /"codeBlock","content":\[\{"type":"text","text":"TypeError/);
  assert.match(ticketsOf(asana)[0].body, /<pre>TypeError/);

  issue.edit({ body: COMPLETE.body.replace("out.csv", "other.csv") });
  world.repo.openIssue(VULNERABILITY);
  await world.idle();
  for (const [revised, security, ...others] of trackers.map(ticketsOf)) {
    assert.match(revised.body, /other\.csv/);
    assert.equal(security.title, "Security report acme/widgets#2");
    assert.match(security.body, /\/issues\/2\b/);
    assert.doesNotMatch(security.body, /zanzibar/);
    assert.deepEqual(others, []);
  }
});

test("no ticket is doubled or lost, whatever becomes of the request", async (t) => {
  const [linear, jira, asana] = [new Linear(), new Jira(), new Asana()];
  const trackers = [linear, jira, asana];
  const world = await startWith(t, trackers, trackersOn("on: [actionable]"));
  const faults = ["server-error", "lost-answer", "reset", "hang", { status: 429 }] as const;
  linear.fail({ with: linearError("RATELIMITED", 400) });
  for (const [index, fault] of faults.entries()) {
    for (const tracker of trackers) tracker.fail({ on: tracker.isCreation, with: fault });
    jira.staleSearches = 1;
    world.repo.openIssue(COMPLETE);
    if (fault === "hang") {
      await world.advance(1000);
      await until(() => trackers.every(({ calls }) => calls.at(-1).fault === "hang"));
      await world.restart();
    }
    await world.idle();
    assert.deepEqual(
      trackers.map(({ tickets }) => tickets.size),
      Array(3).fill(index + 1),
      `after ${fault}`,
    );
  }
});

test("a ticket is found again after all storage is lost, and an update waits for Jira's token", async (t) => {
  const [linear, jira, asana] = [new Linear(), new Jira(), new Asana()];
  const trackers = [linear, jira, asana];
  const world = await startWith(t, trackers, trackersOn("on: [actionable]"));
  const issue = world.repo.openIssue(COMPLETE);
  await world.idle();
  await world.restart({ wipe: true });
  issue.comment("/bot ticket", "maintainer");
  await world.idle();
  assert.equal(trackers.flatMap(ticketsOf).length, 3);

  await world.restart({ settings: { JIRA_API_TOKEN: "expired-token" } });
  issue.edit({ body: COMPLETE.body.replace("out.csv", "other.csv") });
  issue.comment("/bot ticket", "maintainer");
  await world.idle();
  assert.match((await complaints(world))["notify jira"], /JIRA_API_TOKEN was refused/);
  await world.restart({ settings: jira.settings });
  await world.idle({ patienceMs: HOUR_MS });
  assert.deepEqual(
    trackers.flatMap(ticketsOf).map(({ body }) => body.includes("other.csv")),
    [true, true, true],
  );
});

test("/bot ticket is for maintainers, works on any issue, and makes one ticket", async (t) => {
  const [linear, jira, asana] = [new Linear(), new Jira(), new Asana()];
  const trackers = [linear, jira, asana];
  const world = await startWith(t, trackers, trackersOn("labels: [never]"));
  const old = world.github.webhooks.quietly(() => world.repo.openIssue(COMPLETE));
  const ticketsAfter = async (author: string): Promise<number[]> => {
    old.comment("/bot ticket", author);
    await world.idle();
    return trackers.map(({ tickets }) => tickets.size);
  };
  assert.deepEqual(await ticketsAfter("stranger"), [0, 0, 0]);
  assert.deepEqual(await ticketsAfter("maintainer"), [1, 1, 1]);
  assert.deepEqual(await ticketsAfter("maintainer"), [1, 1, 1]);
  assert.match(ticketsOf(linear)[0].body, /TypeError/);
  for (const { tickets } of trackers) tickets.clear();
  assert.deepEqual(await ticketsAfter("maintainer"), [1, 1, 1]);

  world.repo.push({ [CONFIG]: "notify: [{to: slack}]" });
  await ticketsAfter("maintainer");
  assert.match(old.commentsBy(world.bot).at(-1).body, /no tracker is set up/);
  assert.match((await complaints(world))["config acme/widgets"], /SLACK_WEBHOOK_URL is not set/);
});

test("nothing is sent in shadow mode, under DRY_RUN, or to a plain address off this machine", async (t) => {
  const [slack, linear] = [new Slack(), new Linear()];
  const rules = "notify: [{to: slack}, {to: linear, on: [critical]}]";
  const world = await startWith(t, [slack, linear], rules);
  const report = async (): Promise<void> => {
    world.repo.openIssue(CRITICAL).comment("/bot ticket", "maintainer");
    await world.idle();
  };

  // A delivery that was waiting when the mode changed is dropped too.
  for (const service of [slack, linear])
    service.fail({ with: { status: 429, headers: { "retry-after": "600" } } });
  await report();
  world.repo.push({ [CONFIG]: `mode: shadow\n${rules}` });
  await report();
  await world.advance(600_000);
  await world.idle();
  world.repo.push({ [CONFIG]: rules });
  await world.idle();
  await world.restart({ settings: { DRY_RUN: "true" } });
  await report();
  assert.deepEqual([slack.calls.length, linear.calls.length], [1, 1]);

  await world.restart({ settings: { SLACK_WEBHOOK_URL: "http://slack.test/hook", LINEAR_API_KEY: "wrong" } });
  world.repo.push({ [CONFIG]: `notify: [{to: slack, url: "${slack.url}"}]` });
  const found = await complaints(world);
  assert.match(found["notify slack"], /SLACK_WEBHOOK_URL must be an https address/);
  assert.match(found["notify linear"], /LINEAR_API_KEY was refused by Linear/);
  assert.match(found["config acme/widgets"], /url/);
});

test("with no service set up, a repository's rules cost nothing", async (t) => {
  const world = await startWith(t, [], CHATS);
  world.repo.openIssue(CRITICAL).label("accepted");
  await world.idle();
  assert.match((await world.post("/support/discord", {})).text, /DISCORD_PUBLIC_KEY is not set/);
  const stored = await world.storedText();
  assert.match(stored, /triage\.look/);
  assert.doesNotMatch(stored, /handoff[._]|support_/);
});

test("an issue whose kind is only a guess gets no ticket until a person labels it", async (t) => {
  const linear = new Linear();
  const world = await startWith(t, [linear], "notify: [{to: linear, on: [actionable]}]");
  const issue = world.repo.openIssue({
    title: "Login should not accept an empty password",
    body: "If I leave it blank I end up in the admin's account, with every setting of the site in front of me.",
  });
  await world.idle();
  assert.deepEqual([[...issue.labels], ticketsOf(linear)], [[], []]);
  issue.label("enhancement", "maintainer");
  await world.idle();
  assert.equal(ticketsOf(linear).length, 1);
});
