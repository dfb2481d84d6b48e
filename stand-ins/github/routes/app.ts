// Routes about who is calling: users, the App, its installations, its webhook log and its creation.

import { randomUUID } from "node:crypto";
import { Refusal } from "../../http.ts";
import type { GitHub } from "../index.ts";
import type { Repo } from "../repo.ts";
import { type Context, found, linkTo, notFound, page, pageSize, repoRoute, route } from "../route.ts";
import type { Delivery } from "../webhooks.ts";
import { filler, repoJson, userJson, WEB } from "../wire.ts";

const HOUR = 3_600_000;
const EPOCH = "2026-01-01T00:00:00Z";

export const appRoutes = [
  route("GET /user", "token", ({ github, caller }) => {
    if (caller.installation) throw new Refusal(403, "Resource not accessible by integration");
    return { body: profileJson(github, caller.login) };
  }),
  route("GET /users/{login}", "token", ({ github, params }) => ({
    body: profileJson(github, `${params.login}`),
  })),
  route("GET /rate_limit", "token", ({ github }) => {
    const rate = {
      limit: 5000,
      remaining: 5000,
      used: 0,
      reset: Math.floor((github.clock.now() + HOUR) / 1000),
    };
    return { body: { rate, resources: { core: rate, search: rate } } };
  }),

  route("GET /app", "app", ({ github }) => ({ body: appJson(github) })),
  route("GET /app/installations", "app", (context) => {
    const byOwner = new Map(installedRepos(context.github).map((repo) => [repo.owner, repo]));
    return page(context, [...byOwner.values()], installationJson);
  }),
  route("GET /app/installations/{id}", "app", (context) => ({
    body: installationJson(installationOf(context)),
  })),
  repoRoute("GET /installation", "app", (repo) => {
    if (!repo.installed) throw notFound();
    return { body: installationJson(repo) };
  }),
  route("POST /app/installations/{id}/access_tokens", "app", (context) => {
    const { auth, clock } = context.github;
    const permissions = context.json?.permissions ?? auth.app.permissions;
    const token = auth.installationToken(installationOf(context).owner, permissions);
    return { status: 201, body: { token, expires_at: clock.timestamp(HOUR), permissions } };
  }),
  route("GET /installation/repositories", "token", (context) => {
    const { installation } = context.caller;
    if (!installation) throw new Refusal(403, "You must authenticate with an installation access token");
    const repos = installedRepos(context.github).filter(({ owner }) => owner === installation.owner);
    const { headers, body } = page(context, repos, repoJson);
    return { headers, body: { total_count: repos.length, repositories: body } };
  }),

  route("GET /app/hook/config", "app", ({ github }) => {
    return {
      body: { url: github.webhooks.url, content_type: "json", secret: "********", insecure_ssl: "0" },
    };
  }),
  route("GET /app/hook/deliveries", "app", listDeliveries),
  route("POST /app/hook/deliveries/{id}/attempts", "app", ({ github: { webhooks }, params }) => {
    webhooks.redeliver(found(webhooks.log.find(({ id }) => `${id}` === params.id)));
    return { status: 202, body: {} };
  }),

  route("POST /settings/apps/new", "open", acceptManifest),
  route("POST /organizations/{org}/settings/apps/new", "open", acceptManifest),
  route("POST /app-manifests/{code}/conversions", "open", convertManifest),

  route("GET /_services/token/.well-known/jwks", "open", ({ github }) => ({ body: github.auth.jwks })),
  route("GET /outside/token.actions.githubusercontent.com/.well-known/jwks", "open", ({ github }) => {
    return { body: github.auth.jwks };
  }),
];

function installedRepos(github: GitHub): Repo[] {
  return [...new Set(github.repos.values())].filter(({ installed }) => installed);
}

/** A repository of the installation that the path names. */
function installationOf({ github, params }: Context): Repo {
  return found(installedRepos(github).find(({ installationId }) => `${installationId}` === params.id));
}

