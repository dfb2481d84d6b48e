// What one conversation uses of all that is billed or limited, from its first event until its records expire.

import { tokensIn } from "../../stand-ins/model.ts";
import { type Benchmark, withWorld } from "./measure.ts";
import { agreeable, ISSUE, knownRepo } from "./report.ts";

const ANSWER =
  "Steps to reproduce: add a widget with no name, then run `widgets export out.csv`.\nVersion: 2.4.1";
const EXPIRY_MS = 31 * 24 * 3_600_000;

export const usage: Benchmark = () =>
  withWorld({ model: agreeable, settings: { GITHUB_WRITE_INTERVAL_MS: "1000" } }, async (world) => {
    const { github, model } = world;
    const tally = async () => {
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
    };
    const repo = await knownRepo(world, "usage");
    await world.idle({ patienceMs: EXPIRY_MS });
    github.recording = true;

    const before = new Map(Object.entries(await tally()));
    const issue = repo.openIssue(ISSUE);
    await world.idle();
    issue.comment(ANSWER);
    await world.idle({ patienceMs: EXPIRY_MS });
    if (issue.commentsBy(world.bot).length !== 2) throw new Error("It was not one round and a brief.");

    const conversation = Object.entries(await tally()).map(([name, total]) => ({
      measure: `One conversation: ${name}`,
      value: total - (before.get(name) ?? 0),
      unit: "",
      basis: "",
    }));

    const asked = model.questions.length;
    const complete = world.repo.openIssue({ ...ISSUE, body: `${ISSUE.body}\n\n${ANSWER}` });
    await world.idle();
    if (complete.commentsBy(world.bot).length > 0) throw new Error("A complete report got a comment.");
    const value = model.questions.length - asked;
    const measure = "An issue that needs no comment: calls to the model";
    return [...conversation, { measure, value, unit: "", target: { most: 2 }, basis: "" }];
  });
