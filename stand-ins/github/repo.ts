// A repository: its people, labels, files and commits, and what a person can do to it.

import { createHash } from "node:crypto";
import type { GitHub } from "./index.ts";
import { type Comment, Issue, type IssueOptions } from "./issue.ts";
import { Pull, type PullOptions, type ReviewComment } from "./pull.ts";

export type Role = "admin" | "maintain" | "write" | "triage" | "read";

export interface RepoOptions {
  private?: boolean;
  /** Text by path, on the default branch. */
  files?: Record<string, string>;
  labels?: string[];
  /** `maintainer` is an admin unless this says otherwise. Others can only read a public repository. */
  roles?: Record<string, Role>;
}

export interface Commit {
  sha: string;
  message: string;
  author: string;
  at: string;
  parent?: Commit;
  /** New text by path; null deletes. */
  changes: Record<string, string | null>;
  checks: Check[];
  comments: CommitComment[];
}

export interface CommitComment {
  id: number;
  author: string;
  body: string;
  at: string;
}

export interface Check {
  id: number;
  name: string;
  /** `pending`, a check run's conclusion, or a status's state. */
  state: string;
  api: "checks" | "statuses";
  at: string;
  title?: string;
  annotations?: { path: string; line: number; message: string }[];
  /** The workflow run that it is a job of. */
  run?: number;
  log?: string;
}

const DEFAULT_LABELS = ["bug", "documentation", "duplicate", "enhancement", "question"];

export class Repo {
  readonly github: GitHub;
  readonly id: number;
  readonly createdAt: string;
  readonly defaultBranch = "main";
  readonly roles: Map<string, Role>;
  readonly labels = new Map<string, { id: number; name: string }>();
  readonly issueTypes = new Set<string>();
  /** Pull requests too, by number. */
  readonly issues = new Map<number, Issue>();
  readonly comments = new Map<number, Comment>();
  readonly reviewComments = new Map<number, ReviewComment>();
  /** Also those that no branch reaches any more. */
  readonly commits: Commit[] = [];
  /** The oldest first. */
  readonly releases: { tag: string; commit: Commit; at: string }[] = [];
  fullName: string;
  private: boolean;
  archived = false;
  hasIssues = true;
  installed = true;
  head: Commit;

  constructor(github: GitHub, fullName: string, options: RepoOptions = {}) {
    this.github = github;
    this.id = github.nextId();
    this.createdAt = github.clock.timestamp();
    this.fullName = fullName;
    this.private = options.private ?? false;
    this.roles = new Map(Object.entries({ maintainer: "admin", ...options.roles }));
    for (const name of options.labels ?? DEFAULT_LABELS) this.label(name);
    this.head = this.addCommit(undefined, options.files ?? {}, "Start", "maintainer");
    github.repos.set(fullName.toLowerCase(), this);
  }

  get owner(): string {
    return this.fullName.slice(0, this.fullName.indexOf("/"));
  }

  get name(): string {
    return this.fullName.slice(this.owner.length + 1);
  }

  /** One installation for each owner. */
  get installationId(): number {
    return 50_000_000 + this.github.userId(this.owner);
  }

  /** Its path in GitHub's API, and in ours. */
  get path(): string {
    return `/repos/${this.fullName}`;
  }

  roleOf(login: string): Role | undefined {
    return this.roles.get(login) ?? (this.private ? undefined : "read");
  }

  canPush(login: string): boolean {
    return ["admin", "maintain", "write"].includes(this.roleOf(login) ?? "");
  }

  /** The label of this name in any letter case, created if there is none. */
  label(name: string): { id: number; name: string } {
    const label = this.labels.get(name.toLowerCase()) ?? { id: this.github.nextId(), name };
    this.labels.set(name.toLowerCase(), label);
    return label;
  }

  openIssue(options: IssueOptions): Issue {
    const issue = new Issue(this, options);
    issue.announce("opened", issue.author);
    return issue;
  }

  openPull(options: PullOptions): Pull {
    const pull = new Pull(this, options);
    pull.announce("opened", pull.author);
    return pull;
  }

