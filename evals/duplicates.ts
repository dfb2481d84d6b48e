// Measures duplicate search through the compiled Worker: the data set becomes a repository on the GitHub
// stand-in, the Worker indexes it, and every issue is put to `GET .../similar`.

import type { Options, World } from "../tests/harness/index.ts";
import { InputError, type Progress, type Report, table } from "./report.ts";

/** A line of the data set. Lines are in order of age, and `duplicate_of` names earlier ones. */
interface Row {
  number: number;
  title: string;
  body?: string | null;
  duplicate_of?: number[] | number | null;
  user?: string;
  created_at?: string;
  /** The Worker counts an issue as closed only for those that were opened after this time. */
  closed_at?: string | null;
}

interface Similar {
  indexing: boolean;
  candidates: { number: number; score: number }[];
  strong: number[];
}

interface Result extends Omit<Similar, "indexing"> {
  number: number;
  originals: number[];
}

/** The index holds no more, so a longer data set is measured on its newest issues. */
const INDEX_CAPACITY = 5_000;
const FILL_TIMEOUT_MS = 600_000;

export async function findDuplicates(
  world: World,
  rows: Record<string, unknown>[],
  progress: Progress,
): Promise<Report> {
  const malformed = rows.findIndex((row) => typeof row.title !== "string" || typeof row.number !== "number");
  if (malformed >= 0) throw new InputError(`Row ${malformed + 1} needs a "number" and a "title".`);
  const results = await search(world, rows.slice(-INDEX_CAPACITY) as unknown as Row[], progress);

  const duplicates = results.filter(({ originals }) => originals.length > 0);
  const others = results.filter(({ originals }) => originals.length === 0);
  const inTop = (count: number) => (it: Result) =>
    it.candidates.slice(0, count).some(({ number }) => it.originals.includes(number));
  const measures: [string, Result[], (result: Result) => boolean][] = [
    ["The older issue is in the top 3", duplicates, inTop(3)],
    ["The older issue is in the top 10", duplicates, inTop(10)],
    ["The older issue is mentioned", duplicates, (it) => it.strong.some((n) => it.originals.includes(n))],
    ["Other issues that get a mention", others, (it) => it.strong.length > 0],
  ];
  const figures = measures.map(([measure, group, holds]) => {
    const count = group.filter(holds).length;
    return { measure, count, of: group.length, share: count / (group.length || 1) };
  });
  const lines = figures.map((it) => [it.measure, `${it.count} of ${it.of}`, it.share.toFixed(3)]);
  return {
    json: { figures, results },
    markdown: `# Duplicates\n\n${table(["Measure", "Issues", "Share"], lines)}`,
  };
}

/** Adds the embedding model that the environment names. */
export function withEmbeddings({ settings, reachable = [] }: Options): Options {
  const {
    EMBEDDINGS_MODEL,
    EMBEDDINGS_API_KEY,
    EMBEDDINGS_ENDPOINT = "https://api.openai.com",
  } = process.env;
  if (!EMBEDDINGS_MODEL) throw new InputError("--embeddings needs EMBEDDINGS_MODEL.");
  const endpoint = URL.parse(EMBEDDINGS_ENDPOINT);
  if (!endpoint) throw new InputError("EMBEDDINGS_ENDPOINT is not a URL.");
  return {
    settings: { ...settings, EMBEDDINGS_MODEL, EMBEDDINGS_ENDPOINT, EMBEDDINGS_API_KEY },
    reachable: [...reachable, endpoint.hostname],
  };
}

async function search(world: World, rows: Row[], progress: Progress): Promise<Result[]> {
  const repo = world.addRepo(`acme/duplicates-${crypto.randomUUID()}`);
  const issues = world.github.webhooks.quietly(() =>
    rows.map((row) => {
      const { number, title, body, user: author, created_at: createdAt, closed_at: closedAt = null } = row;
      const issue = repo.openIssue({ number, title, body, author, createdAt });
      return { row, issue: Object.assign(issue, { closedAt }) };
    }),
  );
  const similar = async (path: string): Promise<Similar> => {
    const { status, json, text } = await world.get(`${path}/similar`);
    if (status !== 200) throw new Error(`${path} got ${status}: ${text}`);
    return json;
  };
  await similar(`${repo.path}/issues/${rows[0]?.number}`);
  await world.idle({ timeoutMs: FILL_TIMEOUT_MS });

  const results: Result[] = [];
  for (const { row, issue } of issues) {
    const { indexing, candidates, strong } = await similar(issue.path);
    if (indexing) throw new Error("The index was not filled. Run with WORKER_LOGS=1 to see why.");
    const originals = [row.duplicate_of ?? []].flat().filter((number) => repo.issues.has(number));
    results.push({ number: row.number, originals, candidates, strong });
    progress(results.length, rows.length);
  }
  return results;
}
