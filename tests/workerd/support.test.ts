// Support in Discord and Telegram, through the compiled Worker.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Slack } from "../../stand-ins/services/chats.ts";
import { LOGGED, Sentry } from "../../stand-ins/services/error-logs.ts";
import {
  DiscordApp,
  type Sender,
  type SupportChat,
  TelegramBot,
  telegramUser,
} from "../../stand-ins/services/support.ts";
import { until, type World } from "../harness/index.ts";
import { COMPLETE, CONFIG, complaints, DAY_MS, startWith, VULNERABILITY } from "./handoff-setup.ts";

const SUPPORT_CHATS = "discord:10=acme/widgets, telegram:direct=acme/widgets, telegram:-5=acme/widgets";
const THIN = "Hi! The export crashes since last week. Can @acme/core help?";
const SPAM = "Best online casino bonus! Buy now, call +1-800-555-0100 or visit https://casino.test";
const FILE = "File on GitHub";
const README = `# Widgets

## Changing the export delimiter

To change the delimiter of an export, set \`export.delimiter\` in \`widgets.toml\`. The default is a comma.

\`\`\`toml
[export]
delimiter = ";"
\`\`\`
`;

/** One person in one chat. Each action gives the bot's reply, if there is one. */
function person(world: World, chat: SupportChat, sender?: Sender) {
  const send = async (payload: object) => {
    const before = chat.replies.length;
    await chat.deliver(world, payload, world.github.clock);
    await world.idle();
    return chat.replies[before];
  };
  return {
    send,
    say: (text) => send(chat.message(text, sender)),
    press: (id) => send(chat.press(id, sender)),
  };
}

const filed = (world: World) => [...world.repo.issues.values()].filter(({ author }) => author === world.bot);

