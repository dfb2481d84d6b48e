// Routes for the checks of a commit: check runs with their annotations and logs, and the older statuses.

import { Refusal } from "../../http.ts";
import type { Check, Commit, Repo } from "../repo.ts";
import { type Context, found, page, repoRoute } from "../route.ts";
import { apiUrl, filler, repoJson, WEB } from "../wire.ts";

export const checkRoutes = [
  repoRoute("GET /commits/{ref}/check-runs", "checks:read", (repo, context) => {
    const { commit, checks } = checksOf(repo, context, "checks");
    const { headers, body } = page(context, checks, (check) => checkRunJson(repo, commit, check));
    return { headers, body: { total_count: checks.length, check_runs: body } };
  }),
  repoRoute("GET /commits/{ref}/status", "statuses:read", (repo, context) => {
    const { commit, checks } = checksOf(repo, context, "statuses");
    const { headers, body } = page(context, checks, (check) => statusJson(repo, commit, check));
    const states = checks.map(({ state }) => state);
    // With no status at all, GitHub says `pending`.
    const isPending = checks.length === 0 || states.includes("pending");
    const hasFailed = states.includes("failure") || states.includes("error");
    const summary = {
      state: hasFailed ? "failure" : isPending ? "pending" : "success",
      sha: commit.sha,
      total_count: checks.length,
      repository: repoJson(repo),
      ...filler("url commit_url", `${apiUrl(repo)}/commits/${commit.sha}`),
    };
    return { headers, body: { ...summary, statuses: body } };
  }),
  repoRoute("GET /check-runs/{id}/annotations", "checks:read", (repo, context) =>
    page(context, checkOf(repo, context).annotations ?? [], ({ path, line, message }) => ({
      path,
      message,
      annotation_level: "failure",
      blob_href: apiUrl(repo),
      ...filler("start_line end_line", line),
      ...filler("start_column end_column title raw_details", null),
    })),
  ),
  // The jobs' own check runs say all that these tests need.
  repoRoute("GET /actions/runs", "actions:read", () => ({ body: { total_count: 0, workflow_runs: [] } })),
  repoRoute("GET /actions/jobs/{id}/logs", "actions:read", (repo, context) => {
    const { id, log } = checkOf(repo, context);
    const path = `/outside/logs/${id}`;
    repo.github.route(`GET ${path}`, ({ headers }) => ({
      status: headers.authorization ? 403 : 200,
      body: found(log),
    }));
    return { status: 302, headers: { location: repo.github.url + path } };
  }),
];

function checkOf(repo: Repo, { params }: Context): Check {
  return found(repo.commits.flatMap(({ checks }) => checks).find(({ id }) => `${id}` === params.id));
}

/** An installation needs the permission even in a public repository. */
function checksOf(repo: Repo, { caller, params }: Context, api: Check["api"]) {
  if (caller.installation && !caller.installation.permissions[api]) {
    throw new Refusal(403, "Resource not accessible by integration");
  }
  const commit = found(repo.resolve(`${params.ref}`));
  return { commit, checks: commit.checks.filter((check) => check.api === api) };
}

function checkRunJson(
  repo: Repo,
  { sha }: Commit,
  { id, name, state, at, title, annotations = [], run }: Check,
) {
  const url = `${apiUrl(repo)}/check-runs/${id}`;
  const page = `${WEB}/${repo.fullName}/${run ? `actions/runs/${run}/job` : "runs"}/${id}`;
  const progress =
    state === "pending"
      ? { status: "in_progress", conclusion: null, completed_at: null }
      : { status: "completed", conclusion: state, completed_at: at };
  return {
    id,
    node_id: `CR_${id}`,
    name,
    head_sha: sha,
    started_at: at,
    ...progress,
    output: {
      title: title ?? null,
      ...filler("summary text", null),
      annotations_count: annotations.length,
      annotations_url: url,
    },
    pull_requests: [],
    url,
    ...filler("html_url details_url", page),
    ...filler("external_id check_suite app", null),
  };
}

function statusJson(repo: Repo, { sha, at }: Commit, { id, name, state }: Check) {
  return {
    id,
    node_id: `SC_${id}`,
    context: name,
    state,
    url: `${apiUrl(repo)}/statuses/${sha}`,
    ...filler("created_at updated_at", at),
    ...filler("description target_url avatar_url", null),
  };
}
