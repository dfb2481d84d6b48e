// What it costs to learn from a repository's issues, at two sizes.

import { setTimeout } from "node:timers/promises";
import { SUBREQUEST_LIMIT, type World } from "../../tests/harness/index.ts";
import { seeded, times, words } from "../samples.ts";
import { type Benchmark, median, ms, succeeded, timed, withWorld } from "./measure.ts";

/** As many at either size, so that the issues alone make the difference. */
const SUBJECTS = 60;
/** A quarter of what the Free plan lets an account write in a day. */
const MOST_ROWS = 25_000;
/** What Cloudflare gives one invocation of an object. */
const MOST_CPU_MS = 30_000;
const TIMEOUT_MS = 1_800_000;
const POLL_MS = 50;

interface Cost {
  ms: number;
  rows: number;
  /** The longest that the Worker left a request waiting, which is the length of its longest step. */
  stallMs: number;
  adviceMs: number;
}

export const learning: Benchmark = (size) =>
  withWorld({ settings: { INDEX_ENTRIES_PER_DAY: "1000000" } }, async (world) => {
    const few = size(500);
    await learn(world, Math.ceil(few / 10));
    const smalls = [];
    for (let round = 0; round < size(3); round++) smalls.push(await learn(world, few));
    const small = { ms: median(smalls.map((it) => it.ms)), rows: median(smalls.map((it) => it.rows)) };
    const large = await learn(world, few * 10);
    const { busiest, wasmBytes } = await world.probe();
    const from = `Learning from ${few * 10} issues`;
    return [
      {
        measure: "Ten times the issues learned from: time",
        value: large.ms / small.ms,
        unit: "times",
        target: { most: 12 },
        basis: `${ms(large.ms)} for ${few * 10}, ${ms(small.ms)} for ${few}`,
      },
      {
        measure: "Ten times the issues learned from: rows",
        value: large.rows / small.rows,
        unit: "times",
        target: { most: 12 },
        basis: `${large.rows} and ${small.rows}`,
      },
      {
        measure: `${from}: rows written`,
        value: large.rows,
        unit: "",
        target: { most: MOST_ROWS },
        basis: "with the search index",
      },
      {
        measure: `${from}: longest step`,
        value: Math.round(large.stallMs),
        unit: "ms",
        target: { most: MOST_CPU_MS },
        basis: "wall time",
      },
      {
        measure: `${from}: memory`,
        value: Math.ceil(wasmBytes / 2 ** 20),
        unit: "MB",
        target: { most: 128 },
        basis: "wasm memory, which never shrinks; JavaScript's heap is not counted",
      },
      {
        measure: `${from}: subrequests in an invocation`,
        value: busiest.subrequests,
        unit: "",
        target: { most: SUBREQUEST_LIMIT - 1 },
        basis: busiest.name,
      },
      {
        measure: `${from}: one issue's suggestions`,
        value: large.adviceMs,
        unit: "ms",
        basis: "median of 9",
      },
    ];
  });

async function learn(world: World, count: number): Promise<Cost> {
  const repo = world.addRepo(`acme/repo-${world.github.repos.size}`);
  const random = seeded(count);
  const open = (seed: number) => {
    // A few subjects are common and most are rare, and a fifth of the labels is wrong, as in real ones.
    const pick = () => Math.floor(random() ** 2 * SUBJECTS);
    const subject = pick();
    const own = (most: number) => times(most, () => `topic${subject}x${Math.floor(random() * 8)}`).join(" ");
    const labels = [`area ${random() < 0.8 ? subject : pick()}x`, random() < 0.6 ? "bug" : "enhancement"];
    return repo.openIssue({
      title: `${own(2)} ${words(5, seed)}`,
      body: `${own(6)} ${words(200, seed)}`,
      labels,
    });
  };
  const newest = world.github.webhooks.quietly(() => times(count, open)).slice(-9);

  const before = (await world.probe()).billed.rowsWritten;
  // The index is filled first, so that its time is left out. Its rows are counted.
  await succeeded(world.get(`${newest[0]?.path}/similar`));
  await world.idle({ timeoutMs: TIMEOUT_MS });
  let stallMs = 0;
  const took = await timed(async () => {
    await succeeded(world.get(`${repo.path}/learning`));
    const deadline = performance.now() + TIMEOUT_MS;
    for (let isIdle = false; !isIdle && performance.now() < deadline; ) {
      const tick = async () => {
        isIdle = await world.tick();
      };
      stallMs = Math.max(stallMs, await timed(tick));
      await setTimeout(POLL_MS);
    }
  });
  const rows = (await world.probe()).billed.rowsWritten - before;
  const { ready, issues } = (await succeeded(world.get(`${repo.path}/learning`))).json;
  if (!ready || issues !== count) throw new Error(`It learned from ${issues} of ${count} issues.`);

  const advice = [];
  for (const { path } of newest) advice.push(await timed(() => succeeded(world.get(`${path}/suggestions`))));
  return { ms: took, rows, stallMs, adviceMs: median(advice) };
}
