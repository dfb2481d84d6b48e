// Many issues at once on a repository that we have never seen, under the default pacing.

import { setTimeout as sleep } from "node:timers/promises";
import { times, words } from "../samples.ts";
import { type Benchmark, withWorld } from "./measure.ts";

const HOUR_MS = 3_600_000;
const [STEP_MS, REAL_STEP_MS] = [500, 100];

export const burst: Benchmark = async (size) => {
  const [few, many] = [await costOf(size(20)), await costOf(size(200))];
  const growth = (measure: string, part: "objectRequests" | "rowsWritten") => ({
    measure: `${many.issues} issues at once against ${few.issues}: ${measure}`,
    value: many[part] / few[part],
    unit: "times",
    target: { most: 12 },
    basis: `${many[part]} against ${few[part]}`,
  });
  return [
    growth("requests to objects", "objectRequests"),
    growth("rows written", "rowsWritten"),
    {
      measure: `Calls to GitHub for each of those ${many.issues}`,
      value: many.calls / many.issues,
      unit: "",
      target: { most: 6 },
      basis: `${many.calls} in all`,
    },
  ];
};

/** Each is thin, so that it gets a comment and labels. */
function costOf(issues: number) {
  return withWorld({ settings: { GITHUB_WRITE_INTERVAL_MS: undefined } }, async (world) => {
    world.github.recording = true;
    const opened = times(issues, (index) =>
      world.repo.openIssue({
        title: `Crash: ${words(4, index)}`,
        body: "It crashes.",
        author: `user-${index}`,
      }),
    );
    // A writer sleeps until its slot, so the clock is moved while the Worker is busy too.
    while (!(await world.tick(HOUR_MS))) await sleep(REAL_STEP_MS).then(() => world.advance(STEP_MS));
    const unanswered = opened.find((issue) => issue.commentsBy(world.bot).length !== 1);
    if (unanswered) throw new Error(`Issue ${unanswered.number} did not get one comment.`);
    return { issues, calls: world.github.calls.length, ...(await world.probe()).billed };
  });
}
