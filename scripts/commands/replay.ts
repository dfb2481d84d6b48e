// `replay OWNER/REPO` or `replay FILE`: what the bot would have done on the last issues, beside what the
// maintainers did.

import { accessSync, constants, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { compileIfNeeded } from "../compile.ts";
import { parseCommand, readInput, variable, variables } from "../local/input.ts";
import { counted, Progress } from "../local/progress.ts";
import { textOf } from "../local/text.ts";
import type { Settings } from "../local/worker.ts";
import { withoutTokenBudget } from "../replay/budget.ts";
import { choose, type Stretch, USUAL_LAST } from "../replay/choice.ts";
import { writeHistory } from "../replay/history.ts";
import { page } from "../replay/page.ts";
import { play, type Variant } from "../replay/play.ts";
import { reportOf, summary } from "../replay/report.ts";
import { openSource } from "../replay/source.ts";
import { CommandError } from "../system.js";

const usage = `Usage: concierge replay OWNER/REPO [OPTIONS]
       concierge replay FILE [OPTIONS]

Runs the bot on this computer. It learns from a repository's older issues, meets the last ones as they were
opened, and is scored against what the maintainers did. Nothing is written to GitHub.

  --last N       How many issues to replay: 500, or the later half of a shorter history
  --from N       Replay from issue number N on
  --to N         Replay up to issue number N
  --sample N     Of those issues, the bot meets only N, drawn at random. The others enter the history
  --seed N       Another draw (1)
  --config FILE  A concierge.yml to try. \`current\` is the repository's own, and the default
  --model NAME   A model to use, with OPENAI_API_KEY or OPENAI_ENDPOINT. \`none\` is the rules alone,
                 and the default unless OPENAI_MODEL is set
  --out FOLDER   Where replay.html and replay.json go (concierge-replay)
  --json         Print the JSON in place of the summary

Give --config or --model twice to compare the two side by side.`;

const options = {
  last: { type: "string" },
  from: { type: "string" },
  to: { type: "string" },
  sample: { type: "string" },
  seed: { type: "string" },
  config: { type: "string", multiple: true },
  model: { type: "string", multiple: true },
  out: { type: "string", default: "concierge-replay" },
  json: { type: "boolean" },
} as const;

const SHOWN_NOTES = 3;

export async function main(args: string[]): Promise<void> {
  const { values, positionals, misuse } = parseCommand(args, { usage, options, most: 1 });
  const [name] = positionals;
  if (!name) throw misuse("Name a repository or a history's file.");
  const stretch: Stretch = { seed: 1 };
  for (const option of ["last", "from", "to", "sample", "seed"] as const) {
    const value = values[option]?.trim().replace(/^#/, "");
    if (value === undefined) continue;
    if (!/^[1-9]\d*$/.test(value)) throw misuse(`--${option} takes a whole number, from 1.`);
    stretch[option] = Number(value);
  }
  const choices = await choicesOf(
    values.config ?? ["current"],
    values.model ?? [variable("OPENAI_MODEL") ?? "none"],
  );
  const folder = outputFolder(values.out);
  await compileIfNeeded("release");

  const progress = new Progress();
  const source = await openSource(name, stretch.last ?? Math.max(USUAL_LAST, stretch.sample ?? 0), progress);
  const { length } = source.history.issues;
  if (length < 2) throw new CommandError(`${name} has ${counted(length, "issue")}. A replay needs two.`);
  const saveDownload = () => source.url && writeHistory(join(folder, "history.jsonl.gz"), source.history);
  saveDownload();
  const chosen = choose(source.history.issues, stretch);
  await source.restore?.(chosen);
  saveDownload();
  const scenery = source.sceneryAt(`${chosen[0]?.created_at}`);

  const played = [];
  for (const { name, config = source.config, settings } of choices) {
    if (choices.length > 1) console.error(`${name}:`);
    played.push({
      name,
      ...(await play(
        source.history,
        chosen,
        scenery,
        { name, config: settings.OPENAI_MODEL ? withoutTokenBudget(config) : config, settings },
        progress,
      )),
    });
  }
  const report = reportOf(source, chosen, played);
  const json = JSON.stringify(report, null, 2);
  writeFileSync(join(folder, "replay.json"), `${json}\n`);
  writeFileSync(join(folder, "replay.html"), page(report));

  console.log(values.json ? json : summary(report));
  for (const { name, notes } of report.variants) {
    for (const { note, issues } of notes.slice(0, SHOWN_NOTES)) {
      console.error(`warning: ${name}, on ${counted(issues, "issue")}: ${note}`);
    }
  }
  console.error(`\nEach issue is in ${join(folder, "replay.html")}, and in replay.json beside it.`);
}

/** A variant whose `config` is left out where it is the repository's own. */
type Choice = Omit<Variant, "config"> & { config?: string };

async function choicesOf(configs: string[], models: string[]): Promise<Choice[]> {
  const count = Math.max(configs.length, models.length);
  if (count > 2)
    throw new CommandError("A replay compares two at most. Give --config and --model up to twice.");
  const choices = Array.from({ length: count }, async (_, index) => {
    const [path = "", model = ""] = [configs[index] ?? configs[0], models[index] ?? models[0]];
    const isOwn = path === "current";
    const configName =
      new Set(configs.map((it) => basename(it))).size < configs.length ? path : basename(path);
    return {
      name: [
        model === "none" ? "no model" : model,
        ...(isOwn && configs.length === 1 ? [] : [configName]),
      ].join(", "),
      config: isOwn ? undefined : await textOf(await readInput(path), path),
      settings: settingsFor(model),
    };
  });
  return Promise.all(choices);
}

/** A key that merely lies in the environment spends nothing: a model must be named. */
function settingsFor(model: string): Settings {
  const [key, endpoint] = [variable("OPENAI_API_KEY"), variable("OPENAI_ENDPOINT")];
  if (model !== "none") {
    if (!key && !endpoint)
      throw new CommandError(`The model ${model} needs OPENAI_API_KEY or OPENAI_ENDPOINT.`);
    return { ...variables(/^(OPENAI|EMBEDDINGS)_\w+$/), OPENAI_MODEL: model };
  }
  if (!variable("EMBEDDINGS_MODEL")) return {};
  const shared = variable("EMBEDDINGS_ENDPOINT")
    ? {}
    : { EMBEDDINGS_API_KEY: key, EMBEDDINGS_ENDPOINT: endpoint };
  return { ...shared, ...variables(/^EMBEDDINGS_\w+$/) };
}

/** Made at once, so that a long replay cannot end with nowhere to go. */
function outputFolder(path: string): string {
  try {
    // The report quotes issues, which may be private.
    if (!existsSync(path) && mkdirSync(path, { recursive: true }))
      writeFileSync(join(path, ".gitignore"), "*\n");
    accessSync(`${path}/.`, constants.W_OK);
  } catch (error) {
    throw new CommandError(`Cannot write to ${path}: ${(error as Error).message}`);
  }
  return resolve(path);
}
