// Response jobs through the storm. Each finding must get one reply, and each description one table.

import type { Pull } from "../../stand-ins/github/pull.ts";
import { until } from "../../tests/harness/index.ts";
import { fixedAll, inlineFinding, times } from "../samples.ts";
import type { Storm } from "./storm.ts";

const FINDINGS = 50;
const DESCRIPTION = "Guards every call.";

export async function respond(storm: Storm, jobCount: number): Promise<string[]> {
  const { world } = storm;
  const jobs = times(jobCount, (index) => {
    const pull = world.repo.openPull({
      title: `Change ${index}`,
      body: DESCRIPTION,
      files: { "src/export.js": "a" },
    });
    const { comments } = pull.review({ comments: times(FINDINGS, inlineFinding) });
    return { pull, file: fixedAll(comments, pull.push({ "src/export.js": "b" }).sha) };
  });
  await storm.rest();

  // As an agent would, post again only until the Worker has taken the file.
  const post = ({ pull, file }: (typeof jobs)[number]) =>
    until(async () => {
      const answer = await world.post(`${pull.path}/responses`, file).catch(() => undefined);
      return answer && answer.status < 500 && answer.status !== 429;
    }, "the file to be taken");
  const replies = () => jobs.flatMap(({ pull }) => pull.reviewComments.filter(({ root }) => root)).length;
  const progress = () => replies() / (jobCount * FINDINGS);
  await storm.round(
    `${jobCount} response jobs of ${FINDINGS} replies`,
    () => Promise.all(jobs.map(post)),
    progress,
  );
  return jobs.flatMap(({ pull }) => problemsOf(pull).map((problem) => `${pull.path}: ${problem}`));
}

function problemsOf(pull: Pull): string[] {
  const problems = pull.reviewComments
    .filter((comment) => !comment.root && pull.repliesTo(comment).length !== 1)
    .map((finding) => `${pull.repliesTo(finding).length} replies to ${finding.id}`);
  const [before, ...tables] = `${pull.body}`.split("<!-- COPILOT_TRACKING_START -->");
  if (before?.trim() !== DESCRIPTION) problems.push("the description changed outside the table");
  if (tables.length !== 1) problems.push(`${tables.length} tables`);
  else if (!tables[0]?.includes(`${FINDINGS}/${FINDINGS}`)) problems.push("the table is incomplete");
  return problems;
}
