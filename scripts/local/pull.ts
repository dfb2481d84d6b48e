// Works out which pull request a command is about, as the GitHub CLI would.

import { spawnSync } from "node:child_process";
import { CommandError } from "../system.js";
import { type GitHubAccess, REPO_NAME } from "./github.ts";
import { variable } from "./input.ts";

export interface PullRef {
  repository: string;
  number: number;
}

export const PR_HELP = "PR is OWNER/REPO#7, an address, a number, or by default the current branch's.";

/** In a fork's clone, the pull requests are in the repository that these remotes name first. */
const REMOTES = ["upstream", "github", "origin"];

/** Its path in GitHub's API, and in the Worker's. */
export function pathOf({ repository, number }: PullRef): string {
  return `/repos/${repository}/pulls/${number}`;
}

export async function findPull(given: string | undefined, github: GitHubAccess): Promise<PullRef> {
  if (given === undefined) return ofCurrentBranch(github);
  const text = given.trim();
  const address =
    /^(?:https?:\/\/)?([^/]+)\/(?:.*?repos\/)??([^/]+\/[^/]+)\/pulls?\/(\d+)(?:[/?#.].*)?$/i.exec(text);
  if (address?.[1]) github.checkHost(address[1].toLowerCase());
  const [repository, digits] = address?.slice(2) ?? /^(?:(.+)#|#?)(\d+)$/.exec(text)?.slice(1) ?? [];
  const number = Number(digits);
  if (!(number > 0) || (repository && !REPO_NAME.test(repository))) {
    throw new CommandError(`"${given}" names no pull request. ${PR_HELP}`);
  }
  return repository ? { repository, number } : ofNumber(number, github);
}

async function ofNumber(number: number, github: GitHubAccess): Promise<PullRef> {
  const tried: string[] = [];
  for await (const repository of candidates(github)) {
    if (await github.find(pathOf({ repository, number }))) return { repository, number };
    tried.push(repository);
  }
  throw new CommandError(
    `There is no pull request #${number} in ${tried.join(" or ")} on ${github.host} that the token can read.`,
  );
}

async function ofCurrentBranch(github: GitHubAccess): Promise<PullRef> {
  const branch = git("branch", "--show-current");
  const setting = (name: string) => git("config", `branch.${branch}.${name}`);
  // `gh pr checkout` tracks this ref, and a workflow checks it out.
  const ref = branch ? setting("merge") : variable("GITHUB_REF");
  const number = Number(/^refs\/pull\/(\d+)\//.exec(ref ?? "")?.[1]);
  if (number) return ofNumber(number, github);
  if (!branch) throw new CommandError(`No branch is checked out here, so name the pull request. ${PR_HELP}`);

  const remote = setting("pushRemote") ?? git("config", "remote.pushDefault") ?? setting("remote");
  const pushedTo = [remote ?? "origin", "origin"].flatMap((name) => repositoryOf(name) ?? []);
  const heads = new Set(pushedTo.map((repository) => `${ownerOf(repository)}:${branch}`));
  // It may have another name on GitHub. A branch that tracks main is not main's pull request.
  const tracked = ref?.replace("refs/heads/", "");
  const trackedIn = repositoryOf(setting("remote") ?? "origin");
  if (tracked && trackedIn && !["main", "master"].includes(tracked))
    heads.add(`${ownerOf(trackedIn)}:${tracked}`);

  const tried: string[] = [];
  for await (const repository of candidates(github)) {
    for (const head of heads) {
      const query = new URLSearchParams({ head, state: "open" });
      const [pull] = (await github.find<{ number: number }[]>(`/repos/${repository}/pulls?${query}`)) ?? [];
      if (pull) return { repository, number: pull.number };
    }
    tried.push(repository);
  }
  throw new CommandError(
    `The branch ${branch} has no open pull request in ${tried.join(" or ")} on ${github.host}. ${PR_HELP}`,
  );
}

/** The repositories that may hold the pull request, the likeliest first, and then those that they are forks of. */
async function* candidates(github: GitHubAccess): AsyncGenerator<string> {
  const remotes = git("remote")?.split("\n") ?? [];
  const chosen = remotes.filter((name) => git("config", `remote.${name}.gh-resolved`) === "base");
  const ordered = new Set([...chosen, ...REMOTES.filter((name) => remotes.includes(name)), ...remotes]);
  const named = variable("GH_REPO")?.split("/").slice(-2).join("/");
  const known = named ? [named] : [...ordered].flatMap((name) => repositoryOf(name) ?? []);
  const repositories = new Set(known.length > 0 ? known : [variable("GITHUB_REPOSITORY") ?? []].flat());
  if (repositories.size === 0) {
    throw new CommandError("This folder has no remote on GitHub, so name the pull request as OWNER/REPO#7.");
  }
  yield* repositories;
  for (const repository of repositories) {
    const parent = (await github.find<{ parent?: { full_name: string } }>(`/repos/${repository}`))?.parent;
    if (parent && !repositories.has(parent.full_name)) yield parent.full_name;
  }
}

/** `remote` is a remote's name, or an address in any of git's forms. Its host may be an alias of SSH's. */
function repositoryOf(remote: string): string | undefined {
  const address = git("remote", "get-url", remote) ?? remote;
  const repository = /^(?:\w+:\/\/[^/]+\/|[^/]+:\/?)([^/]+\/[^/]+?)(?:\.git)?\/?$/.exec(address)?.[1];
  return repository && REPO_NAME.test(repository) ? repository : undefined;
}

function ownerOf(repository: string): string {
  return repository.slice(0, repository.indexOf("/"));
}

function git(...args: string[]): string | undefined {
  const { status, stdout } = spawnSync("git", args, { encoding: "utf8" });
  return (status === 0 && stdout.trim()) || undefined;
}
