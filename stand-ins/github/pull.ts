// A pull request, and what a person can do to it. Each change sends its webhook.

import { Issue, type IssueOptions } from "./issue.ts";
import type { Check, Commit, Repo } from "./repo.ts";
import { pullJson, reviewCommentJson, reviewJson } from "./wire-pulls.ts";

export interface PullOptions extends IssueOptions {
  branch?: string;
  /** The owner of the fork that the branch is in. */
  forkOwner?: string;
  /** What its first commit changes. */
  files?: Commit["changes"];
}

export interface Review {
  id: number;
  pull: Pull;
  author: string;
  body: string;
  state: "COMMENTED" | "APPROVED" | "CHANGES_REQUESTED" | "DISMISSED" | "PENDING";
  commit: Commit;
  submittedAt: string;
}

export interface InlineOptions {
  path: string;
  body: string;
  line?: number;
  startLine?: number;
  /** `LEFT` is a deleted line. */
  side?: "LEFT" | "RIGHT";
  diffHunk?: string;
  /** The line has changed since, so GitHub reports only the original one. */
  outdated?: boolean;
}

export interface ReviewComment extends InlineOptions {
  id: number;
  review: Review;
  /** The thread's first comment, unless this is it. */
  root?: ReviewComment;
  /** Of the thread; kept on its first comment. */
  resolvedBy?: string;
  author: string;
  createdAt: string;
  updatedAt: string;
}

export interface ReviewOptions {
  /** `coderabbitai[bot]` unless given. */
  author?: string;
  body?: string;
  state?: Review["state"];
  comments?: InlineOptions[];
}

export class Pull extends Issue {
  readonly branch: string;
  readonly headOwner: string;
  readonly reviews: Review[] = [];
  readonly reviewComments: ReviewComment[] = [];
  /** Whose review is asked for. Submitting one takes its author off. */
  readonly requestedReviewers = new Set<string>();
  /** On the pull request itself. */
  readonly reactions: { id: number; by: string; content: string; at: string }[] = [];
  /** The ids of the comments and reviews that are hidden. */
  readonly minimized = new Set<number>();
  mergeableState = "clean";
  base: Commit;
  head: Commit;
  mergeCommit?: Commit;

  constructor(repo: Repo, options: PullOptions) {
    super(repo, { author: "contributor", ...options });
    this.branch = options.branch ?? `change-${this.number}`;
    this.headOwner = options.forkOwner ?? repo.owner;
    this.base = repo.head;
    this.head = repo.addCommit(this.base, options.files ?? {}, this.title, this.author);
  }

  override get kind(): "pulls" {
    return "pulls";
  }

  push(changes: Commit["changes"], message = "Address the review"): Commit {
    const before = this.head.sha;
    this.head = this.repo.addCommit(this.head, changes, message, this.author);
    this.announce("synchronize", this.author, { before, after: this.head.sha });
    return this.head;
  }

  /** Reports a check on the head commit. One of that name that has not finished becomes this one. */
  check(name: string, state: Check["state"], details: Partial<Check> = {}): void {
    const check: Check = {
      id: this.repo.github.nextId(),
      name,
      state,
      api: "checks",
      at: this.now,
      ...details,
    };
    const isUpdated = (it: Check) => it.name === name && (it.state === "pending" || it.api === "statuses");
    this.head.checks = [...this.head.checks.filter((it) => !isUpdated(it)), check];
  }

  react(by: string, content: string): void {
    this.reactions.push({ id: this.repo.github.nextId(), by, content, at: this.now });
  }

  /** `commit` is how it reached the default branch, where a test needs that. */
  merge(by = "maintainer", commit?: Commit): void {
    this.mergeCommit = commit;
    this.mergedAt = this.now;
    this.close(by);
  }

  /** Replaces every commit with one, as a rebase does. The old ones stay in the repository. */
  forcePush(changes: Commit["changes"]): Commit {
    this.base = this.repo.head;
    this.head = this.base;
    return this.push(changes, this.title);
  }

  review({ comments = [], ...options }: ReviewOptions): Review & { comments: ReviewComment[] } {
    const review = this.#addReview(options);
    const added = comments.map((comment) => this.#addInline(review, comment));
    if (review.state !== "PENDING") {
      this.requestedReviewers.delete(review.author);
      this.#emit("pull_request_review", review.author, () => ({
        action: "submitted",
        review: hookJson(review),
      }));
      for (const comment of added) this.#announceInline("created", comment, review.author);
    }
    return Object.assign(review, { comments: added });
  }

  /** As on GitHub, a reply comes with an empty review of its own. */
  reply(to: ReviewComment, body: string, author: string): ReviewComment {
    const root = to.root ?? to;
    const { path, line, startLine, side, diffHunk, outdated } = root;
    const reply = this.#addInline(
      this.#addReview({ author }),
      { path, line, startLine, side, diffHunk, outdated, body },
      root,
    );
    this.#emit("pull_request_review", author, () => ({
      action: "submitted",
      review: hookJson(reply.review),
    }));
    this.#announceInline("created", reply, author);
    return reply;
  }

  repliesTo(root: ReviewComment): ReviewComment[] {
    return this.reviewComments.filter((comment) => comment.root === root);
  }

  resolve(root: ReviewComment, by = "maintainer"): void {
    root.resolvedBy = by;
  }

  editReviewComment(comment: ReviewComment, body: string, by = comment.author): void {
    const changes = { body: { from: comment.body } };
    Object.assign(comment, { body, updatedAt: this.now });
    this.#announceInline("edited", comment, by, { changes });
  }

  deleteReviewComment(comment: ReviewComment, by = comment.author): void {
    const [heir, ...others] = this.repliesTo(comment);
    if (heir) heir.root = undefined;
    for (const other of others) other.root = heir;
    this.reviewComments.splice(this.reviewComments.indexOf(comment), 1);
    this.repo.reviewComments.delete(comment.id);
    this.#announceInline("deleted", comment, by);
  }

  override announce(action: string, sender: string, fields: object = {}): void {
    this.#emit("pull_request", sender, () => ({ action, number: this.number, ...fields }));
  }

  #addReview({ author = "coderabbitai[bot]", body = "", state = "COMMENTED" }: ReviewOptions): Review {
    const id = this.repo.github.nextId();
    const review = { id, pull: this, author, body, state, commit: this.head, submittedAt: this.now };
    this.reviews.push(review);
    return review;
  }

  #addInline(review: Review, options: InlineOptions, root?: ReviewComment): ReviewComment {
    const [id, at] = [this.repo.github.nextId(), this.now];
    const comment = {
      line: 1,
      ...options,
      id,
      review,
      root,
      author: review.author,
      createdAt: at,
      updatedAt: at,
    };
    this.reviewComments.push(comment);
    this.repo.reviewComments.set(id, comment);
    return comment;
  }

  #announceInline(action: string, comment: ReviewComment, sender: string, fields: object = {}): void {
    const payload = () => ({ action, ...fields, comment: reviewCommentJson(comment) });
    this.#emit("pull_request_review_comment", sender, payload);
  }

  #emit(event: string, sender: string, fields: () => object): void {
    this.repo.github.webhooks.emit(event, this.repo, sender, () => ({
      ...fields(),
      pull_request: pullJson(this),
    }));
  }
}

/** Webhooks write a review's state in lower case, and its empty body as null. */
function hookJson(review: Review): object {
  return { ...reviewJson(review), state: review.state.toLowerCase(), body: review.body || null };
}

/** A pending review, and its comments, are seen by their author alone. */
export function isVisible(review: Review, login: string): boolean {
  return review.state !== "PENDING" || review.author === login;
}
