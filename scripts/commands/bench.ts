// `bench`: the Worker in workerd beside its baselines, in one run.

import { cpus } from "node:os";
import { burst } from "../bench/burst.ts";
import { coldStart } from "../bench/cold-start.ts";
import { replay, startUp } from "../bench/commands.ts";
import { acknowledgement, firstComment, modelInput } from "../bench/latency.ts";
import { learning } from "../bench/learning.ts";
import type { Benchmark, Row } from "../bench/measure.ts";
import { promptCost } from "../bench/prompt.ts";
import { comments, entries, findings, inbox, index } from "../bench/scaling.ts";
import { throughput } from "../bench/throughput.ts";
import { usage } from "../bench/usage.ts";
import { compile } from "../compile.ts";
import { runOptions } from "../samples.ts";
import { CommandError, step } from "../system.js";

const USAGE = "Usage: concierge bench [--scale 0..1] [--only NAME,NAME] [--history FILE] [--dev]";

const benchmarksOn = (history?: string): Record<string, Benchmark> => ({
  throughput,
  acknowledgement,
  "first-comment": firstComment,
  tokens: modelInput,
  prompt: promptCost,
  comments,
  findings,
  entries,
  index,
  inbox,
  learning,
  "start-up": startUp,
  replay: replay(history),
  usage,
  burst,
  // The name under which it gave only the size.
  bundle: coldStart,
});

export async function main(args: string[]): Promise<void> {
  const { size, only: chosen, profile, history } = runOptions(args, USAGE);
  const benchmarks = benchmarksOn(history);
  const names = Object.keys(benchmarks);
  const only = chosen ?? names;
  const unknown = only.find((name) => !names.includes(name));
  if (unknown) throw new CommandError(`--only takes ${names.join(", ")}, not "${unknown}".`);
  await compile(profile);

  const rows: Row[] = [];
  for (const [name, benchmark] of Object.entries(benchmarks).filter(([name]) => only.includes(name))) {
    step(name);
    const measured = await benchmark(size);
    console.error(measured.map(line).join("\n"));
    rows.push(...measured);
  }
  console.log(
    `\n${cpus().length} cores of ${cpus()[0]?.model}; Node.js ${process.version}; ${profile} build\n`,
  );
  console.log(["| Measure | Result | Target | From |", "|---|---|---|---|", ...rows.map(line)].join("\n"));
}

function line({ measure, value, unit, target, basis }: Row): string {
  const shown = Number.isInteger(value) ? value : Number(value.toPrecision(3));
  return `| ${measure} | ${shown} ${unit} | ${target ? verdict(value, target) : ""} | ${basis} |`;
}

function verdict(value: number, target: NonNullable<Row["target"]>): string {
  const isMet = "least" in target ? value >= target.least : value <= target.most;
  const wanted = "least" in target ? `${target.least} or more` : `${target.most} at most`;
  return `${wanted}: ${isMet ? "met" : "**missed**"}`;
}
