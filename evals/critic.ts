// The critic check: a good piece of work must score higher than the same work spoiled.

import { join } from "node:path";
import { parse } from "smol-toml";
import type { Api } from "../stand-ins/api.ts";
import { type Progress, type Report, readText, share, table } from "./report.ts";

interface Pair {
  name: string;
  title: string;
  body: string;
  /** Only a reader can see the flaw, so code's own checks are not expected to. */
  needs_model?: boolean;
  good: object;
  spoiled: object;
}

interface Critique {
  score: number | null;
  checks: { name: string; passed: boolean; by: "code" | "model" }[];
}

export async function checkCritic(api: Api, progress: Progress): Promise<Report> {
  const pairs = parse(readText(join(import.meta.dirname, "critic-pairs.toml"))).pair as unknown as Pair[];
  const results = [];
  for (const { name, title, body, needs_model, ...work } of pairs) {
    const good = await critique(api, { title, body, ...work.good });
    const spoiled = await critique(api, { title, body, ...work.spoiled });
    const isCodeAlone = good.score !== null && good.checks.every(({ by }) => by === "code");
    const isToldApart = good.score !== null && spoiled.score !== null && good.score > spoiled.score;
    results.push({ name, good, spoiled, isDue: !(needs_model && isCodeAlone), isToldApart });
    progress(results.length, pairs.length);
  }

  const due = results.filter(({ isDue }) => isDue);
  const rows = results.map(({ name, good, spoiled, isDue }) => {
    const caught = spoiled.checks.filter(({ passed }) => !passed).map((check) => check.name);
    return [
      name,
      good.score ?? "unscored",
      spoiled.score ?? "unscored",
      caught.join(", ") || (isDue ? "nothing" : "needs a model"),
    ];
  });
  const markdown = [
    "# Critic check",
    table(["Flaw", "Good", "Spoiled", "Caught by"], rows),
    `Told apart: ${share(due.filter((it) => it.isToldApart).length, due.length)}.`,
  ].join("\n\n");
  const failures = due
    .filter((it) => !it.isToldApart)
    .map(({ name }) => `${name}: the good work scored no higher`);
  return { json: results, markdown, failures };
}

async function critique(api: Api, work: object): Promise<Critique> {
  const { status, json, text } = await api.post("/triage/critique", work);
  if (status !== 200) throw new Error(`POST /triage/critique answered ${status}: ${text}`);
  return json;
}
