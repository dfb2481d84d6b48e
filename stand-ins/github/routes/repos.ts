// Routes for a repository, its people, files and commits.

import { Refusal, type Reply } from "../../http.ts";
import { blobSha, type Commit, commitsBetween, filesAt, historyOf, type Repo, sha1 } from "../repo.ts";
import { bodyOf, type Context, found, notFound, page, repoRoute } from "../route.ts";
import { apiUrl, filler, repoJson, userJson, WEB } from "../wire.ts";
import { changedFiles, commitCommentJson, commitJson } from "../wire-pulls.ts";

/** Larger files come only in the raw media type. */
const MAX_INLINE_BYTES = 1_048_576;
const MAX_UNPAGED_COMMITS = 250;
const MAX_COMPARED_FILES = 300;
/** GitHub reports each role as one of the older, coarser permissions too. */
const PERMISSIONS = { admin: "admin", maintain: "write", write: "write", triage: "read", read: "read" };

export const repoRoutes = [
  repoRoute("GET", "metadata:read", (repo, { caller }) => {
    const role = caller.installation ? undefined : repo.roleOf(caller.login);
    const permissions = { admin: role === "admin", push: !!role && repo.canPush(caller.login), pull: !!role };
    return { body: { ...repoJson(repo), permissions } };
  }),
  repoRoute("GET /collaborators/{login}/permission", "metadata:read", (repo, { params: { login = "" } }) => {
    const role = repo.roleOf(login);
    const user = { ...userJson(repo.github, login), role_name: role ?? "" };
    return { body: { permission: role ? PERMISSIONS[role] : "none", role_name: role ?? "", user } };
  }),

  repoRoute("GET /contents", "contents:read", (repo, context) => contents(repo, context, () => "")),
  repoRoute("GET /contents/{path*}", "contents:read", (repo, context) => {
    return contents(repo, context, () => `${context.params.path}`);
  }),
  repoRoute("GET /readme", "contents:read", (repo, context) => {
    return contents(repo, context, (paths) => found(paths.find((path) => /^readme(\.\w+)?$/i.test(path))));
  }),
  repoRoute("GET /git/trees/{ref}", "contents:read", (repo, { params, query }) => {
    const commit = found(repo.resolve(`${params.ref}`));
    const tree = entriesOf(repo, commit).filter(({ path }) => query.has("recursive") || !path.includes("/"));
    return { body: { sha: commit.sha, tree, truncated: false } };
  }),
  repoRoute("GET /git/blobs/{sha}", "contents:read", (repo, context) => {
    const { sha } = context.params;
    const texts = repo.commits.flatMap(({ changes }) =>
      Object.values(changes).filter((text) => text !== null),
    );
    const text = found(texts.find((candidate) => blobSha(candidate) === sha));
    const about = { sha, node_id: `B_${sha}`, url: `${apiUrl(repo)}/git/blobs/${sha}` };
    return { body: wantsRaw(context) ? text : { ...about, size: Buffer.byteLength(text), ...base64(text) } };
  }),

  repoRoute("GET /commits", "contents:read", (repo, context) => {
    const history = historyOf(found(repo.resolve(context.query.get("sha") ?? "HEAD"))).reverse();
    const until = Date.parse(context.query.get("until") ?? "") || Infinity;
    const listed = history.filter(({ at }) => Date.parse(at) <= until);
    return page(context, listed, (commit) => commitJson(repo, commit));
  }),
  repoRoute("GET /commits/{sha}/comments", "contents:read", (repo, context) => {
    const commit = found(repo.resolve(`${context.params.sha}`));
    return page(context, commit.comments, (comment) => commitCommentJson(repo, commit, comment));
  }),
  repoRoute("POST /commits/{sha}/comments", "contents:read", (repo, context) => {
    const { github, params, caller } = context;
    const commit = found(repo.resolve(`${params.sha}`));
    const comment = {
      id: github.nextId(),
      author: caller.login,
      body: bodyOf(context),
      at: github.clock.timestamp(),
    };
    commit.comments.push(comment);
    return { status: 201, body: commitCommentJson(repo, commit, comment) };
  }),
  repoRoute("GET /commits/{ref*}", "contents:read", (repo, { params, headers }) => {
    const commit = repo.resolve(`${params.ref}`);
    if (!commit) throw new Refusal(422, `No commit found for SHA: ${params.ref}`);
    if (headers.accept?.includes(".sha")) return { body: commit.sha };
    return { body: { ...commitJson(repo, commit), files: changedFiles(repo, commit.parent, commit) } };
  }),
  repoRoute("GET /compare/{base*}...{head*}", "contents:read", compare),
];

