// What an issue uses of all that is billed or limited, from its first event until its records expire.

import type { Repo } from "../../stand-ins/github/repo.ts";
import { tokensIn } from "../../stand-ins/model.ts";
import type { World } from "../../tests/harness/index.ts";
import { type Benchmark, type Row, withWorld } from "./measure.ts";
import { agreeable, ISSUE, knownRepo } from "./report.ts";

const ANSWER =
  "Steps to reproduce: add a widget with no name, then run `widgets export out.csv`.\nVersion: 2.4.1";
const EXPIRY_MS = 31 * 24 * 3_600_000;

type Tally = Record<string, number>;

const CONVERSATION_TARGETS: Tally = {
  "requests to objects": 35,
  "rows written": 90,
  "calls to GitHub": 22,
  "calls to the model": 7,
  "input tokens": 6000,
};

export const usage: Benchmark = async () => {
  const one = await costOf(converse);
  // What a second issue adds leaves out the repository's settings and daily chores.
  const added = async (act: (world: World, repo: Repo) => Promise<void>) =>
    less(await costOf(converse, act), one);
  return [
    ...rows("One conversation", one, CONVERSATION_TARGETS),
    ...rows("Another within the hour", await added(converse), {}),
    ...rows("An issue that needs no comment", await added(reportWell), {
      "calls to the model": 2,
      "rows written": 35,
    }),
    ...rows("A label on an old issue", await added(labelOld), { "rows written": 4 }),
  ];
};

async function converse(world: World, repo: Repo): Promise<void> {
  const issue = repo.openIssue({ ...ISSUE, author: `reporter-${repo.issues.size}` });
  await world.idle();
  issue.comment(ANSWER);
  await world.idle();
  if (issue.commentsBy(world.bot).length !== 2) throw new Error("It was not one round and a brief.");
}

async function reportWell(world: World, repo: Repo): Promise<void> {
  const issue = repo.openIssue({
    title: "The list is sorted by creation and not by name",
    body: "Steps to reproduce: add `zebra`, then `apple`, and run `widgets list --sort name`.\nIt prints `zebra` first, and I expected `apple`.\nVersion: 2.4.1",
  });
  await world.idle();
  if (issue.commentsBy(world.bot).length > 0) throw new Error("A complete report got a comment.");
}

async function labelOld(world: World, repo: Repo): Promise<void> {
  repo.issues.get(1)?.label("area: export");
  await world.idle();
}

/** On a repository that the bot knows, and has not heard of for a month. */
function costOf(...acts: ((world: World, repo: Repo) => Promise<void>)[]): Promise<Tally> {
  return withWorld({ model: agreeable, settings: { GITHUB_WRITE_INTERVAL_MS: "1000" } }, async (world) => {
    const repo = await knownRepo(world, "usage");
    await world.idle({ patienceMs: EXPIRY_MS });
    world.github.recording = true;
    const before = await tally(world);
    for (const act of acts) await act(world, repo);
    await world.idle({ patienceMs: EXPIRY_MS });
    return less(await tally(world), before);
  });
}

async function tally(world: World): Promise<Tally> {
  const { github, model } = world;
  const { billed } = await world.probe();
  const questions = model.questions.map(({ text, schema }) => text + JSON.stringify(schema));
  return {
    webhooks: github.webhooks.log.length,
    "requests to objects": billed.objectRequests,
    "rows written": billed.rowsWritten,
    "calls to GitHub": github.calls.length,
    "writes to GitHub": github.writes.length,
    "calls to the model": questions.length,
    "input tokens": tokensIn(questions.join("")),
  };
}

function less(whole: Tally, part: Tally): Tally {
  return Object.fromEntries(Object.entries(whole).map(([name, count]) => [name, count - (part[name] ?? 0)]));
}

function rows(subject: string, used: Tally, targets: Tally): Row[] {
  return Object.entries(used).map(([name, value]) => {
    const most = targets[name];
    return { measure: `${subject}: ${name}`, value, unit: "", basis: "", ...(most && { target: { most } }) };
  });
}
