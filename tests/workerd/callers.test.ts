// The pull request routes, called with a person's GitHub token or a workflow's OIDC token.

import assert from "node:assert/strict";
import { test } from "node:test";
import { start, type World } from "../harness/index.ts";

/** The statuses of reading the prompt, reading the skeleton and posting. 422 means that a post got in. */
async function statuses(world: World, pull: { path: string }, token: string) {
  const answers = [
    await world.get(`${pull.path}/prompt`, { token }),
    await world.get(`${pull.path}/responses`, { token }),
    await world.post(`${pull.path}/responses`, {}, { token }),
  ];
  return answers.map(({ status }) => status).join(" ");
}

test("a caller's token opens what GitHub says it may, and nothing else", async (t) => {
  const world = await start(t, { repo: { roles: { contributor: "write" } } });
  const { auth } = world.github;
  const pull = world.repo.openPull({ title: "A change" });
  const hidden = world.addRepo("acme/hidden", { private: true }).openPull({ title: "Another" });
  const [pusher, reader] = [auth.tokenFor("contributor"), auth.tokenFor("fork-author")];
  const workflow = (claims = {}) => auth.oidcToken(world.repo, { aud: world.url, ...claims });
  const valid = workflow();
  const [header, , signature] = valid.split(".");
  const forged = [header, workflow({ actor: "other" }).split(".")[1], signature].join(".");

  for (const [name, token, target, expected] of [
    ["push access", pusher, pull, "200 200 422"],
    ["read access", reader, pull, "200 200 403"],
    ["no access", pusher, hidden, "403 403 403"],
    ["no such repository", pusher, { path: "/repos/acme/absent/pulls/1" }, "403 403 403"],
    ["a revoked token", "ghp_revoked", pull, "401 401 401"],
    ["its own workflow", valid, pull, "200 200 422"],
    ["another repository's workflow", valid, hidden, "403 403 403"],
    ["another audience", workflow({ aud: "https://elsewhere.test" }), pull, "401 401 401"],
    ["another issuer", workflow({ iss: `${world.github.url}/other` }), pull, "401 401 401"],
    ["an expired token", workflow({ exp: 1 }), pull, "401 401 401"],
    ["changed claims", forged, pull, "401 401 401"],
  ]) {
    assert.equal(await statuses(world, target, token), expected, name);
  }

  for (const token of [pusher, valid]) {
    for (const path of ["/doctor", "/repos/acme/widgets/issues/1/runs", "/repos/acme/widgets/events"]) {
      assert.equal((await world.get(path, { token })).status, 401, path);
    }
    assert.equal((await world.post("/triage", { title: "x" }, { token })).status, 401);
  }

  await statuses(world, pull, "a-mistyped-api-token");
  assert.ok(!world.github.calls.some(({ headers }) => headers.authorization?.includes("mistyped")));
  const kept = (await world.storedText()) + world.logs.join("\n");
  for (const token of [pusher, reader, signature]) assert.ok(!kept.includes(token));
});

test("a stranger cannot borrow a personal token for their own repository", async (t) => {
  const world = await start(t, { auth: "token" });
  const theirs = world.github
    .repo("stranger/tool", { roles: { stranger: "admin" } })
    .openPull({ title: "Mine" });
  assert.equal(await statuses(world, theirs, world.github.auth.tokenFor("stranger")), "403 403 403");
});
