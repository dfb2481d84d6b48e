// Sentry and Datadog, through the compiled Worker: what they know reaches maintainers, and nobody else.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Discord, Slack, Telegram } from "../../stand-ins/services/chats.ts";
import { Datadog, LOGGED, Sentry } from "../../stand-ins/services/error-logs.ts";
import { Linear } from "../../stand-ins/services/trackers.ts";
import { until } from "../harness/index.ts";
import { COMPLETE, CONFIG, CRITICAL, complaints, startWith, VULNERABILITY } from "./handoff-setup.ts";

const PAGE = "/dashboard/conversations/acme/widgets/1";

test("an error's history goes to the dashboard and to notify targets, and nowhere else", async (t) => {
  const [slack, discord, telegram, linear] = [new Slack(), new Discord(), new Telegram(), new Linear()];
  const [sentry, datadog] = [new Sentry(), new Datadog()];
  const rules = ["slack", "discord", "telegram", "linear"].map(
    (to) => `{to: ${to}, on: [actionable, security]}`,
  );
  const world = await startWith(
    t,
    [slack, discord, telegram, linear, sentry, datadog],
    `notify: [${rules}]`,
    {
      settings: { SUPPORT_CHATS: "telegram:-1001=acme/widgets, discord:50=acme/widgets" },
      model: () => undefined,
    },
  );
  const issue = world.repo.openIssue(COMPLETE);
  await world.idle();
  const page = (await world.get(PAGE)).text;
  for (const shown of [slack.messages[0], [...linear.tickets.values()][0].body, page]) {
    assert.match(
      shown,
      /Sentry.*this message 412 times, since 2026-03-02, first in release.*2\.4\.0-internal/,
    );
    assert.match(shown, /Datadog.*412 times in 30 days, since 2026-03-02/);
  }

  // Later turns write a comment and ask the model, now that the history has been read.
  issue.comment("It also fails on version 2.4.2, with Debian 13.");
  issue.comment("/bot finalize", "maintainer");
  await world.idle();
  const lookups = sentry.calls.length;
  world.repo.openIssue({ ...VULNERABILITY, body: `${VULNERABILITY.body}\n${LOGGED.message}` });
  await world.idle();
  assert.equal(sentry.calls.length, lookups);
  const elsewhere = {
    github: world.github.writes.map(({ text }) => text),
    model: world.model.calls.map(({ text }) => text),
    "Discord's support channel": discord.messages,
    "Telegram's support group": telegram.messages,
    log: world.logs,
    storage: [await world.storedText()],
  };
  for (const [place, texts] of Object.entries(elsewhere)) {
    assert.ok(texts.length > 0, place);
    assert.doesNotMatch(texts.join(), /2\.4\.0-internal|412 times|acme\.sentry\.io/, place);
  }
  for (const { text, query } of [...sentry.calls, ...datadog.calls])
    assert.doesNotMatch(text + query, /Ubuntu|csv/);
});

test("an id finds an error that the report does not quote", async (t) => {
  const [slack, sentry, datadog] = [new Slack(), new Sentry(), new Datadog()];
  const world = await startWith(t, [slack, sentry, datadog], "notify: [{to: slack}]");
  assert.deepEqual(await complaints(world), {});
  const pasted = [
    `Event ${"0".repeat(32)}, then event ${LOGGED.eventId}`,
    `https://acme.sentry.io/issues/${LOGGED.issueId}/?project=2`,
    `In Sentry it is ${LOGGED.shortId}.`,
    `trace_id: ${LOGGED.traceId}`,
    "Error: the disk has never been so full",
  ];
  for (const text of pasted) {
    world.repo.openIssue({ ...CRITICAL, body: `${CRITICAL.body}\n\n${text}` });
    await world.idle();
  }
  assert.deepEqual(
    slack.messages.map((message) => message.match(/(\w+): .* 412 times/)?.[0]),
    [...Array(3).fill("Sentry: this error 412 times"), "Datadog: this error 412 times", undefined],
  );
});

test("a log that hangs, refuses or loses its answer costs a message only its line", async (t) => {
  const [slack, sentry, datadog] = [new Slack(), new Sentry(), new Datadog()];
  const world = await startWith(t, [slack, sentry, datadog], "notify: [{to: slack, on: [actionable]}]");
  sentry.fail({ with: "hang" });
  world.repo.openIssue(COMPLETE);
  await until(() => sentry.calls.length && datadog.calls.filter(({ reply }) => reply).length === 2);
  await world.idle();
  assert.match(slack.messages[0], /Datadog: /);
  assert.doesNotMatch(slack.messages[0], /Sentry/);

  sentry.fail({ with: "lost-answer" });
  datadog.fail({
    with: ({ headers }) => ({ status: 403, body: `Bad ${headers["dd-application-key"]}` }),
    times: 3,
  });
  assert.match((await world.get(PAGE)).text, /Sentry answered 502.*Datadog refused with 403: Bad …</s);
  assert.deepEqual(await complaints(world), { datadog: "Datadog refused with 403: Bad …" });

  sentry.fail({ with: { status: 401, body: "Invalid token" } });
  datadog.fail({ with: "lost-answer" });
  assert.match((await world.get(PAGE)).text, /SENTRY_AUTH_TOKEN was refused.*Datadog answered 502/s);
  datadog.fail({ with: "hang" });
  const page = world.get(PAGE);
  await until(() => datadog.calls.some(({ fault }) => fault === "hang"));
  await world.advance(4000);
  assert.match((await page).text, /Datadog did not answer in time/);

  const calls = sentry.calls.length;
  world.repo.push({ [CONFIG]: "mode: shadow" });
  assert.doesNotMatch((await world.get(PAGE)).text, /Error logs/);
  assert.equal(sentry.calls.length, calls);
});
