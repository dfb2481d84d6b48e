// Sends labelled issues through `POST /triage`, and scores `kind` against their labels.

import type { Api } from "../stand-ins/api.ts";
import { InputError, mean, type Progress, type Report, share, table } from "./report.ts";

export interface Verdict {
  label: string;
  /** `error` when the route failed. */
  kind: string;
}

interface Result extends Verdict {
  repo: string;
  title: string;
  category?: string;
  questions: string[];
  comment: string;
}

export async function classify(
  api: Api,
  rows: Record<string, unknown>[],
  progress: Progress,
): Promise<Report> {
  const malformed = rows.findIndex((row) => typeof row.title !== "string" || typeof row.label !== "string");
  if (malformed >= 0)
    throw new InputError(`Row ${malformed + 1} needs a "title" and a "label", both strings.`);

  const results: Result[] = [];
  const failures: string[] = [];
  for (const { title, body, label, repo = "unnamed" } of rows) {
    const { status, json, text } = await api.post("/triage", { title, body });
    if (status !== 200) failures.push(`row ${results.length + 1}: ${status} ${text}`);
    const { kind = "error", category, questions = [], comment = "" } = status === 200 ? json : {};
    const row = { repo: `${repo}`, title: `${title}`, label: `${label}`.trim().toLowerCase() };
    results.push({ ...row, kind, category, questions, comment });
    progress(results.length, rows.length);
  }

  const labels = [...new Set(results.map(({ label }) => label))].sort();
  const groups = [...Map.groupBy(results, ({ repo }) => repo), ["All", results] as const];
  const scores = groups.map(([project, group]) => ({
    project,
    issues: group.length,
    f1: Object.fromEntries(labels.map((label) => [label, f1(group, label)])),
    macroF1: macroF1(group),
  }));
  const asked = results.filter(({ questions }) => questions.length > 0);
  const markdown = [
    "# Labelled issues",
    table(
      ["Project", "Issues", ...labels.map((label) => `F1 ${label}`), "Macro-F1"],
      scores.map((it) => [
        it.project,
        it.issues,
        ...[...Object.values(it.f1), it.macroF1].map((n) => n.toFixed(3)),
      ]),
    ),
    `Errors: ${failures.length}. Issues that got questions: ${share(asked.length, results.length)}, ` +
      `${mean(asked.map(({ questions }) => questions.length)).toFixed(1)} each on average.`,
  ].join("\n\n");
  return { json: { scores, results }, markdown, failures };
}

/** The mean F1 over the labels that occur. A kind that is no label, such as `docs`, is simply wrong. */
export function macroF1(verdicts: Verdict[]): number {
  return mean([...new Set(verdicts.map(({ label }) => label))].map((label) => f1(verdicts, label)));
}

function f1(verdicts: Verdict[], name: string): number {
  const labelled = verdicts.filter(({ label }) => label === name);
  const predicted = verdicts.filter(({ kind }) => kind === name);
  const right = labelled.filter(({ kind }) => kind === name);
  return (2 * right.length) / (labelled.length + predicted.length || 1);
}
