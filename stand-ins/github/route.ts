// What the routes share: finding the thing named, checking the caller's rights, paging and body limits.

import { type Call, pathMatcher, Refusal, type Reply } from "../http.ts";
import type { Caller } from "./auth.ts";
import type { GitHub } from "./index.ts";
import type { Issue } from "./issue.ts";
import { Pull } from "./pull.ts";
import type { Repo } from "./repo.ts";

/** No auth, the App's JWT, any token, or a token with an App permission such as `issues:write`. */
export type Access = "open" | "app" | "token" | `${string}:${"read" | "write"}`;

export interface Context extends Call {
  github: GitHub;
  params: Record<string, string>;
  caller: Caller;
  access: Access;
}

export interface Route {
  method: string;
  match: ReturnType<typeof pathMatcher>;
  access: Access;
  handle(context: Context): Reply | Promise<Reply>;
}

const MAX_BODY_CHARACTERS = 65_536;

export function route(signature: string, access: Access, handle: Route["handle"]): Route {
  const [method = "", path = ""] = signature.split(" ");
  return { method, match: pathMatcher(path), access, handle };
}

/** A route under `/repos/{owner}/{repo}`, and under `/repositories/{id}`, where redirects lead. */
export function repoRoute(
  signature: string,
  access: Access,
  handle: (repo: Repo, context: Context) => Reply,
): Route {
  const [method = "", tail = ""] = signature.split(" ");
  const [byName, byId] = [
    pathMatcher(`/repos/{owner}/{repo}${tail}`),
    pathMatcher(`/repositories/{repoId}${tail}`),
  ];
  const match = (path: string) => byName(path) ?? byId(path);
  return { method, match, access, handle: (context) => handle(repoOf(context), context) };
}

function repoOf({ github, params, caller, access, method, path, query }: Context): Repo {
  const name = `${params.owner}/${params.repo}`.toLowerCase();
  const repo =
    github.repos.get(name) ?? [...github.repos.values()].find(({ id }) => `${id}` === params.repoId);
  if (!repo || (access !== "app" && !canSee(caller, repo))) throw notFound();
  if (!params.repoId && name !== repo.fullName.toLowerCase()) {
    const tail = path.replace(/^\/repos\/[^/]+\/[^/]+/, "") + (query.size > 0 ? `?${query}` : "");
    throw moved(method, `${github.url}/repositories/${repo.id}${tail}`);
  }
  if (!permits(caller, repo, access)) throw new Refusal(403, "Resource not accessible by integration");
  if (repo.archived && method !== "GET") throw new Refusal(403, "Repository was archived so is read-only.");
  return repo;
}

export function canSee({ login, installation }: Caller, repo: Repo): boolean {
  if (!installation) return repo.roleOf(login) !== undefined;
  return !repo.private || (repo.installed && installation.owner === repo.owner);
}

/** Whether an installation's permissions allow it. A person's rights are each route's business. */
export function permits({ installation }: Caller, repo: Repo, access: Access): boolean {
  const [permission = "", level] = access.split(":");
  if (!installation || !level || (level === "read" && !repo.private)) return true;
  const granted = repo.installed && installation.owner === repo.owner && installation.permissions[permission];
  return granted === "write" || granted === level;
}

/** Lets through an installation, the owner of the thing, and people who can push. */
export function requirePush({ caller }: Context, repo: Repo, owner?: string): void {
  if (caller.installation || caller.login === owner || repo.canPush(caller.login)) return;
  throw new Refusal(403, "Must have push access to repository");
}

export function issueOf(repo: Repo, { params, method, path }: Context): Issue {
  const issue = found(repo.issues.get(Number(params.number)));
  if (issue.deleted) throw new Refusal(410, "This issue was deleted");
  if (issue.movedTo) {
    const tail = path.replace(/^.*?\/issues\/\d+/, "");
    throw moved(method, `${repo.github.url}${issue.movedTo.path}${tail}`);
  }
  return issue;
}

export function pullOf(repo: Repo, { params }: Context): Pull {
  const pull = repo.issues.get(Number(params.number));
  if (!(pull instanceof Pull)) throw notFound();
  return pull;
}

export function found<Thing>(thing: Thing | undefined): Thing {
  if (thing === undefined) throw notFound();
  return thing;
}

export function notFound(): Refusal {
  return new Refusal(404, "Not Found");
}

export function invalid(field: string, message: string, code = "custom"): Refusal {
  return new Refusal(422, "Validation Failed", { errors: [{ code, field, message }] });
}

function moved(method: string, url: string): Refusal {
  return new Refusal(method === "GET" ? 301 : 307, "Moved Permanently", { url }, { location: url });
}

/** The `body` field of a write, within GitHub's limit. */
export function bodyOf({ json }: Context, { mayBeBlank = false } = {}): string {
  const body = json?.body;
  if (typeof body !== "string" || !(mayBeBlank || body.trim())) throw invalid("body", "Body cannot be blank");
  if ([...body].length > MAX_BODY_CHARACTERS) {
    throw invalid("body", `Body is too long (maximum is ${MAX_BODY_CHARACTERS} characters)`);
  }
  return body;
}

export function pageSize({ query }: Context): number {
  return Math.min(Number(query.get("per_page")) || 30, 100);
}

/** One page of `items`, with its `Link` header. */
export function page<Item>(context: Context, items: Item[], toJson: (item: Item) => unknown) {
  const [size, number] = [pageSize(context), Number(context.query.get("page")) || 1];
  const last = Math.ceil(items.length / size);
  const relations = {
    ...(number < last && { next: number + 1, last }),
    ...(number > 1 && { prev: number - 1 }),
  };
  const link = Object.entries(relations).map(([relation, to]) => linkTo(context, relation, "page", `${to}`));
  return {
    headers: link.length > 0 ? { link: link.join(", ") } : undefined,
    body: items.slice((number - 1) * size, number * size).map(toJson),
  };
}

export function linkTo(
  { github, path, query }: Context,
  relation: string,
  name: string,
  value: string,
): string {
  const changed = new URLSearchParams(query);
  changed.set(name, value);
  return `<${github.url}${path}?${changed}>; rel="${relation}"`;
}

/** Applies the `since` parameter. */
export function since<Item extends { updatedAt: string }>({ query }: Context, items: Item[]): Item[] {
  const from = Date.parse(query.get("since") ?? "");
  if (Number.isNaN(from)) return items;
  // Times in one format compare as text, which a replay's hundreds of passes need for speed.
  const first = new Date(from).toISOString().slice(0, 19);
  return items.filter(({ updatedAt }) => updatedAt >= first);
}

/** Applies `sort` and `direction` to items that come oldest first. */
export function sorted<Item extends { createdAt: string; updatedAt: string }>(
  { query }: Context,
  items: Item[],
  usualDirection: "asc" | "desc",
): Item[] {
  const key = query.get("sort") === "updated" ? "updatedAt" : "createdAt";
  // Times in one format sort as text, which a replay's hundreds of pages need for speed.
  const ascending = items.toSorted((a, b) => (a[key] < b[key] ? -1 : Number(a[key] > b[key])));
  return (query.get("direction") ?? usualDirection) === "asc" ? ascending : ascending.reverse();
}
