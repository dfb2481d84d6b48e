// People, repositories and issues in the shapes of GitHub's REST API and webhooks.

import type { GitHub } from "./index.ts";
import type { Comment, Issue, IssueEvent } from "./issue.ts";
import type { Repo } from "./repo.ts";

/** Only ever written into links; nothing is sent there. */
export const WEB = "https://github.com";

const USER_LINKS =
  "events followers following gists organizations received_events repos starred subscriptions";
const REPO_LINKS =
  "archive assignees blobs branches collaborators comments commits compare contents contributors deployments " +
  "downloads events forks git_commits git_refs git_tags hooks issue_comment issue_events issues keys labels " +
  "languages merges milestones notifications pulls releases stargazers statuses subscribers subscription tags " +
  "teams trees";
const REPO_COUNTS =
  "forks forks_count network_count open_issues open_issues_count size stargazers_count subscribers_count " +
  "watchers watchers_count";

/** Fields that the API description requires and that no client of ours reads. */
export function filler<Value>(names: string, value: Value): Record<string, Value> {
  return Object.fromEntries(names.split(" ").map((name) => [name, value]));
}

export function links(base: string, names: string): Record<string, string> {
  return Object.fromEntries(names.split(" ").map((name) => [`${name}_url`, `${base}/${name}`]));
}

export function isBot(login: string): boolean {
  return login.endsWith("[bot]");
}

export function apiUrl(repo: Repo): string {
  return `${repo.github.url}${repo.path}`;
}

export function webUrl(issue: Issue): string {
  return `${WEB}/${issue.repo.fullName}/${issue.kind === "pulls" ? "pull" : "issues"}/${issue.number}`;
}

export function association(repo: Repo, login: string): string {
  if (login === repo.owner) return "OWNER";
  return repo.roles.has(login) ? "COLLABORATOR" : "NONE";
}

export function userJson(github: GitHub, login: string) {
  const [id, url] = [github.userId(login), `${github.url}/users/${encodeURIComponent(login)}`];
  return {
    login,
    id,
    node_id: `U_${id}`,
    type: isBot(login) ? "Bot" : "User",
    url,
    html_url: `${WEB}/${encodeURIComponent(login)}`,
    avatar_url: `${url}/avatar`,
    gravatar_id: "",
    site_admin: false,
    ...links(url, USER_LINKS),
  };
}

export function repoJson(repo: Repo) {
  const web = `${WEB}/${repo.fullName}`;
  return {
    id: repo.id,
    node_id: `R_${repo.id}`,
    name: repo.name,
    full_name: repo.fullName,
    owner: userJson(repo.github, repo.owner),
    private: repo.private,
    visibility: repo.private ? "private" : "public",
    archived: repo.archived,
    default_branch: repo.defaultBranch,
    url: apiUrl(repo),
    created_at: repo.createdAt,
    updated_at: repo.createdAt,
    pushed_at: repo.head.at,
    has_issues: repo.hasIssues,
    ...filler("html_url clone_url git_url ssh_url svn_url", web),
    ...filler("fork disabled has_discussions has_downloads has_pages has_projects has_wiki", false),
    ...filler("description homepage language license mirror_url", null),
    ...filler(REPO_COUNTS, 0),
    ...links(apiUrl(repo), REPO_LINKS),
  };
}

export function labelJson(repo: Repo, label: string) {
  const { id, name } = repo.label(label);
  const url = `${apiUrl(repo)}/labels/${encodeURIComponent(name)}`;
  const unset = filler("description archived_at archived_by", null);
  return { id, node_id: `LA_${id}`, url, name, color: "ededed", default: false, ...unset };
}

export function typeJson(repo: Repo, name: string) {
  const id = [...repo.issueTypes].indexOf(name) + 1;
  return { id, node_id: `IT_${id}`, name, description: null, is_enabled: true };
}

/** What an issue and a pull request have in common. */
export function threadJson(issue: Issue) {
  const { repo } = issue;
  return {
    id: issue.id,
    number: issue.number,
    title: issue.title,
    body: issue.body,
    user: userJson(repo.github, issue.author),
    author_association: association(repo, issue.author),
    state: issue.state,
    locked: issue.locked,
    labels: issue.labels.map((name) => labelJson(repo, name)),
    comments: issue.comments.length,
    created_at: issue.createdAt,
    updated_at: issue.updatedAt,
    closed_at: issue.closedAt,
    html_url: webUrl(issue),
    assignees: [...issue.assignees].map((login) => userJson(repo.github, login)),
    ...filler("assignee milestone active_lock_reason", null),
  };
}

export function issueUrl(issue: Issue): string {
  return `${apiUrl(issue.repo)}/issues/${issue.number}`;
}

export function issueJson(issue: Issue) {
  const web = webUrl(issue);
  const pull = {
    url: `${issue.repo.github.url}${issue.path}`,
    merged_at: issue.mergedAt,
    ...filler("html_url diff_url patch_url", web),
  };
  return {
    ...threadJson(issue),
    node_id: `I_${issue.id}`,
    url: issueUrl(issue),
    repository_url: apiUrl(issue.repo),
    state_reason: issue.stateReason,
    type: issue.type === null ? null : typeJson(issue.repo, issue.type),
    ...links(issueUrl(issue), "comments events labels"),
    ...(issue.kind === "pulls" && { pull_request: pull }),
  };
}

export function commentJson({ id, issue, author, body, createdAt, updatedAt }: Comment) {
  return {
    id,
    node_id: `IC_${id}`,
    body,
    user: userJson(issue.repo.github, author),
    author_association: association(issue.repo, author),
    created_at: createdAt,
    updated_at: updatedAt,
    url: `${apiUrl(issue.repo)}/issues/comments/${id}`,
    html_url: `${webUrl(issue)}#issuecomment-${id}`,
    issue_url: issueUrl(issue),
  };
}

export function eventJson(repo: Repo, { id, event, actor, at, label }: IssueEvent) {
  return {
    id,
    node_id: `E_${id}`,
    event,
    actor: userJson(repo.github, actor),
    created_at: at,
    url: `${apiUrl(repo)}/issues/events/${id}`,
    ...filler("commit_id commit_url performed_via_github_app lock_reason", null),
    ...(label !== undefined && { label: { name: label, color: "ededed" } }),
  };
}

/** Its events, its comments and the references to it, oldest first. */
export function timelineJson({ repo, events, comments, referencedBy }: Issue) {
  const actor = (login: string) => userJson(repo.github, login);
  return [
    ...events.map((event) => eventJson(repo, event)),
    ...comments.map((comment) => ({
      ...commentJson(comment),
      event: "commented",
      actor: actor(comment.author),
    })),
    ...referencedBy.map((source) => ({
      event: "cross-referenced",
      actor: actor(source.author),
      created_at: source.createdAt,
      updated_at: source.createdAt,
      source: { type: "issue", issue: { ...issueJson(source), repository: repoJson(repo) } },
    })),
  ].sort((a, b) => Date.parse(a.created_at) - Date.parse(b.created_at));
}