function contents(repo: Repo, context: Context, choose: (paths: string[]) => string): Reply {
  const commit = found(repo.resolve(context.query.get("ref") ?? "HEAD"));
  const files = filesAt(commit);
  const path = choose([...files.keys()]);
  const text = files.get(path);
  if (text !== undefined) {
    const size = Buffer.byteLength(text);
    const content = size > MAX_INLINE_BYTES ? { encoding: "none", content: "" } : base64(text);
    const file = { ...contentJson(repo, { path, type: "blob", sha: blobSha(text), size }), ...content };
    return { body: wantsRaw(context) ? text : file };
  }
  const children = entriesOf(repo, commit).filter((entry) => entry.path.replace(/\/?[^/]+$/, "") === path);
  if (children.length === 0) throw notFound();
  return { body: children.map((entry) => contentJson(repo, entry)) };
}

interface Entry {
  path: string;
  type: "blob" | "tree";
  sha: string;
  size?: number;
}

/** Every file and folder, by path. */
function entriesOf(repo: Repo, commit: Commit): Entry[] {
  const entries = new Map<string, Entry & { mode: string }>();
  for (const [path, text] of filesAt(commit)) {
    entries.set(path, {
      path,
      mode: "100644",
      type: "blob",
      sha: blobSha(text),
      size: Buffer.byteLength(text),
    });
    for (const { index } of path.matchAll(/\//g)) {
      const folder = path.slice(0, index);
      entries.set(folder, { path: folder, mode: "040000", type: "tree", sha: sha1(`${repo.id} ${folder}`) });
    }
  }
  return [...entries.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}

export function contentJson(repo: Repo, { path, type, sha, size = 0 }: Entry) {
  const url = `${apiUrl(repo)}/contents/${encodeURI(path)}`;
  const html = `${WEB}/${repo.fullName}/${type}/${repo.head.sha}/${encodeURI(path)}`;
  const git = `${apiUrl(repo)}/git/${type}s/${sha}`;
  return {
    type: type === "blob" ? "file" : "dir",
    name: path.replace(/.*\//, ""),
    path,
    sha,
    size,
    url,
    html_url: html,
    git_url: git,
    download_url: null,
    _links: { self: url, html, git },
  };
}

function compare(repo: Repo, context: Context): Reply {
  const { params, query } = context;
  const [base, head] = [found(repo.resolve(`${params.base}`)), found(repo.resolve(`${params.head}`))];
  const [ahead, behind] = [commitsBetween(base, head), commitsBetween(head, base)];
  const mergeBase = historyOf(base).at(-1 - behind.length) ?? base;
  const toJson = (commit: Commit) => commitJson(repo, commit);
  const { headers, body: commits } =
    query.has("page") || query.has("per_page")
      ? page(context, ahead, toJson)
      : { headers: undefined, body: ahead.slice(-MAX_UNPAGED_COMMITS).map(toJson) };
  const statuses = behind.length > 0 ? ["behind", "diverged"] : ["identical", "ahead"];
  const body = {
    status: statuses[Math.sign(ahead.length)],
    ahead_by: ahead.length,
    behind_by: behind.length,
    total_commits: ahead.length,
    base_commit: toJson(base),
    merge_base_commit: toJson(mergeBase),
    commits,
    files: changedFiles(repo, mergeBase, head).slice(0, MAX_COMPARED_FILES),
    ...filler("url html_url permalink_url diff_url patch_url", `${repo.github.url}${context.path}`),
  };
  return { headers, body };
}

function wantsRaw({ headers }: Context): boolean {
  return headers.accept?.includes(".raw") ?? false;
}

/** GitHub breaks the lines. */
function base64(text: string) {
  return {
    encoding: "base64",
    content: Buffer.from(text)
      .toString("base64")
      .replace(/.{1,60}/g, "$&\n"),
  };
}
