// Many conversations through the storm. Each must end like the same conversation in fair weather.

import type { Issue } from "../../stand-ins/github/issue.ts";
import { World } from "../../tests/harness/index.ts";
import { times } from "../samples.ts";
import type { Storm } from "./storm.ts";

const REPOSITORIES = 10;
const OPENING = { title: "Export crashes", body: "It crashes when I export." };
/** Each gives too little, so that all three rounds are used. */
const ANSWERS = ["Version: 2.4.1", "OS: Ubuntu 24.04", "Expected: a file with all my rows."];

export async function converse(storm: Storm, issueCount: number, deliveryCount: number): Promise<string[]> {
  const expected = await inFairWeather();
  const { world, random } = storm;
  const { webhooks } = world.github;
  const issues: Issue[] = [];
  const problems = new Map<Issue, string>();

  const open = () => {
    for (let index = 0; index < issueCount; index++) {
      const repo = world.addRepo(`owner-${index % REPOSITORIES}/widgets`);
      issues.push(repo.openIssue({ ...OPENING, author: `reporter-${index}` }));
    }
  };
  const answer = (text: string) => () => {
    for (const issue of issues) {
      if (random() < 0.5) issue.comment("Same here.", "bystander");
      issue.comment(text);
    }
  };

  for (const [round, act] of [open, ...ANSWERS.map(answer)].entries()) {
    const fresh = webhooks.hold(act);
    const repeats = fresh.filter(() => random() < 0.25);
    const answered = () => issues.filter((issue) => issue.commentsBy(world.bot).length > round).length;
    const work = () => storm.send(shuffled([...fresh, ...repeats], random));
    await storm.round(
      `Round ${round + 1} of ${issueCount} conversations`,
      work,
      () => answered() / issueCount,
    );
    for (const issue of issues.filter((candidate) => !problems.has(candidate))) {
      const outline = outlineOf(issue, world.bot);
      if (outline !== expected[round]) problems.set(issue, `${outline}; expected ${expected[round]}`);
    }
  }

  // Old events come again, long after they were answered.
  const past = [...webhooks.log];
  const missing = Math.max(deliveryCount - storm.acknowledged, issueCount);
  await storm.send(times(missing, () => past[Math.floor(random() * past.length)] ?? []).flat());
  await storm.rest();
  for (const issue of issues.filter((candidate) => !problems.has(candidate))) {
    const outline = outlineOf(issue, world.bot);
    if (outline !== expected.at(-1)) problems.set(issue, `${outline} after old events came again`);
  }
  return [...problems].map(([issue, problem]) => `${issue.path}: ${problem}`);
}

/** The outline after each round. */
async function inFairWeather(): Promise<string[]> {
  const world = await World.create();
  try {
    const issue = world.repo.openIssue(OPENING);
    const outlines: string[] = [];
    for (const [round, answer] of [undefined, ...ANSWERS].entries()) {
      if (answer) issue.comment(answer);
      await world.idle();
      outlines.push(outlineOf(issue, world.bot));
      const replies = issue.commentsBy(world.bot).length;
      if (replies !== round + 1)
        throw new Error(`Round ${round + 1} ended with ${replies} replies, without faults.`);
    }
    return outlines;
  } finally {
    await world.close();
  }
}

/** What must not depend on faults: the bot's comments with their loop counts, and the labels. */
function outlineOf(issue: Issue, bot: string): string {
  const comments = issue.commentsBy(bot).map(({ body }) => /Loop \d of \d/.exec(body)?.[0] ?? "hand-over");
  return `${comments.join(", ") || "no reply"} [${issue.labels.toSorted()}]`;
}

function shuffled<Item>(items: Item[], random: () => number): Item[] {
  return items
    .map((item) => ({ item, place: random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item);
}
