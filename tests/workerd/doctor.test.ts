import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { EVENTS, PERMISSIONS } from "../../scripts/setup/manifest.ts";
import { Misfire, OUT_OF_CREDIT, start, type World } from "../harness/index.ts";

async function complaints(world: World, query = "") {
  const { status, json } = await world.get(`/doctor${query}`);
  assert.equal(status, 200);
  const failing = json.checks.filter((check) => check.status !== "ok");
  for (const check of failing) assert.ok(check.fix, `${check.name} says how to mend it`);
  assert.equal(json.ok, !failing.some((check) => check.status === "error"));
  return Object.fromEntries(failing.map((check) => [check.name, `${check.status}: ${check.detail}`]));
}

test("the doctor passes a sound App, and finds each thing that is then broken", async (t) => {
  const world = await start(t, { model: () => ({}) });
  assert.equal((await world.get("/doctor", { token: null })).status, 401);
  assert.deepEqual(await complaints(world), {});

  const { auth, webhooks } = world.github;
  auth.installedIn = "Organization";
  assert.match((await complaints(world))["members acme/widgets"], /^warning: .*private members/);
  auth.app.permissions.members = "read";
  assert.deepEqual(await complaints(world), {});

  world.addRepo("acme/broken", { files: { ".github/concierge.yml": "mode: shadow\nmoed: off\n" } });
  auth.app.permissions.issues = "read";
  auth.app.events = auth.app.events.filter((event) => event !== "issue_comment");
  webhooks.secret = "another";
  await world.deliver("ping", {});
  world.model.fail({ on: /./, with: OUT_OF_CREDIT });

  const found = await complaints(world);
  assert.equal(found.permissions, "error: Missing: issues: write.");
  assert.equal(found.events, "error: Missing: issue_comment.");
  assert.match(found.deliveries, /wrong signature/);
  assert.match(found.model, /out of credit/);
  assert.match(found["config acme/broken"], /^error: .*line 2.*moed/s);
  assert.equal(found["config acme/widgets"], undefined);
  assert.match((await complaints(world, "?repo=acme/absent"))["repository acme/absent"], /not installed/);
});

test("the doctor finds a model that fails only as the critic, and a budget that is no number", async (t) => {
  const model = ({ name }) => (name.endsWith("_critique") ? Misfire.prose("Looks good") : {});
  const world = await start(t, { model, settings: { INDEX_ENTRIES_PER_DAY: "10,000" } });
  const found = await complaints(world);
  assert.deepEqual(Object.keys(found), ["daily_budget", "critique_model"]);
  assert.match(found.daily_budget, /INDEX_ENTRIES_PER_DAY must be a whole number/);
});

test("the doctor names each wrong setting, and shows no secret", async (t) => {
  const settings = { SUPPORTBOT_USERNAME: "github-actions[bot]", ALLOWED_REPOS: "acme, acme/widgets" };
  const world = await start(t, {
    auth: "token",
    settings: { ...settings, GITHUB_WEBHOOK_SECRET: undefined },
  });
  const found = await complaints(world);
  assert.match(found.credentials, /SUPPORTBOT_USERNAME/);
  assert.match(found.allowed_repos, /`acme`/);
  assert.match(found.webhook_secret, /GITHUB_WEBHOOK_SECRET is not set/);

  await world.restart({ settings: { GITHUB_TOKEN: "ghp_revoked" } });
  const refused = await complaints(world);
  assert.match(refused.credentials, /GITHUB_TOKEN was refused/);
  assert.doesNotMatch(JSON.stringify(refused), /ghp_revoked/);
});

test("the features, the manifest, the manual and the stand-in's App name the same grants", async (t) => {
  const world = await start(t);
  const { app } = world.github.auth;
  const levels = (permissions) => Object.entries(permissions).map(([name, level]) => `${name}: ${level}`);
  const manual = readFileSync(new URL("../../docs/deploying.md", import.meta.url), "utf8");
  const rows = (pattern) =>
    [...manual.matchAll(pattern)].map(([, name]) => name.toLowerCase().replace(/\b /, "_"));
  const sources = {
    manual: [rows(/(?<=^The events are .*)`([a-z_]+)`/gm), rows(/^\| ([A-Z][a-z ]+: (?:read|write)) \|/gm)],
    // The other tests run with this App, so they show that it has enough.
    standIn: [app.events, levels(app.permissions)],
  };

  // The doctor takes its events from the features, and lists them all when an App has none.
  Object.assign(app, { events: [], permissions: {} });
  const { events, permissions } = await complaints(world);
  const doctor = [events, permissions].map((detail) => detail.match(/Missing: (.*)\./)[1].split(", "));

  const sorted = (lists) => lists.map((list) => list.toSorted());
  for (const [name, grants] of Object.entries({ ...sources, doctor })) {
    assert.deepEqual(sorted(grants), sorted([EVENTS, levels(PERMISSIONS)]), name);
  }
});

test("with a personal token, the doctor reads the repository's own webhook", async (t) => {
  const world = await start(t, { auth: "token", settings: { ALLOWED_REPOS: "acme/widgets" } });
  const findings = async (reply) => {
    world.github.fail({ on: /\/hooks$/, with: reply });
    return complaints(world);
  };
  const hooks = (events) => ({ body: [{ active: true, events, config: { url: `${world.url}/webhook` } }] });
  assert.deepEqual(await findings(hooks(EVENTS)), {});
  for (const [reply, expected] of [
    [hooks(EVENTS.filter((event) => event !== "label")), /^warning: Missing: label\./],
    [hooks(["push"]), /^error: Missing: .*issue_comment/],
    [{ body: [] }, /^warning: .*no active webhook/],
    [
      { status: 403, body: { message: "Resource not accessible by personal access token" } },
      /^warning: Only an admin/,
    ],
  ]) {
    assert.match((await findings(reply))["events acme/widgets"], expected);
  }
});