  /** Commits to the default branch. */
  push(changes: Commit["changes"], message = "Update", author = "maintainer"): Commit {
    const [before, known] = [this.head.sha, filesAt(this.head)];
    const commit = this.addCommit(this.head, changes, message, author);
    this.head = commit;
    const paths = Object.keys(changes);
    const summary = {
      id: commit.sha,
      message,
      added: paths.filter((path) => changes[path] !== null && !known.has(path)),
      modified: paths.filter((path) => changes[path] !== null && known.has(path)),
      removed: paths.filter((path) => changes[path] === null),
    };
    this.github.webhooks.emit("push", this, author, () => {
      const ref = `refs/heads/${this.defaultBranch}`;
      return { ref, before, after: commit.sha, commits: [summary], head_commit: summary };
    });
    return commit;
  }

  addCommit(parent: Commit | undefined, changes: Commit["changes"], message: string, author: string): Commit {
    const sha = sha1(`commit ${this.github.nextId()}`);
    const commit = {
      sha,
      message,
      author,
      at: this.github.clock.timestamp(),
      parent,
      changes,
      checks: [],
      comments: [],
    };
    this.commits.push(commit);
    return commit;
  }

  /** The commit that a branch, a pull request's ref or the start of a hash names. */
  resolve(ref: string): Commit | undefined {
    const name = ref.replace(/^(refs\/)?(heads\/)?/, "");
    if (name === "HEAD" || name === this.defaultBranch) return this.head;
    for (const pull of this.issues.values()) {
      if (pull instanceof Pull && [pull.branch, `pull/${pull.number}/head`].includes(name)) return pull.head;
    }
    return ref.length >= 4 ? this.commits.find(({ sha }) => sha.startsWith(ref.toLowerCase())) : undefined;
  }

  /** The old name goes on redirecting. */
  rename(name: string): void {
    const changes = { repository: { name: { from: this.name } } };
    this.fullName = `${this.owner}/${name}`;
    this.github.repos.set(this.fullName.toLowerCase(), this);
    this.github.webhooks.emit("repository", this, "maintainer", () => ({ action: "renamed", changes }));
  }

  archive(): void {
    this.archived = true;
    this.github.webhooks.emit("repository", this, "maintainer", () => ({ action: "archived" }));
  }

  delete(): void {
    for (const [name, repo] of this.github.repos) if (repo === this) this.github.repos.delete(name);
    this.github.webhooks.emit("repository", this, "maintainer", () => ({ action: "deleted" }));
  }

  /** Removes the App from every repository of this owner. */
  uninstall(): void {
    const repos = [...new Set(this.github.repos.values())].filter(({ owner }) => owner === this.owner);
    for (const repo of repos) repo.installed = false;
    this.github.webhooks.emit("installation", this, "maintainer", () => ({
      action: "deleted",
      repositories: repos.map(({ id, name, fullName }) => ({ id, name, full_name: fullName })),
    }));
  }
}

/** A commit and its ancestors, oldest first. */
export function historyOf(commit: Commit): Commit[] {
  const history: Commit[] = [];
  for (let next: Commit | undefined = commit; next; next = next.parent) history.push(next);
  return history.reverse();
}

/** The commits that `head` has and `base` lacks, oldest first. */
export function commitsBetween(base: Commit, head: Commit): Commit[] {
  const shared = new Set(historyOf(base));
  return historyOf(head).filter((commit) => !shared.has(commit));
}

export function filesAt(commit: Commit): Map<string, string> {
  const files = new Map<string, string>();
  for (const [path, text] of historyOf(commit).flatMap(({ changes }) => Object.entries(changes))) {
    if (text === null) files.delete(path);
    else files.set(path, text);
  }
  return files;
}

/** As git computes it. */
export function blobSha(text: string): string {
  return sha1(`blob ${Buffer.byteLength(text)}\0${text}`);
}

export function sha1(text: string): string {
  return createHash("sha1").update(text).digest("hex");
}
