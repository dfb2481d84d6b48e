// An issue, and what a person can do to it. Each change sends its webhook.

import type { Repo } from "./repo.ts";
import { commentJson, issueJson, labelJson, repoJson, typeJson } from "./wire.ts";

export interface IssueOptions {
  title: string;
  body?: string | null;
  /** `reporter` unless given. A login that ends in `[bot]` is a bot. */
  author?: string;
  labels?: string[];
  createdAt?: string;
  /** The next one unless given. */
  number?: number;
}

export interface Comment {
  id: number;
  issue: Issue;
  author: string;
  body: string;
  createdAt: string;
  updatedAt: string;
  reactions: { id: number; by: string; content: string }[];
}

export interface IssueEvent {
  id: number;
  event: string;
  actor: string;
  at: string;
  label?: string;
}

export class Issue {
  readonly repo: Repo;
  readonly id: number;
  readonly number: number;
  readonly author: string;
  readonly createdAt: string;
  readonly comments: Comment[] = [];
  readonly events: IssueEvent[] = [];
  /** The issues and pull requests whose first title or body names this one. */
  readonly referencedBy: Issue[] = [];
  /** What the title and the body were before each change, oldest first. */
  readonly earlier: { titles: string[]; bodies: { body: string | null; until: string }[] } = {
    titles: [],
    bodies: [],
  };
  readonly assignees = new Set<string>();
  labels: string[] = [];
  title: string;
  body: string | null;
  updatedAt: string;
  closedAt: string | null = null;
  stateReason: string | null = null;
  duplicateOf?: Issue;
  /** Of a pull request. */
  mergedAt: string | null = null;
  /** The name of its native type. */
  type: string | null = null;
  locked = false;
  deleted = false;
  movedTo?: Issue;

  constructor(
    repo: Repo,
    { title, body = null, author = "reporter", labels = [], createdAt, number }: IssueOptions,
  ) {
    this.repo = repo;
    this.id = repo.github.nextId();
    this.number = number ?? repo.issues.size + 1;
    this.title = title;
    this.body = body;
    this.author = author;
    this.createdAt = createdAt ?? this.now;
    const named = new Set(`${title}\n${body}`.match(/(?<=(?<![\w/&])#)\d+\b/g));
    for (const other of named) repo.issues.get(Number(other))?.referencedBy.push(this);
    repo.issues.set(this.number, this);
    for (const name of labels) repo.github.webhooks.quietly(() => this.label(name, author));
    this.updatedAt = this.createdAt;
  }

  get kind(): "issues" | "pulls" {
    return "issues";
  }

  /** Its path in GitHub's API, and in ours. */
  get path(): string {
    return `${this.repo.path}/${this.kind}/${this.number}`;
  }

  get state(): "open" | "closed" {
    return this.closedAt ? "closed" : "open";
  }

  commentsBy(login: string): Comment[] {
    return this.comments.filter(({ author }) => author === login);
  }

  comment(body: string, author = this.author): Comment {
    const { now } = this;
    const comment = {
      id: this.repo.github.nextId(),
      issue: this,
      author,
      body,
      createdAt: now,
      updatedAt: now,
      reactions: [],
    };
    this.comments.push(comment);
    this.repo.comments.set(comment.id, comment);
    this.#announceComment("created", comment, author);
    return comment;
  }

  editComment(comment: Comment, body: string, by = comment.author): void {
    const changes = { body: { from: comment.body } };
    Object.assign(comment, { body, updatedAt: this.now });
    this.#announceComment("edited", comment, by, { changes });
  }

  deleteComment(comment: Comment, by = comment.author): void {
    this.comments.splice(this.comments.indexOf(comment), 1);
    this.repo.comments.delete(comment.id);
    this.#announceComment("deleted", comment, by);
  }

  edit({ title = this.title, body = this.body }: Partial<IssueOptions>, by = this.author): void {
    const changes = {
      ...(title !== this.title && { title: { from: this.title } }),
      ...(body !== this.body && { body: { from: this.body ?? "" } }),
    };
    if (changes.title) this.earlier.titles.push(this.title);
    if (changes.body) this.earlier.bodies.push({ body: this.body, until: this.now });
    Object.assign(this, { title, body, updatedAt: this.now });
    this.announce("edited", by, { changes });
  }

  label(name: string, by = "maintainer"): void {
    const label = this.repo.label(name).name;
    if (this.labels.includes(label)) return;
    this.labels.push(label);
    this.#record("labeled", by, label);
  }

  /** False if it had no such label. */
  unlabel(name: string, by = "maintainer"): boolean {
    const label = this.labels.find((own) => own.toLowerCase() === name.toLowerCase());
    if (label === undefined) return false;
    this.labels = this.labels.filter((own) => own !== label);
    this.#record("unlabeled", by, label);
    return true;
  }

  setType(name: string, by = "maintainer"): void {
    this.repo.issueTypes.add(name);
    Object.assign(this, { type: name, updatedAt: this.now });
    this.announce("typed", by, { type: typeJson(this.repo, name) });
  }

  close(by = "maintainer", stateReason = "completed", duplicateOf?: Issue): void {
    Object.assign(this, { closedAt: this.now, stateReason, duplicateOf });
    this.#record("closed", by);
  }

  reopen(by = this.author): void {
    Object.assign(this, { closedAt: null, stateReason: "reopened", duplicateOf: undefined });
    this.#record("reopened", by);
  }

  lock(by = "maintainer"): void {
    this.locked = true;
    this.#record("locked", by);
  }

  delete(by = "maintainer"): void {
    this.deleted = true;
    for (const { id } of this.comments) this.repo.comments.delete(id);
    this.announce("deleted", by);
  }

  /** Returns the issue that it becomes in `target`, comments included. */
  transfer(target: Repo, by = "maintainer"): Issue {
    const { title, body, author, createdAt } = this;
    const moved = new Issue(target, { title, body, author, createdAt });
    for (const comment of this.comments) {
      this.repo.comments.delete(comment.id);
      this.repo.github.webhooks.quietly(() => moved.comment(comment.body, comment.author));
    }
    this.movedTo = moved;
    this.announce("transferred", by, {
      changes: { new_issue: issueJson(moved), new_repository: repoJson(target) },
    });
    moved.announce("opened", by, {
      changes: { old_issue: issueJson(this), old_repository: repoJson(this.repo) },
    });
    return moved;
  }

  announce(action: string, sender: string, fields: object = {}): void {
    this.repo.github.webhooks.emit("issues", this.repo, sender, () => ({
      action,
      ...fields,
      issue: issueJson(this),
    }));
  }

  protected get now(): string {
    return this.repo.github.clock.timestamp();
  }

  #record(event: string, actor: string, label?: string): void {
    this.updatedAt = this.now;
    this.events.push({ id: this.repo.github.nextId(), event, actor, at: this.updatedAt, label });
    this.announce(event, actor, label === undefined ? {} : { label: labelJson(this.repo, label) });
  }

  #announceComment(action: string, comment: Comment, sender: string, fields: object = {}): void {
    this.updatedAt = this.now;
    const payload = () => ({ action, ...fields, issue: issueJson(this), comment: commentJson(comment) });
    this.repo.github.webhooks.emit("issue_comment", this.repo, sender, payload);
  }
}
