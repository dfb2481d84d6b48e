// A repository's issues and pull requests, and the file that holds them: JSON Lines, gzipped or not.

import { existsSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { readInput } from "../local/input.ts";
import { textOf } from "../local/text.ts";
import { CommandError } from "../system.js";

export interface PastComment {
  user: string;
  by_maintainer: boolean;
  created_at: string;
  body: string;
}

export interface PastIssue extends PastComment {
  number: number;
  title: string;
  closed_at: string | null;
  state_reason: string | null;
  type: string | null;
  labels: string[];
  duplicate_of: number | null;
  /** Whether a maintainer asked the reporter for more. */
  was_asked: boolean;
  /** Whether a maintainer's first reply holds any question. It suits maintainers who are terse. */
  asked_loosely?: boolean;
  comments: PastComment[];
}

export interface PastPull {
  number: number;
  title: string;
  body: string;
  created_at: string;
  merged_at: string | null;
}

/** Both lists are in the order of their numbers. */
export interface History {
  issues: PastIssue[];
  pulls: PastPull[];
}

/** Unzipped. Some 80,000 issues, and below the longest string that Node.js can hold. */
const MAX_MEGABYTES = 400;
const NOT_JSON = "this is not JSON. The file must be in UTF-8, with one whole JSON object on each line.";
const ISSUE_LINK = /https:\/\/github\.com\/([\w-]+\/[\w.-]+)\/issues\/(\d+)/g;

export function wasAsked({ asked_loosely, was_asked }: PastIssue): boolean {
  return asked_loosely ?? was_asked;
}

export function firstReply({ comments, user: author }: PastIssue): PastComment | undefined {
  return comments.find(({ by_maintainer, user }) => by_maintainer && user !== author);
}

/** Reads `NAME.jsonl[.gz]`, and `NAME.pulls.jsonl[.gz]` if that lies beside it. */
export async function readHistory(path: string): Promise<History> {
  const pullsPath = pullsPathOf(path);
  const issues = await readRows(path, issueOf);
  const pulls = pullsPath !== path && existsSync(pullsPath) ? await readRows(pullsPath, pullOf) : [];
  const numbers = new Set<number>();
  for (const { number } of [...issues, ...pulls]) {
    if (numbers.has(number)) throw new CommandError(`${path}: the number ${number} is there twice.`);
    numbers.add(number);
  }
  return { issues, pulls };
}

/** Writes `NAME.jsonl.gz`, and the pull requests beside it. */
export function writeHistory(path: string, { issues, pulls }: History): void {
  const zipped = (rows: object[]) => gzipSync(rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  writeFileSync(path, zipped(issues));
  writeFileSync(pullsPathOf(path), zipped(pulls));
}

function pullsPathOf(path: string): string {
  return path.replace(/\.jsonl(\.gz)?$/i, ".pulls$&");
}

/**
 * A file does not name its repository, but its people link to their own issues. Under another name, the
 * Worker would take those links for another project's.
 */
export function repositoryOf(path: string, { issues }: History): string {
  const numbers = new Set(issues.map(({ number }) => number));
  const texts = issues.flatMap(({ body, comments }) => [body, ...comments.map((comment) => comment.body)]);
  const links = texts.flatMap((text) => [...text.matchAll(ISSUE_LINK)]);
  const own = links.filter(([, , number]) => numbers.has(Number(number)));
  const [mostLinked] = [...Map.groupBy(own, ([, name]) => name)].sort(([, a], [, b]) => b.length - a.length);
  const file = basename(path)
    .replace(/\..*/, "")
    .replace(/[^\w-]/g, "-");
  return mostLinked?.[0] ?? `history/${file || "issues"}`;
}

async function readRows<Row extends { number: number }>(path: string, read: (row: Fields) => Row) {
  const lines = (await textOf(unzipped(await readInput(path), path), path)).split("\n");
  const rows = lines.flatMap((line, index) => {
    try {
      return line.trim() ? [read(new Fields(JSON.parse(line)))] : [];
    } catch (error) {
      const cause = error instanceof SyntaxError ? NOT_JSON : (error as Error).message;
      throw new CommandError(`${path}, line ${index + 1}: ${cause}`);
    }
  });
  return rows.sort((a, b) => a.number - b.number);
}

function unzipped(bytes: Buffer, path: string): Buffer {
  const maxOutputLength = MAX_MEGABYTES * 1e6;
  const tooLarge = new CommandError(`${path} holds more than ${MAX_MEGABYTES} MB. Keep its last lines.`);
  if (bytes.length > maxOutputLength) throw tooLarge;
  try {
    return bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzipSync(bytes, { maxOutputLength }) : bytes;
  } catch (error) {
    throw error instanceof RangeError ? tooLarge : new CommandError(`${path}: ${(error as Error).message}.`);
  }
}

/** Where the row names no user, `stranger` wrote it, or else a maintainer. */
function commentOf(row: Fields, stranger = "commenter"): PastComment {
  const by_maintainer = row.optional("by_maintainer", "boolean") ?? false;
  return {
    user: row.optional("user", "string") ?? (by_maintainer ? "maintainer" : stranger),
    by_maintainer,
    created_at: row.required("created_at", "time"),
    body: row.optional("body", "string") ?? "",
  };
}

function issueOf(row: Fields): PastIssue {
  const number = row.required("number", "number");
  return {
    number,
    title: row.required("title", "string"),
    ...commentOf(row, `reporter-${number}`),
    closed_at: row.optional("closed_at", "time"),
    state_reason: row.optional("state_reason", "string"),
    type: row.optional("type", "string"),
    labels: row.optional("labels", "names") ?? [],
    duplicate_of: row.optional("duplicate_of", "number"),
    was_asked: row.optional("was_asked", "boolean") ?? false,
    asked_loosely: row.optional("asked_loosely", "boolean") ?? undefined,
    comments: (row.optional("comments", "list") ?? []).map((comment) => commentOf(new Fields(comment))),
  };
}

function pullOf(row: Fields): PastPull {
  const { body, created_at } = commentOf(row);
  const [number, title] = [row.required("number", "number"), row.required("title", "string")];
  return { number, title, body, created_at, merged_at: row.optional("merged_at", "time") };
}

interface Types {
  string: string;
  boolean: boolean;
  number: number;
  time: string;
  names: string[];
  list: unknown[];
}

const TYPES: Record<keyof Types, [description: string, holds: (value: unknown) => boolean]> = {
  string: ["text", (value) => typeof value === "string"],
  boolean: ["true or false", (value) => typeof value === "boolean"],
  number: [
    "an issue's number",
    (value) => Number.isInteger(value) && Number(value) > 0 && Number(value) < 2 ** 31,
  ],
  time: [
    "a time such as 2026-01-31T12:00:00Z",
    (value) => typeof value === "string" && /^\d{4}-\d\d-\d\d/.test(value) && Date.parse(value) > 0,
  ],
  names: [
    "a list of names",
    (value) => Array.isArray(value) && value.every((name) => typeof name === "string"),
  ],
  list: ["a list", Array.isArray],
};

/** A JSON object whose fields are checked as they are read. */
class Fields {
  readonly #row: Record<string, unknown>;

  constructor(row: unknown) {
    if (typeof row !== "object" || !row || Array.isArray(row)) throw new Error("a JSON object is expected.");
    this.#row = row as Record<string, unknown>;
  }

  optional<Type extends keyof Types>(name: string, type: Type): Types[Type] | null {
    return (this.#row[name] ?? null) === null ? null : this.required(name, type);
  }

  required<Type extends keyof Types>(name: string, type: Type): Types[Type] {
    const [description, holds] = TYPES[type];
    if (!holds(this.#row[name])) throw new Error(`\`${name}\` must be ${description}.`);
    return this.#row[name] as Types[Type];
  }
}
