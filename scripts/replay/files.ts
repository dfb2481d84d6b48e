// A repository's files as they were at some time, read from GitHub when the Worker asks for them.

import type { GitHub } from "../../stand-ins/github/index.ts";
import type { Context } from "../../stand-ins/github/route.ts";
import type { Reply } from "../../stand-ins/http.ts";
import type { GitHubAccess } from "../local/github.ts";

/**
 * Makes a stand-in answer for files with what GitHub had at `time`: templates, documentation and code of the
 * repository, and of its owner's `.github`. Each is fetched when it is first asked for.
 */
export function filesAsOf(access: GitHubAccess, repository: string, time: string): (github: GitHub) => void {
  const fetched = new Map<string, Promise<Reply>>();
  const get = (path: string, accept?: string) => {
    const key = `${accept} ${path}`;
    const reply =
      fetched.get(key) ??
      access.get(path, accept).then(async (it) => ({ status: it.status, body: await it.text() }));
    fetched.set(key, reply);
    return reply;
  };
  const forward =
    (name: string) =>
    async ({ path, query, headers }: Context) => {
      const { status, body } = await get(`/repos/${name}/commits?per_page=1&until=${time}`);
      const commit: string | undefined = status === 200 ? JSON.parse(`${body}`)[0]?.sha : undefined;
      if (!commit) return { status: path.endsWith("/commits") ? 409 : 404, body: { message: "Not Found" } };
      const pinned = new URLSearchParams(query);
      const tail = path.slice(`/repos/${name}`.length);
      if (tail === "/commits") pinned.set("sha", commit);
      else if (!tail.startsWith("/git/")) pinned.set("ref", commit);
      const pinnedTail = tail.replace(/^\/git\/trees\/(HEAD|main)$/, `/git/trees/${commit}`);
      return get(`/repos/${name}${pinnedTail}?${pinned}`, headers.accept);
    };
  return (github) => {
    for (const name of [repository, repository.replace(/\/.*/, "/.github")]) {
      github.repo(name);
      for (const tail of ["contents", "contents/{path*}", "readme", "git/{path*}", "commits"]) {
        github.route(`GET /repos/${name}/${tail}`, forward(name));
      }
    }
  };
}
