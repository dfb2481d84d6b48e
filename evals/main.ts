// `npm run eval`: runs scenarios and data sets through the compiled Worker, and writes reports.

import { existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { basename, extname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { compile } from "../scripts/compile.ts";
import { readHistory } from "../scripts/replay/history.ts";
import { attempt, CommandError } from "../scripts/system.js";
import { type Options, World } from "../tests/harness/index.ts";
import { checkCritic } from "./critic.ts";
import { findDuplicates, withEmbeddings } from "./duplicates.ts";
import { classify } from "./labelled.ts";
import { learnKinds, learnLabels } from "./learning.ts";
import { InputError, type Progress, type Report, readRows } from "./report.ts";
import { loadScenarios, SCENARIOS } from "./scenario-files.ts";
import { playScenarios } from "./scenarios.ts";

const USAGE = `Usage: npm run eval -- [OPTIONS] [WHAT...]

  (nothing)      The project's scenarios and the critic check
  critic         The critic check alone
  PATH           A scenario file (.toml), or a folder of them
  FILE.jsonl     A data set: rows of {title, body, label, repo}, or of {number, title, body, duplicate_of}
  labels FILE    A history, as a replay takes it: learns from all but its last 500 issues, and labels those
  kinds FILE     Rows of {title, body, label, repo}: learns each project's kinds, in five folds
  reviews DIR    Saved reviews, against the counts that they declare

  --model        Use the model that OPENAI_API_KEY, OPENAI_ENDPOINT and OPENAI_MODEL name, and not the rules alone
  --embeddings   Also rank duplicates with the model that EMBEDDINGS_MODEL and EMBEDDINGS_ENDPOINT name
  --limit N      Only the first N scenarios or rows
  --keep N       With labels: only N in 100 of the older issues keep their labels
  --out DIR      Where the reports go (default: reports)
  --dev          Use the unoptimised Worker, which builds sooner`;

const MODEL_SETTINGS = ["OPENAI_API_KEY", "OPENAI_ENDPOINT", "OPENAI_MODEL", "OPENAI_CRITIQUE_MODEL"];
const OPTIONS = {
  model: { type: "boolean" },
  embeddings: { type: "boolean" },
  limit: { type: "string" },
  keep: { type: "string", default: "100" },
  out: { type: "string" },
  dev: { type: "boolean" },
  help: { type: "boolean", short: "h" },
} as const;

interface Eval {
  name: string;
  run: (progress: Progress) => Promise<Report>;
}

try {
  process.exitCode = await main();
} catch (error) {
  const isUsage = (error as NodeJS.ErrnoException).code?.startsWith("ERR_PARSE_ARGS");
  if (!(error instanceof InputError || error instanceof CommandError || isUsage)) throw error;
  console.error((error as Error).message + (isUsage ? `\n\n${USAGE}` : ""));
  process.exitCode = 2;
}

async function main(): Promise<number> {
  const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  if (values.help) {
    console.log(USAGE);
    return 0;
  }
  if (positionals[0] === "reviews") {
    const folders = positionals.slice(1).map(typedPath);
    return attempt("cargo", ["run", "--quiet", "--example", "eval_reviews", "--", ...folders]);
  }
  const limit = Number(values.limit ?? Number.MAX_SAFE_INTEGER);
  if (!Number.isInteger(limit) || limit < 1) throw new InputError("--limit takes a whole number above 0.");

  const models = values.model ? withModel() : {};
  const options = values.embeddings ? withEmbeddings(models) : models;
  const [first = "", ...files] = positionals;
  const evals = ["labels", "kinds"].includes(first)
    ? await planLearning(first, files, limit, Number(values.keep))
    : (positionals.length > 0 ? positionals : [SCENARIOS, "critic"]).map((it) => plan(it, options, limit));
  await compile(values.dev ? "dev" : "release");

  const engine = values.model
    ? `the model ${process.env.OPENAI_MODEL ?? "that is the default"}`
    : "the rules alone";
  const out = values.out ? typedPath(values.out) : "reports";
  mkdirSync(out, { recursive: true });
  let failed = false;
  for (const { name, run } of evals) {
    const { json, markdown, failures = [] } = await run(showProgress(name));
    const text = [markdown, `Run on ${engine}.`, failures.map((it) => `- FAILED ${it}`).join("\n")]
      .join("\n\n")
      .trim();
    writeFileSync(
      join(out, `${name}.json`),
      `${JSON.stringify({ engine, failures, result: json }, null, 2)}\n`,
    );
    writeFileSync(join(out, `${name}.md`), `${text}\n`);
    console.log(`\n${text}\n\nWrote ${join(out, name)}.json and .md\n`);
    failed ||= failures.length > 0;
  }
  return failed ? 1 : 0;
}

/** Reads and checks the input now, so that a mistake in it shows before the build. */
function plan(what: string, options: Options, limit: number): Eval {
  if (what === "critic") return { name: "critic", run: inWorld(options, checkCritic) };

  const path = typedPath(what);
  const name = basename(path, extname(path));
  if (!existsSync(path)) throw new InputError(`There is no ${path}.\n\n${USAGE}`);
  if (statSync(path).isDirectory() || extname(path) === ".toml") {
    const scenarios = loadScenarios(path).slice(0, limit);
    return { name, run: inWorld(options, (world, progress) => playScenarios(world, scenarios, progress)) };
  }
  const rows = readRows(path);
  if (rows.length === 0) throw new InputError(`${path} has no rows.`);
  const measure = rows.some((row) => "duplicate_of" in row) ? findDuplicates : classify;
  return { name, run: inWorld(options, (world, progress) => measure(world, rows.slice(0, limit), progress)) };
}

function planLearning(what: string, files: string[], limit: number, keep: number): Promise<Eval[]> {
  if (!(keep > 0 && keep <= 100)) throw new InputError("--keep takes a number above 0, up to 100.");
  if (files.length === 0) throw new InputError(`Name a file.\n\n${USAGE}`);
  const options = { settings: { INDEX_ENTRIES_PER_DAY: "1000000" } };
  const planOne = async (path: string): Promise<Eval> => {
    const name = `${what}-${basename(path).replace(/\..*/, "")}`;
    if (what === "kinds") {
      const rows = readRows(path).slice(0, limit);
      return { name, run: inWorld(options, (world, progress) => learnKinds(world, rows, progress)) };
    }
    const issues = (await readHistory(path)).issues.slice(0, limit);
    return { name, run: inWorld(options, (world, progress) => learnLabels(world, issues, progress, keep)) };
  };
  return Promise.all(files.map(typedPath).map(planOne));
}

function inWorld(options: Options, run: (world: World, progress: Progress) => Promise<Report>): Eval["run"] {
  return async (progress) => {
    const world = await World.create(options);
    return run(world, progress).finally(() => world.close());
  };
}

/** npm runs scripts from the project's root, wherever the command was typed. */
function typedPath(path: string): string {
  return resolve(process.env.INIT_CWD ?? ".", path);
}

function withModel(): Options {
  const { OPENAI_API_KEY, OPENAI_ENDPOINT } = process.env;
  if (!OPENAI_API_KEY && !OPENAI_ENDPOINT)
    throw new InputError("--model needs OPENAI_API_KEY or OPENAI_ENDPOINT.");
  const endpoint = URL.parse(OPENAI_ENDPOINT || "https://api.openai.com");
  if (!endpoint) throw new InputError("OPENAI_ENDPOINT is not a URL.");
  const settings = Object.fromEntries(MODEL_SETTINGS.map((name) => [name, process.env[name]]));
  return { settings, reachable: [endpoint.hostname] };
}

/** One line that is rewritten on a terminal, and a line for each tenth in a log. */
function showProgress(name: string): Progress {
  let tenths = 0;
  return (done, total) => {
    const line = `${name}: ${done} of ${total}`;
    if (process.stderr.isTTY) process.stderr.write(`\r${line}${done === total ? "\n" : ""}`);
    else if (Math.floor((10 * done) / total) > tenths) console.error(line);
    tenths = Math.floor((10 * done) / total);
  };
}