test("a thin report gets questions, and is filed once, when its author confirms", async (t) => {
  const [discord, telegram, slack, sentry] = [new DiscordApp(), new TelegramBot(), new Slack(), new Sentry()];
  const notify = "notify: [{to: slack, on: [actionable]}]";
  const world = await startWith(t, [discord, telegram, slack, sentry], notify, {
    settings: { SUPPORT_CHATS },
  });
  assert.deepEqual(await complaints(world), {});

  for (const [earlier, chat] of [discord, telegram].entries()) {
    const ann = person(world, chat);
    const questions = await ann.say(THIN);
    assert.match(questions.text, /\n1\\?\. .*\?/);
    assert.equal(questions.buttons[FILE], undefined);
    const outdated = (await ann.say(COMPLETE.body)).buttons[FILE];
    const offer = await ann.say("My config has https://ann:hunter2abc9@example.com in it.");
    assert.match(
      offer.text,
      /anyone can read it, with your name user1\?\n.*Title:.* The export crashes since last week/,
    );

    assert.match((await ann.press(outdated)).text, /earlier report/);
    assert.match((await person(world, chat, { user: 2 }).press(offer.buttons[FILE])).text, /earlier report/);
    assert.equal(filed(world).length, earlier);

    world.github.fail({ on: /^POST .*\/issues$/, with: earlier ? "reset" : "lost-answer" });
    const press = chat.press(offer.buttons[FILE]);
    assert.match((await ann.send(press)).text, new RegExp(`It is filed.*/issues/${earlier + 1}\\b`));
    assert.equal(await ann.send(press), undefined);
    assert.match((await ann.press(offer.buttons[FILE])).text, /It is filed/);
    const [issue, ...doubles] = filed(world).slice(earlier);
    assert.deepEqual([doubles, issue.commentsBy(world.bot), issue.labels.includes("bug")], [[], [], true]);
    assert.match(issue.body, /> 1\. .*```\nTypeError.*2\. Run `widgets export out.csv`.*by `user1`/s);
    assert.doesNotMatch(issue.body, /@acme|hunter2/);
    assert.match(slack.messages[earlier], /^Ready in acme\/widgets: The export crashes.*Sentry/s);
    assert.ok(!JSON.stringify(chat.replies).includes(LOGGED.release));
  }

  await person(world, telegram).say("The zanzibar importer crashes on start.");
  await world.advance(DAY_MS);
  await world.idle();
  assert.doesNotMatch(await world.storedText(), /zanzibar/);
});

test("an answer comes from the docs or an older issue, and a vulnerability is never filed", async (t) => {
  const telegram = new TelegramBot();
  const repo = { files: { "README.md": README } };
  const world = await startWith(t, [telegram], "", { settings: { SUPPORT_CHATS }, repo });
  world.repo.openIssue(COMPLETE);
  await world.idle();
  const ann = person(world, telegram);
  assert.match((await ann.say("/start")).text, /^Tell me what went wrong/);

  const answer = await ann.say("How do I change the export delimiter?");
  assert.match(answer.text, /^The documentation may answer this: http\S+README\.md.*export\.delimiter/s);
  assert.match((await ann.say("That solved it, thanks!")).text, /Nothing was filed/);

  await ann.say("How do I change the export delimiter?");
  const unhelped = await ann.say("I set that, and now the export crashes.");
  assert.doesNotMatch(unhelped.text, /documentation may answer/);
  await ann.press(unhelped.buttons.Discard);
  assert.match((await ann.say(SPAM)).text, /^I can't make a report/);

  const code = { type: "pre", offset: `🎉 ${COMPLETE.title}. `.length, length: LOGGED.message.length };
  const known = await ann.send(
    telegram.message(`🎉 ${COMPLETE.title}. ${LOGGED.message}`, {}, { entities: [code] }),
  );
  assert.match(known.text, /^This may be known already: http\S+\/issues\/1\n/);
  assert.match((await ann.press(known.buttons.Discard)).text, /Nothing was filed/);

  const warning = await ann.say(`${VULNERABILITY.title}. ${VULNERABILITY.body}`);
  assert.match(warning.text, /privately.*\/security\/policy$/);
  assert.deepEqual([warning.buttons, filed(world)], [{}, []]);
});

test("only signed requests from mapped chats are heard, and a private repository needs its chat named", async (t) => {
  const [discord, telegram] = [new DiscordApp(), new TelegramBot()];
  const settings = { SUPPORT_CHATS: `${SUPPORT_CHATS}, discord:12=acme/widgets` };
  const repo = { private: true, files: { "README.md": README } };
  const world = await startWith(t, [discord, telegram], "", { settings, repo });
  const { clock } = world.github;
  const body = JSON.stringify(discord.message(THIN));
  for (const [path, headers] of [
    ["discord", {}],
    ["discord", discord.proof(`${body} `, clock.now())],
    ["discord", discord.proof(body, clock.now() - DAY_MS)],
    ["discord", { ...discord.proof(body, clock.now()), "x-signature-ed25519": "00" }],
    ["telegram", { "x-telegram-bot-api-secret-token": "wrong" }],
  ] as const) {
    assert.equal((await world.post(`/support/${path}`, body, { headers })).status, 401);
  }
  assert.deepEqual((await discord.deliver(world, { type: 1 }, clock)).json, { type: 1 });
  for (const opensForm of [discord.interaction(2, { name: "support" }), discord.press("write")]) {
    assert.equal((await discord.deliver(world, opensForm, clock)).json.type, 9);
  }
  const unmapped = await telegram.deliver(world, telegram.message("/support help", { chat: -6 }));
  assert.match(unmapped.json.text, /not set up.*telegram:-6$/);

  const question = "How do I change the export delimiter?";
  const inGroup = person(world, telegram, { chat: -5 });
  assert.equal(await inGroup.say(question), undefined);
  for (const stranger of [person(world, discord), person(world, telegram)]) {
    assert.match((await stranger.say(question)).text, /^I can't give support/);
  }
  assert.match((await complaints(world))["support acme/widgets"], /private/);
  assert.match((await inGroup.say(`/support@widgets_bot ${question}`)).text, /export\.delimiter/);
  const command = discord.interaction(
    2,
    { options: [{ name: "text", type: 3, value: question }] },
    { chat: 12 },
  );
  assert.match((await person(world, discord).send(command)).text, /export\.delimiter/);
  const reply_to_message = {
    message_id: 1,
    chat: { id: -5, type: "supergroup" },
    from: telegramUser(TelegramBot.ID),
  };
  assert.ok(await inGroup.send(telegram.message("It ignores that key.", { chat: -5 }, { reply_to_message })));

  world.repo.push({ [CONFIG]: "mode: shadow" });
  assert.equal(await inGroup.say(`/support ${question}`), undefined);
  assert.match((await person(world, discord, { chat: 12 }).say(question)).text, /switched off/);
  telegram.commands = [];
  assert.match((await complaints(world))["support telegram"], /setMyCommands/);
  world.repo.push({ [CONFIG]: "" });
  await world.idle();
  await world.restart({ settings: { DRY_RUN: "true" } });
  assert.equal(await inGroup.say(`/support ${question}`), undefined);
});

test("limits hold for each person, and a reply outlasts a platform's failures", async (t) => {
  const [discord, telegram] = [new DiscordApp(), new TelegramBot()];
  const world = await startWith(t, [discord, telegram], "", { settings: { SUPPORT_CHATS } });
  const ann = person(world, telegram);
  const outcomes: string[] = [];
  for (const feature of ["dark colours", "sorting by weight", "printed labels", "barcode scanners"]) {
    let reply = await ann.say(`Feature request: please add ${feature}.`);
    while (!reply.buttons[FILE]) reply = await ann.say("I don't know.");
    outcomes.push((await ann.press(reply.buttons[FILE])).text.slice(0, 12));
  }
  assert.deepEqual(outcomes, [...Array(3).fill("It is filed."), "I have filed"]);

  const flood = [];
  for (let sent = 0; sent < 32; sent++)
    flood.push(await telegram.deliver(world, telegram.message("hi", { user: 2 })));
  assert.deepEqual(
    flood.slice(29).map(({ json }) => json?.text.slice(0, 12)),
    [undefined, "That is more", undefined],
  );
  await world.idle();

  // Discord's reply is an edit, so only Telegram's is doubled.
  for (const [chat, copies] of [
    [discord, 1],
    [telegram, 2],
  ] as const) {
    for (const fault of ["hang", { status: 429 }, "lost-answer"] as const) {
      chat.fail({ on: /sendMessage|@original/, with: fault });
    }
    chat.replies.length = 0;
    await world.advance(1000);
    await chat.deliver(world, chat.message(THIN, { user: 5 }), world.github.clock);
    await until(() => chat.calls.at(-1)?.fault === "hang");
    await world.advance(10_000);
    await world.idle({ patienceMs: 600_000 });
    assert.equal(chat.replies.length, copies);
  }

  discord.fail({ with: { status: 404, body: { message: "Unknown Webhook" } }, times: 3 });
  assert.ok(await person(world, discord, { user: 6 }).say(THIN));
  telegram.fail({ on: /sendMessage/, with: { status: 429, body: { parameters: { retry_after: 900 } } } });
  assert.equal(await person(world, telegram, { user: 6, chat: -5 }).say(`/support ${THIN}`), undefined);
  assert.ok(await person(world, telegram, { user: 7 }).say(THIN));
  await world.idle({ patienceMs: 900_000 });

  const kim = person(world, telegram, { user: 8 });
  const { buttons } = await kim.say(`${COMPLETE.title}\n${COMPLETE.body}`);
  world.repo.hasIssues = false;
  assert.match((await kim.press(buttons[FILE])).text, /takes no issues/);

  telegram.fail({ on: /sendMessage/, with: { status: 403, body: "bot was blocked by the user" } });
  telegram.fail({ on: /sendMessage/, with: { status: 400, body: "chat not found" } });
  for (const user of [3, 4]) await person(world, telegram, { user }).say(THIN);
  assert.match((await complaints(world))["support telegram"], /chat not found/);
  assert.match((await world.get("/dashboard/jobs")).text, /Deliveries to Telegram support.*chat not found/s);

  world.github.fail({ with: "server-error", times: Infinity });
  assert.match((await person(world, discord).say(THIN)).text, /can't reach the repository/);
});
