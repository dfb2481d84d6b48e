// `POST /prompt` on a megabyte of reviews, against a Worker that only parses the JSON.

import type { GitHub } from "../../stand-ins/github/index.ts";
import { reviewCommentJson, reviewJson } from "../../stand-ins/github/wire-pulls.ts";
import { inlineFinding, reviewBody, times } from "../samples.ts";
import { type Benchmark, ms, succeeded, takingTurns, timed, withBareWorker } from "./measure.ts";

const PARSING_WORKER =
  "export default { fetch: async (request) => new Response(String(JSON.parse(await request.text()).reviews.length)) }";
const [NITPICKS, INLINE] = [15, 5];
export const FINDINGS_PER_REVIEW = NITPICKS + INLINE;

/** A pull request's reviews and inline comments, as saved from the REST API. */
export function savedReviews(github: GitHub, reviewCount: number): Buffer {
  const pull = github.webhooks.quietly(() => {
    const opened = github.repo("acme/widgets").openPull({ title: "A large change" });
    for (let first = 0; first < reviewCount * FINDINGS_PER_REVIEW; first += FINDINGS_PER_REVIEW) {
      const comments = times(INLINE, (index) => inlineFinding(first + NITPICKS + index));
      opened.review({
        body: reviewBody(NITPICKS, first).replace("posted: 0", `posted: ${INLINE}`),
        comments,
      });
    }
    return opened;
  });
  const saved = {
    reviews: pull.reviews.map(reviewJson),
    comments: pull.reviewComments.map(reviewCommentJson),
  };
  return Buffer.from(JSON.stringify(saved));
}

export function findingsIn(prompt: string): number {
  return prompt.split("<review_comment type=").length - 1;
}

export const promptCost: Benchmark = (size) =>
  withBareWorker(PARSING_WORKER, async (ours, baseline, github) => {
    const reviewCount = Math.ceil((10 * 1e6) / savedReviews(github, 10).length);
    const saved = savedReviews(github, reviewCount);
    const found = findingsIn((await succeeded(ours.post("/prompt", saved))).text);
    if (found < reviewCount * FINDINGS_PER_REVIEW) throw new Error(`The prompt has only ${found} findings.`);

    // The answer is not decoded while the clock runs: that would time this process.
    const time =
      ({ url, token }: typeof ours) =>
      () =>
        timed(async () => {
          const request = { method: "POST", body: saved, headers: { authorization: `Bearer ${token}` } };
          await (await fetch(`${url}/prompt`, request)).arrayBuffer();
        });
    const took = await takingTurns(
      { rounds: size(60), warmUps: size(20) },
      { ours: time(ours), baseline: time(baseline) },
    );
    return [
      {
        measure: "`POST /prompt` on 1 MB of reviews, against `JSON.parse`",
        value: took.ours / took.baseline,
        unit: "times",
        target: { most: 5 },
        basis: `${ms(took.ours)} against ${ms(took.baseline)}; ${saved.length} bytes, ${found} findings`,
      },
    ];
  });
