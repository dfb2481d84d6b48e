// Learning in the compiled Worker, and its pages in headless Chromium. tests/scenarios/learning has the rest.

import assert from "node:assert/strict";
import { test } from "node:test";
import { parse } from "yaml";
import { seeded, times } from "../../scripts/samples.ts";
import { launchBrowser } from "../harness/browser.ts";
import { start } from "../harness/index.ts";
import { hostile, PHONE, tabsOf } from "./tabs.ts";

const { browser, skip } = await launchBrowser();
const { signedIn } = tabsOf(browser);

const SUBJECTS = [
  ["audio", "speaker volume microphone muted headphones"],
  ["sync", "upload server conflict offline cloud"],
  [hostile("printing").slice(0, 50), "paper margin toner duplex tray"],
];
const AUDIO = { title: "The speaker volume is muted", body: "The speaker and the headphones are muted." };

/** A world that has learned from 90 closed issues. */
async function learned(t, options) {
  const world = await start(t, options);
  const random = seeded(1);
  world.github.webhooks.quietly(() =>
    times(90, (index) => {
      const [subject, words] = SUBJECTS[index % 3];
      const word = () => words.split(" ")[Math.floor(random() * 5)];
      const text = { title: `Broken ${word()} ${word()}`, body: `The ${word()} and ${word()} ${index}` };
      world.repo.openIssue({ ...text, labels: [subject, "bug"] }).close("maintainer", "not_planned");
    }),
  );
  assert.equal((await world.get(`${world.repo.path}/learning`)).json.ready, false);
  await world.idle();
  return world;
}

const quietly = (world, ...issues) =>
  world.github.webhooks.quietly(() => issues.map((issue) => world.repo.openIssue(issue)));

test("a new issue gets a learned label, which teaches nothing until a maintainer adds it", async (t) => {
  const world = await learned(t);
  const examples = async () =>
    (await world.get(`${world.repo.path}/learning`)).json.labels.find(({ name }) => name === "audio")
      .examples;
  const [old] = quietly(world, AUDIO);
  const { labels } = (await world.get(`${old.path}/suggestions`)).json;
  assert.deepEqual([labels.map(({ name }) => name), world.github.writes], [["audio"], []]);
  assert.ok(labels[0].because.every((number) => world.repo.issues.get(number).labels.includes("audio")));

  const issue = world.repo.openIssue(AUDIO);
  await world.idle();
  assert.ok(issue.labels.includes("audio"));
  assert.equal(await examples(), 30);
  old.label("audio");
  await world.idle();
  assert.equal(await examples(), 31);
});

test("the backlog comes into the inbox, where each press writes one thing", { skip }, async (t) => {
  const world = await learned(t);
  const crash = {
    title: "Crash when the calendar is imported from a zip archive",
    body: "Importing a calendar from a zip archive crashes.\n\n```\nTypeError: cannot read vevent of calendarArchive\n```",
  };
  const [audio, untouched, original, copy, stale] = quietly(
    world,
    AUDIO,
    {
      title: `Paper tray margin ${hostile("title")}`,
      body: "All my data was lost, with the toner and the paper tray.",
    },
    crash,
    { ...crash, author: "second" },
    { title: "The about box names a wrong year", body: "It says 1999." },
  );
  const pull = world.github.webhooks.quietly(() => {
    const pull = world.repo.openPull({ title: "Correct the year", body: `Fixes #${stale.number}` });
    pull.merge();
    return pull;
  });
  await world.advance(86_400_000);
  await world.get(`${copy.path}/similar`);
  await world.idle();

  const { page, press, text } = await signedIn(t, world, "/dashboard?repo=acme/widgets", { viewport: PHONE });
  await press("Look through all open issues");
  await world.idle();
  await page.goto("/dashboard");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
  assert.match(
    await text(),
    /Paper tray.*Critical.*Likely duplicate.*Probably fixed.*audio\s+\d+% sure, like #/s,
  );
  assert.deepEqual(world.github.writes, []);
  for (const [button, outcome] of [
    ["Label it audio", `#${audio.number}: added audio.`],
    [`Close as a duplicate of #${original.number}`, `#${copy.number}: closed the issue.`],
    [`Close as fixed by #${pull.number}`, `#${stale.number}: posted a comment; closed the issue.`],
  ]) {
    await press(button);
    assert.equal(await page.getByRole("status").innerText(), `acme/widgets${outcome}`);
  }
  assert.deepEqual([audio.labels, untouched.labels, original.state], [["audio"], [], "open"]);
  assert.deepEqual(
    [copy.stateReason, copy.duplicateOf, stale.stateReason],
    ["duplicate", original, "completed"],
  );
  assert.deepEqual(
    stale.comments.map(({ body }) => body.includes(`fixed by #${pull.number}.`)),
    [true],
  );
  assert.doesNotMatch(await text(), /speaker|calendar|wrong year/);
});

test("a conversation shows its label's reasons, and the insights what came of it", { skip }, async (t) => {
  const world = await learned(t);
  const thin = { title: "The speaker volume crashes", body: "It crashes with the muted speaker." };
  const [answered, ignored] = ["ada", "bo"].map((author) => world.repo.openIssue({ ...thin, author }));
  await world.idle();
  answered.comment(
    "Steps to reproduce: open the mixer, then click mute.\nVersion: 2.4.1\nError: EBUSY on open",
  );
  ignored.unlabel("audio");
  await world.idle();

  const path = `/dashboard/conversations/acme/widgets/${answered.number}`;
  const { page, press, text } = await signedIn(t, world, path, { viewport: PHONE });
  const { runs } = (await world.get(`${answered.path}/runs`)).json;
  const because = runs[0].suggestions[0].because.map((number) => `#${number}`).join(", ");
  assert.match(await text(), new RegExp(`audio\\s+\\d+% sure, like ${because}`));

  await press("Insights", "link");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
  assert.match(await text(), /Version\s+2\s+50%\s+50%/);
  assert.match(await text(), /audio\s+30\s+\d+% of about \d+\s+\d+%\s+1 of 2\s+applied/);
  const form = parse(await page.getByLabel("A form that asks for it").inputValue());
  assert.deepEqual(form.labels, ["bug"]);
  assert.ok(
    form.body.some(({ attributes, validations }) => attributes.label === "Version" && validations.required),
  );
});
