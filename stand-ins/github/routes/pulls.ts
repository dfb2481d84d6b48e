// Routes for pull requests, their reviews and their inline comments.

import { isVisible, Pull, type ReviewComment } from "../pull.ts";
import { commitsBetween, type Repo } from "../repo.ts";
import {
  bodyOf,
  type Context,
  found,
  invalid,
  page,
  pullOf,
  repoRoute,
  requirePush,
  since,
  sorted,
} from "../route.ts";
import { userJson } from "../wire.ts";
import { changedFiles, commitJson, pullJson, reviewCommentJson, reviewJson } from "../wire-pulls.ts";

const MAX_COMMITS = 250;
const MAX_FILES = 3000;

export const pullRoutes = [
  repoRoute("GET /pulls/comments/{id}", "pull_requests:read", (repo, context) => {
    return { body: reviewCommentJson(commentOf(repo, context)) };
  }),
  repoRoute("PATCH /pulls/comments/{id}", "pull_requests:write", (repo, context) => {
    const comment = commentOf(repo, context);
    requirePush(context, repo, comment.author);
    comment.review.pull.editReviewComment(comment, bodyOf(context), context.caller.login);
    return { body: reviewCommentJson(comment) };
  }),
  repoRoute("DELETE /pulls/comments/{id}", "pull_requests:write", (repo, context) => {
    const comment = commentOf(repo, context);
    requirePush(context, repo, comment.author);
    comment.review.pull.deleteReviewComment(comment, context.caller.login);
    return { status: 204 };
  }),

  repoRoute("GET /pulls", "pull_requests:read", (repo, context) => {
    const [head, state] = [context.query.get("head"), context.query.get("state") ?? "open"];
    const pulls = [...repo.issues.values()]
      .filter((pull) => pull instanceof Pull)
      .filter((pull) => ["all", pull.state].includes(state))
      .filter((pull) => !head || head === `${pull.headOwner}:${pull.branch}`);
    return page(context, sorted(context, pulls, "desc"), pullJson);
  }),
  repoRoute("GET /pulls/{number}", "pull_requests:read", (repo, context) => {
    return { body: pullJson(pullOf(repo, context)) };
  }),
  repoRoute("PATCH /pulls/{number}", "pull_requests:write", (repo, context) => {
    const pull = pullOf(repo, context);
    requirePush(context, repo, pull.author);
    const body = context.json?.body === undefined ? undefined : bodyOf(context, { mayBeBlank: true }) || null;
    pull.edit({ title: context.json?.title, body }, context.caller.login);
    return { body: pullJson(pull) };
  }),
  repoRoute("GET /pulls/{number}/files", "pull_requests:read", (repo, context) => {
    const { base, head } = pullOf(repo, context);
    return page(context, changedFiles(repo, base, head).slice(0, MAX_FILES), (file) => file);
  }),
  repoRoute("GET /pulls/{number}/commits", "pull_requests:read", (repo, context) => {
    const { base, head } = pullOf(repo, context);
    return page(context, commitsBetween(base, head).slice(0, MAX_COMMITS), (commit) =>
      commitJson(repo, commit),
    );
  }),
  repoRoute("GET /pulls/{number}/reviews", "pull_requests:read", (repo, context) => {
    const visible = pullOf(repo, context).reviews.filter((review) => isVisible(review, context.caller.login));
    return page(context, visible, reviewJson);
  }),
  repoRoute("POST /pulls/{number}/requested_reviewers", "pull_requests:write", (repo, context) => {
    const pull = pullOf(repo, context);
    requirePush(context, repo, pull.author);
    for (const login of context.json?.reviewers ?? []) pull.requestedReviewers.add(login);
    return { status: 201, body: pullJson(pull) };
  }),
  repoRoute("GET /issues/{number}/reactions", "issues:read", (repo, context) => {
    return page(context, pullOf(repo, context).reactions, ({ id, by, content, at }) => {
      return { id, node_id: `RE_${id}`, user: userJson(repo.github, by), content, created_at: at };
    });
  }),
  repoRoute("GET /pulls/{number}/comments", "pull_requests:read", (repo, context) => {
    const submitted = pullOf(repo, context).reviewComments.filter(({ review }) => review.state !== "PENDING");
    return page(context, sorted(context, since(context, submitted), "asc"), reviewCommentJson);
  }),
  repoRoute("POST /pulls/{number}/comments", "pull_requests:write", (repo, context) => {
    const pull = pullOf(repo, context);
    const parent = repo.reviewComments.get(context.json?.in_reply_to);
    if (parent?.review.pull !== pull) throw invalid("in_reply_to", "in_reply_to invalid", "invalid");
    return reply(pull, parent, context);
  }),
  repoRoute("POST /pulls/{number}/comments/{id}/replies", "pull_requests:write", (repo, context) => {
    const [pull, parent] = [pullOf(repo, context), commentOf(repo, context)];
    return reply(pull, found(parent.review.pull === pull ? parent : undefined), context);
  }),
];

function reply(pull: Pull, parent: ReviewComment, context: Context) {
  const { login } = context.caller;
  if (parent.root) throw invalid("in_reply_to", "in_reply_to must be a top-level review comment", "invalid");
  if (pull.locked) throw invalid("pull_request", "lock prevents review");
  if (pull.reviews.some(({ author, state }) => author === login && state === "PENDING")) {
    throw invalid("user_id", "user_id can only have one pending review per pull request");
  }
  return { status: 201, body: reviewCommentJson(pull.reply(parent, bodyOf(context), login)) };
}

function commentOf(repo: Repo, { params }: Context): ReviewComment {
  return found(repo.reviewComments.get(Number(params.id)));
}
