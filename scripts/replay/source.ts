// Where a replay's history comes from: a file, or a repository on GitHub.

import { statSync } from "node:fs";
import { basename } from "node:path";
import { GitHubAccess, REPO_NAME } from "../local/github.ts";
import { counted, type Progress } from "../local/progress.ts";
import { CommandError } from "../system.js";
import { download } from "./download.ts";
import { filesAsOf } from "./files.ts";
import { type History, readHistory, repositoryOf } from "./history.ts";
import { restore } from "./originals.ts";
import { CONFIG_PATH, type Scenery } from "./stage.ts";

/** Those that the Worker takes. */
const CONFIG_NAMES = /\/\.?concierge\.ya?ml(\.txt)?$/i;

export interface Source {
  name: string;
  url: string | null;
  history: History;
  /** Its concierge.yml of today; empty if it has none. */
  config: string;
  sceneryAt(time: string): Scenery;
}

/** The Worker learns from no more. */
const MOST_OLDER_ISSUES = 5000;
/** Those that GitHub gives a new repository, and that the bot may use. */
const FIRST_LABELS = ["bug", "documentation", "enhancement", "question"];

export async function openSource(name: string, last: number, progress: Progress): Promise<Source> {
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
  return fromGitHub(github, repository, last, progress);
}

export function fromFile(path: string, history: History): Source {
  const scenery = { repository: repositoryOf(path, history), isPrivate: false, labels: firstLabels(history) };
  return { name: basename(path), url: null, history, config: "", sceneryAt: () => scenery };
}

async function fromGitHub(
  github: GitHubAccess,
  asked: string,
  last: number,
  progress: Progress,
): Promise<Source> {
  const found = await github.find<{ full_name: string; private: boolean; html_url: string }>(
    `/repos/${asked}`,
  );
  if (!found)
    throw new CommandError(`There is no file ${asked}, and no such repository that the token can read.`);
  const repository = found.full_name;
  const contents = `/repos/${repository}/contents`;
  const find = (path: string) => github.find<{ content?: string }>(`${contents}/${path}`);
  const otherName = async () =>
    (await github.find<{ path: string }[]>(`${contents}/.github`))?.find(({ path }) =>
      CONFIG_NAMES.test(path),
    );
  const config = (await find(CONFIG_PATH)) ?? (await otherName().then((it) => it && find(it.path)));
  const history = await download(github, repository, MOST_OLDER_ISSUES + last, progress);
  const edited = await restore(github, repository, history.issues.slice(-last), progress);
  if (edited > 0) {
    console.error(
      `warning: GitHub did not give the first text of ${counted(edited, "issue")}. Today's is used.`,
    );
  }
  return {
    name: repository,
    url: found.html_url,
    history,
    config: Buffer.from(config?.content ?? "", "base64").toString(),
    sceneryAt: (time) => ({
      repository,
      isPrivate: found.private,
      labels: firstLabels(history),
      serveFiles: filesAsOf(github, repository, time),
    }),
  };
}

function firstLabels({ issues }: History): string[] {
  const used = new Set(issues.flatMap(({ labels }) => labels));
  return FIRST_LABELS.filter((label) => used.has(label));
}
