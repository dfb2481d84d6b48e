// Where a replay's history comes from: a file, or a repository on GitHub.

import { statSync } from "node:fs";
import { basename } from "node:path";
import { GitHubAccess, REPO_NAME } from "../local/github.ts";
import type { Progress } from "../local/progress.ts";
import { CommandError } from "../system.js";
import { download } from "./download.ts";
import { filesAsOf } from "./files.ts";
import { type History, type PastIssue, readHistory, repositoryOf } from "./history.ts";
import { restore } from "./originals.ts";
import type { Scenery } from "./stage.ts";

export interface Source {
  name: string;
  url: string | null;
  history: History;
  /** Its concierge.yml of today; empty if it has none. */
  config: string;
  sceneryAt(time: string): Scenery;
  /** Gives these issues the text that they were opened with, where that takes another reading. */
  restore?(issues: PastIssue[]): Promise<void>;
}

/** The Worker learns from no more. */
const MOST_OLDER_ISSUES = 5000;
const CONFIG_NAME = /^\.?concierge\.ya?ml(\.txt)?$/i;
/** Those that GitHub gives a new repository, and that the bot may use. */
const FIRST_LABELS = ["bug", "documentation", "enhancement", "question"];

/** `wanted` is how many of the newest issues may be replayed. */
export async function openSource(name: string, wanted: number, progress: Progress): Promise<Source> {
  const isFile = name === "-" || statSync(name, { throwIfNoEntry: false })?.isDirectory() === false;
  if (isFile || /\.jsonl?(\.gz)?$/i.test(name)) return fromFile(name, await readHistory(name));
  const address = URL.parse(name);
  const repository = (address?.pathname.split("/").slice(1, 3).join("/") ?? name.trim()).replace(
    /\.git$/,
    "",
  );
  if (!REPO_NAME.test(repository)) throw new CommandError(`"${name}" is neither a file nor OWNER/REPO.`);
  const github = GitHubAccess.signedIn();
  if (address) github.checkHost(address.host);
  return fromGitHub(github, repository, wanted, progress);
}

export function fromFile(path: string, history: History): Source {
  const scenery = { repository: repositoryOf(path, history), isPrivate: false, labels: firstLabels(history) };
  return { name: basename(path), url: null, history, config: "", sceneryAt: () => scenery };
}

async function fromGitHub(
  github: GitHubAccess,
  asked: string,
  wanted: number,
  progress: Progress,
): Promise<Source> {
  const found = await github.find<{ full_name: string; private: boolean; html_url: string }>(
    `/repos/${asked}`,
  );
  if (!found)
    throw new CommandError(`There is no file ${asked}, and no such repository that the token can read.`);
  const repository = found.full_name;
  const config = await readConfig(github, repository);
  const history = await download(github, repository, MOST_OLDER_ISSUES + wanted, progress);
  return {
    name: repository,
    url: found.html_url,
    history,
    config,
    restore: (issues) => restore(github, repository, issues, progress),
    sceneryAt: (time) => ({
      repository,
      isPrivate: found.private,
      labels: firstLabels(history),
      serveFiles: filesAsOf(github, repository, time),
    }),
  };
}

async function readConfig(github: GitHubAccess, repository: string): Promise<string> {
  const contents = `/repos/${repository}/contents/.github`;
  const names = ((await github.find<{ name: string }[]>(contents)) ?? []).map(({ name }) => name);
  const name = names.find((it) => it === "concierge.yml") ?? names.find((it) => CONFIG_NAME.test(it));
  const file = name ? await github.find<{ content?: string }>(`${contents}/${name}`) : undefined;
  return Buffer.from(file?.content ?? "", "base64").toString();
}

function firstLabels({ issues }: History): string[] {
  const used = new Set(issues.flatMap(({ labels }) => labels));
  return FIRST_LABELS.filter((label) => used.has(label));
}
