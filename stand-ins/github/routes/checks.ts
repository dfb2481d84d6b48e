// Routes for the checks of a commit: check runs, and the older statuses.

import { Refusal } from "../../http.ts";
import type { Check, Commit, Repo } from "../repo.ts";
import { type Context, found, page, repoRoute } from "../route.ts";
import { apiUrl, filler, repoJson } from "../wire.ts";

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
];

/** An installation needs the permission even in a public repository. */
function checksOf(repo: Repo, { caller, params }: Context, api: Check["api"]) {
  if (caller.installation && !caller.installation.permissions[api]) {
    throw new Refusal(403, "Resource not accessible by integration");
  }
  const commit = found(repo.resolve(`${params.ref}`));
  return { commit, checks: [...commit.checks.values()].filter((check) => check.api === api) };
}

function checkRunJson(repo: Repo, { sha, at }: Commit, { id, name, state }: Check) {
  const url = `${apiUrl(repo)}/check-runs/${id}`;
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
    output: { ...filler("title summary text", null), annotations_count: 0, annotations_url: url },
    pull_requests: [],
    ...filler("url html_url details_url", url),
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
