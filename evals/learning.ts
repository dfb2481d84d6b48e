// Measures what the compiled Worker learns: a repository on the GitHub stand-in gets the labelled issues, the
// Worker learns from it, and the others are then opened without labels and put to `GET .../suggestions`.

import { crc32 } from "node:zlib";
import type { PastIssue } from "../scripts/replay/history.ts";
import { isSubject } from "../scripts/replay/labels.ts";
import type { World } from "../tests/harness/index.ts";
import { macroF1, type Verdict } from "./labelled.ts";
import { InputError, type Progress, type Report, table } from "./report.ts";

interface Lesson {
  title: string;
  body: string;
  user?: string;
  labels: string[];
  type?: string | null;
  isClosed?: boolean;
}

interface Suggested {
  kind: string;
  labels: { name: string }[];
  unproven: { name: string }[];
}

const TESTED_ISSUES = 500;
const FOLDS = 5;
const FILL_TIMEOUT_MS = 1_800_000;

/**
 * Learns from all but the last 500 issues of a history, or from the first half of a short one. Only `keptPercent`
 * of those keep their labels, as in a project that labels some of its issues.
 */
export async function learnLabels(
  world: World,
  issues: PastIssue[],
  progress: Progress,
  keptPercent = 100,
): Promise<Report> {
  if (issues.length < 2) throw new InputError("A history needs two issues or more.");
  const split = issues.length > TESTED_ISSUES ? issues.length - TESTED_ISSUES : Math.ceil(issues.length / 2);
  const now = Date.parse(`${issues[split]?.created_at}`);
  const taught = issues.slice(0, split).map((issue) => ({
    ...issue,
    labels: crc32(`issue ${issue.number}`) % 100 < keptPercent ? issue.labels : [],
    isClosed: issue.closed_at !== null && Date.parse(issue.closed_at) < now,
  }));
  const results = [];
  for await (const { issue, labels, unproven } of suggestions(world, taught, issues.slice(split))) {
    const names = labels.map(({ name }) => name);
    results.push({
      number: issue.number,
      given: issue.labels,
      suggested: names,
      unproven: unproven.map(({ name }) => name),
    });
    progress(results.length, issues.length - split);
  }

  const scored = results.filter(({ given }) => given.some(isSubject));
  const bare = results.filter(({ given }) => !given.some(isSubject));
  const verdicts = scored.map(({ given, suggested }) => suggested.map((name) => given.includes(name)));
  const measures: [string, boolean[]][] = [
    ["Suggested labels that the maintainers gave too", verdicts.flat()],
    ["Issues with a subject label that get a right one", verdicts.map((it) => it.includes(true))],
    [
      "Unproven labels that the maintainers gave too",
      scored.flatMap(({ given, unproven }) => unproven.map((name) => given.includes(name))),
    ],
    ["Issues without a subject label that get one", bare.map(({ suggested }) => suggested.length > 0)],
    [
      "Suggested labels that name no subject",
      results.flatMap(({ suggested }) => suggested.map((name) => !isSubject(name))),
    ],
  ];
  const figures = measures.map(([measure, all]) => {
    const count = all.filter(Boolean).length;
    return { measure, count, of: all.length, share: count / (all.length || 1) };
  });
  const lines = figures.map((it) => [it.measure, `${it.count} of ${it.of}`, it.share.toFixed(3)]);
  return {
    json: { learned_from: split, figures, results },
    markdown: `# Labels, learned from ${split} issues\n\n${table(["Measure", "Count", "Share"], lines)}`,
  };
}

/** Tests every fifth issue of a project on what the other four fifths taught, five times over. */
export async function learnKinds(
  world: World,
  rows: Record<string, unknown>[],
  progress: Progress,
): Promise<Report> {
  const issues = rows.map(({ title, body, label, repo = "unnamed" }, index) => {
    if (typeof title !== "string" || typeof label !== "string")
      throw new InputError(`Row ${index + 1} needs a "title" and a "label", both strings.`);
    return { project: `${repo}`, title, body: `${body ?? ""}`, labels: [label.trim().toLowerCase()] };
  });
  const results: (Verdict & { project: string; title: string })[] = [];
  for (const [project, own] of Map.groupBy(issues, ({ project }) => project)) {
    for (let fold = 0; fold < FOLDS; fold++) {
      const taught = own.filter((_, index) => index % FOLDS !== fold);
      const tested = own.filter((_, index) => index % FOLDS === fold);
      for await (const { issue, kind } of suggestions(world, taught, tested)) {
        results.push({ project, title: issue.title, label: `${issue.labels[0]}`, kind });
        progress(results.length, issues.length);
      }
    }
  }
  const groups = [...Map.groupBy(results, ({ project }) => project), ["All", results] as const];
  const scores = groups.map(([project, group]) => ({
    project,
    issues: group.length,
    macroF1: macroF1(group),
  }));
  const lines = scores.map((it) => [it.project, it.issues, it.macroF1.toFixed(3)]);
  return {
    json: { scores, results },
    markdown: `# Kinds, learned in ${FOLDS} folds\n\n${table(["Project", "Issues", "Macro-F1"], lines)}`,
  };
}

async function* suggestions<Issue extends Lesson>(
  world: World,
  taught: Lesson[],
  tested: Issue[],
): AsyncGenerator<Suggested & { issue: Issue }> {
  world.github.recording = false;
  const repo = world.addRepo(`acme/learning-${crypto.randomUUID()}`);
  const open = ({ title, body, user, isClosed }: Lesson, labels: string[] = [], type?: string | null) =>
    world.github.webhooks.quietly(() => {
      const issue = repo.openIssue({ title, body, author: user, labels });
      if (type) issue.setType(type);
      if (isClosed) issue.close();
      return issue;
    });
  const get = async (path: string) => {
    const { status, json, text } = await world.get(path);
    if (status !== 200) throw new Error(`${path} got ${status}: ${text}`);
    return json;
  };
  for (const issue of taught) open(issue, issue.labels, issue.type);
  await get(`${repo.path}/learning`);
  await world.idle({ timeoutMs: FILL_TIMEOUT_MS });
  for (const issue of tested) {
    const { ready, kind, labels, unproven = [] } = await get(`${open(issue).path}/suggestions`);
    if (!ready) throw new Error("Nothing was learned. Run with WORKER_LOGS=1 to see why.");
    yield { issue, kind, labels, unproven };
  }
}
