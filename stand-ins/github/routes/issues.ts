// Routes for issues, their comments, labels and events.

import { Refusal } from "../../http.ts";
import type { Comment, Issue } from "../issue.ts";
import type { Repo } from "../repo.ts";
import {
  bodyOf,
  type Context,
  found,
  invalid,
  issueOf,
  page,
  repoRoute,
  requirePush,
  since,
  sorted,
} from "../route.ts";
import { commentJson, eventJson, issueJson, labelJson, timelineJson, typeJson, userJson } from "../wire.ts";

export const issueRoutes = [
  repoRoute("GET /issues", "issues:read", (repo, context) => {
    const state = context.query.get("state") ?? "open";
    const wanted = context.query.get("labels")?.toLowerCase().split(",") ?? [];
    const issues = since(context, liveIssues(repo))
      .filter((issue) => state === "all" || issue.state === state)
      .filter(({ labels }) => wanted.every((name) => labels.some((own) => own.toLowerCase() === name)));
    return page(context, sorted(context, issues, "desc"), issueJson);
  }),
  repoRoute("POST /issues", "issues:write", (repo, context) => {
    const { json, caller } = context;
    if (!repo.hasIssues) throw new Refusal(410, "Issues has been disabled in this repository.");
    if (typeof json?.title !== "string") throw invalid("title", "Title is missing", "missing_field");
    const body = json.body ? bodyOf(context) : null;
    return {
      status: 201,
      body: issueJson(repo.openIssue({ title: json.title, body, author: caller.login })),
    };
  }),

  repoRoute("GET /issue-types", "issues:read", (repo) => ({
    body: [...repo.issueTypes].map((name) => typeJson(repo, name)),
  })),
  repoRoute("GET /issues/comments", "issues:read", (repo, context) => {
    return page(context, sorted(context, since(context, [...repo.comments.values()]), "asc"), commentJson);
  }),
  repoRoute("GET /issues/comments/{id}", "issues:read", (repo, context) => {
    return { body: commentJson(commentOf(repo, context)) };
  }),
  repoRoute("PATCH /issues/comments/{id}", "issues:write", (repo, context) => {
    const comment = commentOf(repo, context);
    requirePush(context, repo, comment.author);
    comment.issue.editComment(comment, bodyOf(context), context.caller.login);
    return { body: commentJson(comment) };
  }),
  repoRoute("DELETE /issues/comments/{id}", "issues:write", (repo, context) => {
    const comment = commentOf(repo, context);
    requirePush(context, repo, comment.author);
    comment.issue.deleteComment(comment, context.caller.login);
    return { status: 204 };
  }),
  repoRoute("POST /issues/comments/{id}/reactions", "issues:write", (repo, context) => {
    const { reactions, updatedAt } = commentOf(repo, context);
    const [by, content] = [context.caller.login, context.json?.content];
    const known = reactions.find((reaction) => reaction.by === by && reaction.content === content);
    const id = known?.id ?? repo.github.nextId();
    if (!known) reactions.push({ id, by, content });
    const body = { id, node_id: `RE_${id}`, user: userJson(repo.github, by), content, created_at: updatedAt };
    return { status: known ? 200 : 201, body };
  }),

  repoRoute("GET /issues/{number}", "issues:read", (repo, context) => ({
    body: issueJson(issueOf(repo, context)),
  })),
  repoRoute("PATCH /issues/{number}", "issues:write", (repo, context) => {
    const issue = issueOf(repo, context);
    requirePush(context, repo, issue.author);
    update(issue, context);
    return { body: issueJson(issue) };
  }),
  repoRoute("GET /issues/{number}/comments", "issues:read", (repo, context) => {
    return page(context, since(context, issueOf(repo, context).comments), commentJson);
  }),
  repoRoute("POST /issues/{number}/comments", "issues:write", (repo, context) => {
    const issue = issueOf(repo, context);
    if (issue.locked) throw new Refusal(403, "Unable to create comment because issue is locked.");
    return { status: 201, body: commentJson(issue.comment(bodyOf(context), context.caller.login)) };
  }),
  repoRoute("POST /issues/{number}/assignees", "issues:write", (repo, context) => {
    const issue = issueOf(repo, context);
    requirePush(context, repo);
    // GitHub silently leaves out those who cannot be assigned.
    const isAssignable = (login: string) =>
      repo.roles.has(login) || login === issue.author || issue.commentsBy(login).length > 0;
    for (const login of context.json?.assignees?.filter(isAssignable) ?? []) issue.assignees.add(login);
    return { status: 201, body: issueJson(issue) };
  }),
  repoRoute("GET /issues/{number}/events", "issues:read", (repo, context) => {
    return page(context, issueOf(repo, context).events, (event) => eventJson(repo, event));
  }),
  repoRoute("GET /issues/{number}/timeline", "issues:read", (repo, context) => {
    return page(context, timelineJson(issueOf(repo, context)), (entry) => entry);
  }),

  repoRoute("GET /labels", "issues:read", (repo, context) => {
    return page(context, [...repo.labels.values()], ({ name }) => labelJson(repo, name));
  }),
  repoRoute("GET /issues/{number}/labels", "issues:read", (repo, context) => {
    return page(context, issueOf(repo, context).labels, (name) => labelJson(repo, name));
  }),
  repoRoute("POST /issues/{number}/labels", "issues:write", (repo, context) => {
    const issue = issueOf(repo, context);
    requirePush(context, repo);
    const names = context.json?.labels ?? context.json;
    if (!Array.isArray(names) || names.length === 0)
      throw invalid("labels", "Labels must be a list of names");
    for (const name of names) issue.label(name.name ?? name, context.caller.login);
    return { body: issueJson(issue).labels };
  }),
  repoRoute("DELETE /issues/{number}/labels/{name}", "issues:write", (repo, context) => {
    const issue = issueOf(repo, context);
    requirePush(context, repo);
    if (!issue.unlabel(`${context.params.name}`, context.caller.login))
      throw new Refusal(404, "Label does not exist");
    return { body: issueJson(issue).labels };
  }),
];

/** Pull requests too, as in GitHub's lists. */
export function liveIssues(repo: Repo): Issue[] {
  return [...repo.issues.values()].filter(({ deleted, movedTo }) => !deleted && !movedTo);
}

function update(issue: Issue, { json, caller: { login } }: Context): void {
  const { repo } = issue;
  const { title, body, type, state, state_reason, duplicate_issue_id } = json ?? {};
  const original = duplicate_issue_id && liveIssues(repo).find(({ id }) => id === duplicate_issue_id);
  if (duplicate_issue_id && !original) throw invalid("duplicate_issue_id", "No such issue", "invalid");
  if (type && !repo.issueTypes.has(type)) throw invalid("type", "No such issue type", "invalid");
  if (title !== undefined || body !== undefined) issue.edit({ title, body }, login);
  if (type && type !== issue.type) issue.setType(type, login);
  if (state === "closed" && !issue.closedAt) issue.close(login, state_reason ?? undefined, original);
  if (state === "open" && issue.closedAt) issue.reopen(login);
}

function commentOf(repo: Repo, { params }: Context): Comment {
  return found(repo.comments.get(Number(params.id)));
}
