// Ten times the input may take twelve times as long, within Cloudflare's limits on memory and subrequests.

import { SUBREQUEST_LIMIT, type World } from "../../tests/harness/index.ts";
import { fixedAll, inlineFinding, times, words } from "../samples.ts";
import { type Benchmark, ms, succeeded, takingTurns, timed, withWorld } from "./measure.ts";
import { FINDINGS_PER_REVIEW, findingsIn, savedReviews } from "./prompt.ts";

const LONG_WAIT = { timeoutMs: 600_000 };

/** `time` sets up `count` things, and returns the milliseconds that the Worker takes over them. */
function scaling(
  things: string,
  fullCount: number,
  time: (world: World, count: number) => Promise<number>,
): Benchmark {
  return (size) =>
    withWorld({ settings: { INDEX_ENTRIES_PER_DAY: "1000000" } }, async (world) => {
      const small = size(fullCount / 10);
      const took = await takingTurns(
        { rounds: size(3), warmUps: 1 },
        { small: () => time(world, small), large: () => time(world, small * 10) },
      );
      const { busiest, wasmBytes } = await world.probe();
      const large = `${small * 10} ${things}`;
      return [
        {
          measure: `Ten times the ${things}`,
          value: took.large / took.small,
          unit: "times",
          target: { most: 12 },
          basis: `${ms(took.large)} for ${small * 10}, ${ms(took.small)} for ${small}`,
        },
        {
          measure: `Memory after ${large}`,
          value: Math.ceil(wasmBytes / 2 ** 20),
          unit: "MB",
          target: { most: 128 },
          basis: "wasm memory, which never shrinks; JavaScript's heap is not counted",
        },
        {
          measure: `Subrequests in an invocation, with ${large}`,
          value: busiest.subrequests,
          unit: "",
          target: { most: SUBREQUEST_LIMIT - 1 },
          basis: busiest.subrequests > 0 ? busiest.name : "none are needed",
        },
      ];
    });
}

export const comments = scaling("comments on an issue", 1000, async (world, count) => {
  const issue = world.repo.openIssue({ title: "Export crashes", body: "It crashes when I export." });
  await world.idle();
  world.github.webhooks.quietly(() =>
    times(count, (index) => issue.comment(words(60, index), `bystander-${index}`)),
  );
  issue.comment("Version: 2.4.1");
  const took = await timed(() => world.idle());
  if (issue.commentsBy(world.bot).length !== 2) throw new Error("The reporter got no answer.");
  return took;
});

export const findings = scaling("findings in a prompt", 5000, async (world, count) => {
  const saved = savedReviews(world.github, Math.ceil(count / FINDINGS_PER_REVIEW));
  let prompt = "";
  const took = await timed(async () => {
    prompt = (await succeeded(world.post("/prompt", saved))).text;
  });
  if (findingsIn(prompt) < count) throw new Error(`The prompt has only ${findingsIn(prompt)} findings.`);
  return took;
});

export const entries = scaling("responses posted", 2000, async (world, count) => {
  const { pull, file } = world.github.webhooks.quietly(() => {
    const pull = world.repo.openPull({ title: "A large change", files: { "src/export.js": "a" } });
    const { comments } = pull.review({ comments: times(count, inlineFinding) });
    return { pull, file: fixedAll(comments, pull.push({ "src/export.js": "b" }).sha) };
  });
  const took = await timed(async () => {
    await succeeded(world.post(`${pull.path}/responses`, file));
    await world.idle(LONG_WAIT);
  });
  if (pull.reviewComments.length !== count * 2) throw new Error("Not every finding got one reply.");
  return took;
});

export const index = scaling("issues indexed and searched", 5000, async (world, count) => {
  const repo = world.addRepo(`acme/repo-${world.github.repos.size}`);
  const open = (seed: number) => repo.openIssue({ title: words(7, seed), body: words(150, seed) });
  const repeat = world.github.webhooks.quietly(() => times(count, (seed) => open(seed % (count - 1))).at(-1));
  const search = () => succeeded(world.get(`${repeat?.path}/similar`));
  return timed(async () => {
    await search();
    await world.idle(LONG_WAIT);
    const { indexing, candidates } = (await search()).json;
    if (indexing || `${candidates[0]?.number}` !== "1")
      throw new Error("The oldest issue's twin did not find it.");
  });
});

/** The same ten entries, alone and among other issues. A fifth of those were in it, and have been dealt with. */
export const inbox: Benchmark = async (size) => {
  const others = size(5000);
  const body = "Steps to reproduce: run `sync` twice\nVersion: 2.4.1\n```\nKeyError: rows\n```";
  const critical = { title: "Sync deleted all my data", body };
  const options = { repo: { files: { ".github/concierge.yml": "research: { similar_issues: false }" } } };
  const filled = async (world: World, count: number) => {
    times(10, () => world.repo.openIssue(critical));
    for (let opened = 0; opened < count; opened += 50) {
      const batch = times(Math.min(50, count - opened), (index) =>
        world.repo.openIssue(index % 5 === 0 ? critical : { title: "Sync fails", body }),
      );
      await world.idle(LONG_WAIT);
      for (const [index, issue] of batch.entries()) {
        if (index % 10 === 0) issue.close();
        else if (index % 5 === 0) issue.comment("I am on it.", "maintainer");
      }
    }
    await world.idle(LONG_WAIT);
    // Filling takes minutes, in which objects lose their caches. So both sides start without any.
    await world.restart();
    await world.advance(3_600_000);
    await world.idle(LONG_WAIT);
    const show = () => succeeded(world.get("/dashboard"));
    // The first look is counted, since it would clear away what later ones are spared.
    const before = (await world.probe()).billed.objectRequests;
    const entries = (await show()).text.split('class="card entry"').length - 1;
    if (entries !== 10) throw new Error(`The inbox has ${entries} entries.`);
    return { time: () => timed(show), requests: (await world.probe()).billed.objectRequests - before };
  };
  return withWorld(options, (first) =>
    withWorld(options, async (second) => {
      const [among, alone] = [await filled(second, others), await filled(first, 0)];
      const took = await takingTurns({ rounds: 30, warmUps: 5 }, { alone: alone.time, among: among.time });
      return [
        {
          measure: `The inbox's time, among ${others} other issues`,
          value: took.among / took.alone,
          unit: "times",
          target: { most: 1.25 },
          basis: `${ms(took.among)}, and ${ms(took.alone)} alone`,
        },
        {
          measure: "Its requests to objects, on the first look",
          value: among.requests,
          unit: "",
          target: { most: alone.requests },
          basis: `${alone.requests} alone`,
        },
      ];
    }),
  );
};
