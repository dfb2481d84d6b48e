// What the benchmarks share: a row of results, timing, and Workers to time.

import { type Answer, Api } from "../../stand-ins/api.ts";
import { GitHub } from "../../stand-ins/github/index.ts";
import { type Options, World } from "../../tests/harness/index.ts";
import { Runtime } from "../../tests/harness/runtime.ts";

export interface Row {
  measure: string;
  value: number;
  unit: string;
  target?: { least: number } | { most: number };
  /** The raw figures. */
  basis: string;
}

/** `size` scales a full-size count. */
export type Benchmark = (size: (full: number) => number) => Promise<Row[]>;

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

/** In milliseconds. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median of each measurement. They take turns, so that a busy moment harms all alike. */
export async function takingTurns<Name extends string>(
  { rounds, warmUps }: { rounds: number; warmUps: number },
  measurements: Record<Name, () => Promise<number>>,
): Promise<Record<Name, number>> {
  const runs = Object.entries<() => Promise<number>>(measurements).map(([name, measure]) => {
    return { name, measure, values: [] as number[] };
  });
  for (let round = 0; round < warmUps + rounds; round++) {
    for (const { measure, values } of runs) values.push(await measure());
  }
  const medians = runs.map(({ name, values }) => [name, median(values.slice(warmUps))]);
  return Object.fromEntries(medians);
}

export function ms(value: number): string {
  return `${value.toFixed(value < 100 ? 1 : 0)} ms`;
}

/** A time is worth nothing if the request failed. */
export async function succeeded(request: Promise<Answer>): Promise<Answer> {
  const answer = await request;
  if (answer.status >= 300)
    throw new Error(`The Worker answered ${answer.status}: ${answer.text.slice(0, 500)}`);
  return answer;
}

/** With the harness's probe, for measures that must know when work ends, or what it used. */
export async function withWorld<Result>(
  options: Options,
  use: (world: World) => Promise<Result>,
): Promise<Result> {
  const world = await World.create(options);
  world.github.recording = false;
  try {
    return await use(world);
  } finally {
    await world.close();
  }
}

/** Our Worker with nothing around it, and a baseline Worker in a workerd of its own. */
export async function withBareWorker<Result>(
  script: string,
  use: (ours: Api, baseline: Api, github: GitHub) => Promise<Result>,
): Promise<Result> {
  const github = await new GitHub().listen();
  github.recording = false;
  const [ours, baseline] = [new Api("bench"), new Api("bench")];
  const runtimes = [new Runtime(), new Runtime()] as const;
  try {
    await runtimes[0].start({ settings: ours.settings(github, "app") });
    await runtimes[1].start({ script, settings: ours.settings(github, "app") });
    [ours.url, baseline.url] = [runtimes[0].url, runtimes[1].url];
    return await use(ours, baseline, github);
  } finally {
    for (const runtime of runtimes) await runtime.close();
    github.close();
  }
}