/** Newest first, paged by cursor. As on GitHub, `status=failure` misses deliveries that got no answer. */
function listDeliveries(context: Context) {
  const [cursor, wanted] = [context.query.get("cursor"), context.query.get("status")];
  const older = context.github.webhooks.log
    .filter(({ id, status }) => status !== undefined && (!cursor || id < BigInt(cursor)))
    .filter(
      ({ status = 0 }) => !wanted || (wanted === "failure" ? status >= 400 : status >= 200 && status < 400),
    )
    .reverse();
  const shown = older.slice(0, pageSize(context));
  const next = linkTo(context, "next", "cursor", `${shown.at(-1)?.id}`);
  return { headers: shown.length < older.length ? { link: next } : undefined, body: shown.map(deliveryJson) };
}

/** Stands for the page on which a person confirms the new App. */
function acceptManifest({ github, text, query }: Context) {
  const manifest = JSON.parse(new URLSearchParams(text).get("manifest") ?? "{}");
  if (!manifest.url || !manifest.redirect_url || !manifest.hook_attributes?.url) {
    throw new Refusal(422, "The manifest needs url, redirect_url and hook_attributes.url");
  }
  const code = randomUUID();
  github.auth.manifests.set(code, manifest);
  const back = new URLSearchParams({ code, state: query.get("state") ?? "" });
  return { status: 302, headers: { location: `${manifest.redirect_url}?${back}` } };
}

function convertManifest({ github, params: { code = "" } }: Context) {
  const { auth, webhooks } = github;
  const manifest = found(auth.manifests.get(code));
  auth.manifests.delete(code);
  Object.assign(auth.app, { permissions: manifest.default_permissions, events: manifest.default_events });
  const secrets = { pem: auth.privateKey, webhook_secret: webhooks.secret, client_secret: randomUUID() };
  return { status: 201, body: { ...appJson(github), client_id: `Iv23li${auth.app.id}`, ...secrets } };
}

function profileJson(github: GitHub, login: string) {
  return {
    ...userJson(github, login),
    ...filler("bio blog company email hireable location name", null),
    ...filler("followers following public_gists public_repos", 0),
    ...filler("created_at updated_at", EPOCH),
  };
}

function appJson(github: GitHub) {
  const { app } = github.auth;
  return {
    ...app,
    node_id: `A_${app.id}`,
    name: app.slug,
    description: null,
    owner: userJson(github, "maintainer"),
    ...filler("html_url external_url", `${WEB}/apps/${app.slug}`),
    ...filler("created_at updated_at", EPOCH),
  };
}

function installationJson({ github, owner, installationId: id }: Repo) {
  const { app } = github.auth;
  return {
    id,
    app_id: app.id,
    app_slug: app.slug,
    // The description asks for the fields of a user and of an enterprise at once.
    account: { ...profileJson(github, owner), name: owner, slug: owner },
    target_id: github.userId(owner),
    target_type: github.auth.installedIn,
    permissions: app.permissions,
    events: app.events,
    repository_selection: "all",
    access_tokens_url: `${github.url}/app/installations/${id}/access_tokens`,
    repositories_url: `${github.url}/installation/repositories`,
    html_url: `${WEB}/settings/installations/${id}`,
    ...filler("single_file_name suspended_at suspended_by", null),
    ...filler("created_at updated_at", EPOCH),
  };
}

function deliveryJson({ id, guid, event, action, redelivery, at, status = 0, ...ids }: Delivery) {
  const failure = status === 0 ? "failed to connect to host" : `Invalid HTTP Response: ${status}`;
  return {
    id: (JSON as JSON & { rawJSON(text: string): unknown }).rawJSON(`${id}`),
    guid,
    event,
    action,
    redelivery,
    delivered_at: at,
    duration: 0.01,
    status: status >= 200 && status < 300 ? "OK" : failure,
    status_code: status,
    installation_id: ids.installationId,
    repository_id: ids.repositoryId,
  };
}
