// Pull requests, reviews and commits in the shapes of GitHub's REST API and webhooks.

import type { Pull, Review, ReviewComment } from "./pull.ts";
import { blobSha, type Commit, type CommitComment, commitsBetween, filesAt, type Repo } from "./repo.ts";
import {
  apiUrl,
  association,
  filler,
  issueUrl,
  links,
  repoJson,
  threadJson,
  userJson,
  WEB,
  webUrl,
} from "./wire.ts";

export function pullJson(pull: Pull) {
  const { repo } = pull;
  const [url, files] = [pullUrl(pull), changedFiles(repo, pull.base, pull.head)];
  const side = (ref: string, { sha }: Commit) => {
    return {
      label: `${repo.owner}:${ref}`,
      ref,
      sha,
      repo: repoJson(repo),
      user: userJson(repo.github, repo.owner),
    };
  };
  return {
    ...threadJson(pull),
    node_id: `PR_${pull.id}`,
    url,
    issue_url: issueUrl(pull),
    base: side(repo.defaultBranch, pull.base),
    head: { ...side(pull.branch, pull.head), label: `${pull.headOwner}:${pull.branch}` },
    commits: commitsBetween(pull.base, pull.head).length,
    review_comments: pull.reviewComments.length,
    changed_files: files.length,
    additions: files.reduce((sum, file) => sum + file.additions, 0),
    deletions: files.reduce((sum, file) => sum + file.deletions, 0),
    requested_reviewers: [...pull.requestedReviewers].map((login) => userJson(repo.github, login)),
    requested_teams: [],
    mergeable: pull.mergeableState === "unknown" ? null : pull.mergeableState !== "dirty",
    mergeable_state: pull.mergeableState,
    merged: pull.mergedAt !== null,
    merged_at: pull.mergedAt,
    ...filler("draft maintainer_can_modify", false),
    ...filler("auto_merge merge_commit_sha merged_by", null),
    ...links(url, "comments commits diff patch review_comment review_comments statuses"),
    _links: filler("comments commits html issue review_comment review_comments self statuses", { href: url }),
  };
}

export function reviewJson({ id, pull, author, body, state, commit, submittedAt }: Review) {
  return {
    id,
    node_id: `PRR_${id}`,
    body,
    state,
    user: userJson(pull.repo.github, author),
    author_association: association(pull.repo, author),
    commit_id: commit.sha,
    ...(state !== "PENDING" && { submitted_at: submittedAt }),
    html_url: `${webUrl(pull)}#pullrequestreview-${id}`,
    pull_request_url: pullUrl(pull),
    _links: filler("html pull_request", { href: pullUrl(pull) }),
  };
}

export function reviewCommentJson(comment: ReviewComment) {
  const { id, review, root, line = 1, startLine = null, outdated } = comment;
  const { pull } = review;
  return {
    id,
    node_id: `PRRC_${id}`,
    pull_request_review_id: review.id,
    ...(root && { in_reply_to_id: root.id }),
    body: comment.body,
    user: userJson(pull.repo.github, comment.author),
    author_association: association(pull.repo, comment.author),
    path: comment.path,
    diff_hunk: comment.diffHunk ?? `@@ -${line},1 +${line},1 @@`,
    side: comment.side ?? "RIGHT",
    subject_type: "line",
    line: outdated ? null : line,
    start_line: outdated ? null : startLine,
    original_line: line,
    original_start_line: startLine,
    commit_id: (outdated ? review.commit : pull.head).sha,
    original_commit_id: (root ?? comment).review.commit.sha,
    created_at: comment.createdAt,
    updated_at: comment.updatedAt,
    url: `${apiUrl(pull.repo)}/pulls/comments/${id}`,
    html_url: `${webUrl(pull)}#discussion_r${id}`,
    pull_request_url: pullUrl(pull),
    _links: filler("html pull_request self", { href: pullUrl(pull) }),
  };
}

export function commitJson(repo: Repo, { sha, message, author, at, parent }: Commit) {
  const url = `${apiUrl(repo)}/commits/${sha}`;
  const signature = { name: author, email: "author@example.com", date: at };
  return {
    sha,
    node_id: `C_${sha}`,
    url,
    html_url: `${WEB}/${repo.fullName}/commit/${sha}`,
    comments_url: `${url}/comments`,
    commit: { message, url, comment_count: 0, tree: { sha, url }, ...filler("author committer", signature) },
    parents: parent ? [{ sha: parent.sha, url: `${apiUrl(repo)}/commits/${parent.sha}` }] : [],
    ...filler("author committer", userJson(repo.github, author)),
  };
}

export function commitCommentJson(repo: Repo, { sha }: Commit, { id, author, body, at }: CommitComment) {
  return {
    id,
    node_id: `CC_${id}`,
    body,
    commit_id: sha,
    user: userJson(repo.github, author),
    author_association: association(repo, author),
    url: `${apiUrl(repo)}/comments/${id}`,
    html_url: `${WEB}/${repo.fullName}/commit/${sha}#commitcomment-${id}`,
    ...filler("created_at updated_at", at),
    ...filler("path position line", null),
  };
}

/** The counts take a changed file as wholly rewritten. */
export function changedFiles(repo: Repo, base: Commit | undefined, head: Commit) {
  const [before, after] = [base ? filesAt(base) : new Map<string, string>(), filesAt(head)];
  const lineCount = (text?: string) => text?.trimEnd().split("\n").length ?? 0;
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => before.get(path) !== after.get(path))
    .map((path) => {
      const [deletions, additions] = [lineCount(before.get(path)), lineCount(after.get(path))];
      return {
        filename: path,
        status: after.has(path) ? (before.has(path) ? "modified" : "added") : "removed",
        sha: blobSha(after.get(path) ?? ""),
        additions,
        deletions,
        changes: additions + deletions,
        patch: patchOf(before.get(path), after.get(path)),
        ...filler("blob_url contents_url raw_url", `${apiUrl(repo)}/contents/${encodeURI(path)}`),
      };
    });
}

/** One hunk, from the first line that differs to the last, with a line of context. */
function patchOf(before = "", after = ""): string {
  const [old = [], now = []] = [before, after].map((text) => text.match(/.+|(?<=^|\n)(?=\n)/g) ?? []);
  const shared = Math.min(old.length, now.length);
  let [start, end] = [0, 0];
  while (start < shared && old[start] === now[start]) start++;
  while (start + end < shared && old.at(-1 - end) === now.at(-1 - end)) end++;
  const first = Math.max(start - 1, 0);
  const signed = (sign: string, lines: string[]) => lines.map((line) => sign + line);
  return [
    `@@ -${first + 1} +${first + 1} @@`,
    ...signed(" ", old.slice(first, start)),
    ...signed("-", old.slice(start, old.length - end)),
    ...signed("+", now.slice(start, now.length - end)),
    ...signed(" ", old.slice(old.length - end).slice(0, 1)),
  ].join("\n");
}

function pullUrl(pull: Pull): string {
  return `${pull.repo.github.url}${pull.path}`;
}
