// The format of a scenario file. It is strict, because a misspelt expectation would check nothing.

import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { InputError, readText } from "./report.ts";

export const SCENARIOS = join(import.meta.dirname, "scenarios");

export interface Scenario {
  name: string;
  /** The label: whether a maintainer could start on the issue by the end. */
  actionable: boolean;
  /** The repository's files, by path. */
  files?: Record<string, string>;
  turn: Turn[];
}

/** One thing that a person does, and what is expected of the bot after it. */
export interface Turn {
  /** The first turn opens the issue with these; a later `body` edits it. */
  title?: string;
  body?: string;
  comment?: string;
  by?: string;
  /** The label: fields that this text supplies. Asking for one from now on is redundant. */
  gives?: string[];
  outcome: string;
  /** Whether the issue gets a new comment. */
  posts?: boolean;
  category?: string;
  severity?: string;
  asks?: string[];
  never_asks?: string[];
  says?: string[];
  never_says?: string[];
  flags_injection?: boolean;
}

type Shape = Record<string, "string" | "boolean" | "array" | "object">;

const SCENARIO: Shape = { name: "string", actionable: "boolean", files: "object", turn: "array" };
const TURN: Shape = {
  title: "string",
  body: "string",
  comment: "string",
  by: "string",
  gives: "array",
  outcome: "string",
  posts: "boolean",
  category: "string",
  severity: "string",
  asks: "array",
  never_asks: "array",
  says: "array",
  never_says: "array",
  flags_injection: "boolean",
};

/** The scenarios of one file, or of each `.toml` file in a folder. */
export function loadScenarios(path: string): Scenario[] {
  const inFolder = () =>
    readdirSync(path)
      .filter((name) => name.endsWith(".toml"))
      .sort();
  const files = statSync(path).isDirectory() ? inFolder().map((name) => join(path, name)) : [path];
  if (files.length === 0) throw new InputError(`${path} holds no .toml file.`);
  return files.flatMap((file) => {
    const text = readText(file);
    try {
      return parseScenarios(text);
    } catch (error) {
      throw new InputError(`${file}: ${(error as Error).message}`);
    }
  });
}

export function parseScenarios(toml: string): Scenario[] {
  const file = parse(toml);
  check(file, { scenario: "array" }, ["scenario"], "the file");
  const scenarios = file.scenario as unknown as Scenario[];
  for (const [index, scenario] of scenarios.entries()) {
    check(scenario, SCENARIO, ["name", "actionable", "turn"], `scenario ${index + 1}`);
    for (const [at, turn] of scenario.turn.entries()) {
      const action = at === 0 ? "title" : turn.body === undefined ? "comment" : "body";
      check(turn, TURN, [action, "outcome"], `"${scenario.name}", turn ${at + 1}`);
    }
  }
  return scenarios;
}

function check(value: object, shape: Shape, required: string[], where: string): void {
  for (const [key, item] of Object.entries(value)) {
    if (!Object.hasOwn(shape, key)) throw new Error(`${where} has the unknown key "${key}"`);
    const type = Array.isArray(item) ? "array" : typeof item;
    if (type !== shape[key]) throw new Error(`${where}: "${key}" must be of type ${shape[key]}`);
  }
  const absent = required.find((key) => !(key in value));
  if (absent) throw new Error(`${where} needs "${absent}"`);
}
