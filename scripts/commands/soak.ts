// `soak`: conversations and response jobs in workerd, while a tenth of the calls to GitHub fail and the runtime
// is killed. Nothing may be lost or doubled.

import { compile } from "../compile.ts";
import { runOptions } from "../samples.ts";
import { converse } from "../soak/conversations.ts";
import { respond } from "../soak/responses.ts";
import { Storm } from "../soak/storm.ts";
import { CommandError } from "../system.js";

const USAGE = "Usage: concierge soak [--scale 0..1] [--seed N] [--only triage|responses] [--dev]";
const [ISSUES, DELIVERIES, JOBS] = [1000, 10_000, 20];
const SHOWN_PROBLEMS = 20;

export async function main(args: string[]): Promise<void> {
  const { size, seed, only = ["triage", "responses"], profile } = runOptions(args, USAGE);
  const parts = new Map([
    ["triage", (storm: Storm) => converse(storm, size(ISSUES), size(DELIVERIES))],
    ["responses", (storm: Storm) => respond(storm, size(JOBS))],
  ]);
  const unknown = only.find((name) => !parts.has(name));
  if (unknown) throw new CommandError(`--only takes ${[...parts.keys()].join(" or ")}, not "${unknown}".`);
  await compile(profile);

  const storm = await Storm.create(seed);
  const problems: string[] = [];
  try {
    for (const [name, run] of parts) if (only.includes(name)) problems.push(...(await run(storm)));
    await storm.world.verify();
    console.table(await storm.figures());
  } finally {
    await storm.world.close();
  }
  if (problems.length > 0) {
    const shown = problems.slice(0, SHOWN_PROBLEMS).join("\n");
    throw new CommandError(`${problems.length} problems with seed ${seed}:\n${shown}`);
  }
  console.log("None lost, none doubled.");
}
