// Measures duplicate search through the compiled Worker: the data set becomes a repository on the GitHub
// stand-in, the Worker indexes it, and every issue is put to `GET .../similar`.

import { readFileSync } from "node:fs";
import { World } from "../tests/harness/index.ts";

/** A line of the data set. Lines are in order of age, and `duplicate_of` names earlier ones. */
interface Report {
  number: number;
  title: string;
  body: string | null;
  duplicate_of?: number[] | number | null;
}

interface Similar {
  indexing: boolean;
  candidates: { number: number }[];
  strong: number[];
}

export interface DuplicateFigures {
  issues: number;
  duplicates: number;
  /** Shares of the duplicates. */
  top3: number;
  top10: number;
  mentioned: number;
  /** The share of the other issues on which anything is mentioned. */
  mentionedOnOthers: number;
}

/** The index holds no more, so a longer data set is measured on its newest issues. */
const INDEX_CAPACITY = 5_000;
const FILL_TIMEOUT_MS = 600_000;

export async function duplicates(
  file: string,
  progress?: (done: number, total: number) => void,
): Promise<{ json: DuplicateFigures; markdown: string }> {
  const lines = readFileSync(file, "utf8").split("\n");
  const reports: Report[] = lines.filter((line) => line.trim()).map((line) => JSON.parse(line.trim()));
  const json = await measure(reports.slice(-INDEX_CAPACITY), progress);
  const share = (value: number): string => value.toFixed(3);
  const markdown = [
    `${json.issues} issues, of which ${json.duplicates} name an older one.`,
    "",
    "| Measure | Share |",
    "|---|---|",
    `| The older issue is in the top 3 | ${share(json.top3)} |`,
    `| The older issue is in the top 10 | ${share(json.top10)} |`,
    `| The older issue is mentioned | ${share(json.mentioned)} |`,
    `| Other issues that get a mention | ${share(json.mentionedOnOthers)} |`,
    "",
  ].join("\n");
  return { json, markdown };
}

async function measure(
  reports: Report[],
  progress?: (done: number, total: number) => void,
): Promise<DuplicateFigures> {
  const world = await World.create();
  try {
    // The stand-in numbers its issues from 1.
    const numbers = new Map(reports.map(({ number }, index) => [number, index + 1]));
    world.github.webhooks.quietly(() => {
      for (const { title, body } of reports) world.repo.openIssue({ title, body });
    });
    await similar(world, 1);
    await world.idle({ timeoutMs: FILL_TIMEOUT_MS });

    const counts = { duplicates: 0, top3: 0, top10: 0, mentioned: 0, others: 0 };
    for (const [index, report] of reports.entries()) {
      const { indexing, candidates, strong } = await similar(world, index + 1);
      if (indexing) throw new Error("The index was not filled. Run with WORKER_LOGS=1 to see why.");
      const originals = [report.duplicate_of ?? []].flat().flatMap((number) => numbers.get(number) ?? []);
      const holds = (found: number[]): number => Number(found.some((number) => originals.includes(number)));
      const ranked = candidates.map(({ number }) => number);
      counts.duplicates += Number(originals.length > 0);
      counts.top3 += holds(ranked.slice(0, 3));
      counts.top10 += holds(ranked);
      counts.mentioned += holds(strong);
      counts.others += Number(originals.length === 0 && strong.length > 0);
      progress?.(index + 1, reports.length);
    }
    const ofDuplicates = (count: number): number => count / Math.max(counts.duplicates, 1);
    return {
      issues: reports.length,
      duplicates: counts.duplicates,
      top3: ofDuplicates(counts.top3),
      top10: ofDuplicates(counts.top10),
      mentioned: ofDuplicates(counts.mentioned),
      mentionedOnOthers: counts.others / Math.max(reports.length - counts.duplicates, 1),
    };
  } finally {
    await world.close();
  }
}

async function similar(world: World, number: number): Promise<Similar> {
  const { status, json, text } = await world.get(`${world.repo.path}/issues/${number}/similar`);
  if (status !== 200) throw new Error(`Issue ${number} got ${status}: ${text}`);
  return json;
}
