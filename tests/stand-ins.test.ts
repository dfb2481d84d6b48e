// The stand-ins themselves: their answers fit GitHub's descriptions, and they refuse what the real services refuse.

import assert from "node:assert/strict";
import { sign } from "node:crypto";
import { test } from "node:test";
import { Api } from "../stand-ins/api.ts";
import { GitHub } from "../stand-ins/github/index.ts";
import { Model } from "../stand-ins/model.ts";
import { breaches } from "./harness/contract.ts";

async function setUp(t) {
  const github = await new GitHub().listen();
  t.after(() => github.close());
  const repo = github.repo("acme/widgets", {
    files: { "README.md": "# Widgets", "docs/use.md": "Call spin()." },
  });
  const issue = repo.openIssue({ title: "It spins forever", labels: ["bug"] });
  const pull = repo.openPull({
    title: "Stop spinning",
    body: "Fixes #1",
    files: { "src/spin.js": "stop();" },
  });
  const [finding] = pull.review({
    comments: [{ path: "src/spin.js", body: "Why?", outdated: true }],
  }).comments;
  const api = Object.assign(new Api(github.auth.installationToken("acme")), { url: github.url });
  return { github, repo, issue, pull, finding, api };
}

function jwt(github, claims = {}) {
  const now = Math.floor(Date.now() / 1000);
  const signed = [{ alg: "RS256" }, { iss: github.auth.app.id, iat: now - 60, exp: now + 500, ...claims }]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  return `${signed}.${sign("sha256", Buffer.from(signed), github.auth.privateKey).toString("base64url")}`;
}

test("every answer fits GitHub's OpenAPI description", async (t) => {
  const { github, repo, issue, pull, finding, api } = await setUp(t);
  const comment = issue.comment("Still spinning");
  const reply = pull.reply(finding, "Because.", "contributor");
  pull.check("test", "failure");
  pull.check("deploy", "pending", { api: "statuses" });
  pull.requestedReviewers.add("maintainer");
  repo.issueTypes.add("Bug");
  await github.webhooks.drained();
  const [R, body] = [repo.path, { body: "text" }];
  const { sha } = (await api.get(`${R}/readme`)).json;
  const calls = [
    ...[
      "",
      "/labels",
      "/issues",
      "/issues/comments",
      "/issue-types",
      "/pulls",
      "/contents",
      "/contents/docs",
      "/contents/docs/use.md",
    ].map((path) => R + path),
    ...["/git/trees/HEAD?recursive=1", `/git/blobs/${sha}`, "/commits", "/commits/HEAD"].map(
      (path) => R + path,
    ),
    ...["", "/comments", "/events", "/timeline", "/labels"].map((path) => issue.path + path),
    ...["", "/files", "/commits", "/reviews", "/comments"].map((path) => pull.path + path),
    `${R}/compare/main...${pull.head.sha}`,
    `${R}/collaborators/maintainer/permission`,
    `${R}/issues/${pull.number}`,
    "/users/reporter",
    "/rate_limit",
    "/installation/repositories",
    "/search/issues?q=is:issue+spins",
    "/search/code?q=spin",
  ].map((path) => ["GET", path]);
  const asApp = { token: jwt(github) };
  calls.push(
    ...["/user", ...["check-runs", "status"].map((tail) => `${R}/commits/${pull.head.sha}/${tail}`)].map(
      (path) => ["GET", path, { token: github.auth.tokenFor("maintainer") }],
    ),
    ...["/app", "/app/installations", "/app/hook/deliveries", `${R}/installation`].map((path) => [
      "GET",
      path,
      asApp,
    ]),
    ["POST", `/app/installations/${repo.installationId}/access_tokens`, asApp],
    ["POST", `/app/hook/deliveries/${github.webhooks.log[0].id}/attempts`, asApp],
    ["POST", `${R}/issues`, { body: { title: "Another" } }],
    ["POST", `${issue.path}/comments`, { body }],
    ["PATCH", `${R}/issues/comments/${comment.id}`, { body }],
    ["POST", `${R}/issues/comments/${comment.id}/reactions`, { body: { content: "+1" } }],
    ["DELETE", `${R}/issues/comments/${comment.id}`],
    ["POST", `${issue.path}/assignees`, { body: { assignees: ["maintainer"] } }],
    ["POST", `${R}/commits/${repo.head.sha}/comments`, { body }],
    ["GET", `${R}/commits/${repo.head.sha}/comments`],
    ["POST", `${issue.path}/labels`, { body: { labels: ["needs info"] } }],
    ["DELETE", `${issue.path}/labels/needs%20info`],
    ["PATCH", issue.path, { body: { type: "Bug", state: "closed", state_reason: "not_planned" } }],
    ["PATCH", pull.path, { body }],
    ["POST", `${pull.path}/comments/${finding.id}/replies`, { body }],
    ["PATCH", `${R}/pulls/comments/${reply.id}`, { body }],
    ["DELETE", `${R}/pulls/comments/${reply.id}`],
  );
  for (const [method, path, options] of calls) {
    const { status, text } = await api.request(method, path, options);
    assert.ok(status < 300, `${method} ${path} gave ${status}: ${text}`);
  }
  assert.deepEqual(breaches(github.calls), []);
});

test("the check against the description finds a wrong path, parameter, request and answer", async (t) => {
  const { github, repo, issue, api } = await setUp(t);
  github.route("GET /repos/acme/widgets/labels", () => ({ body: [{ name: "bug" }] }));
  await api.get(`${repo.path}/gadgets`);
  await api.get(`${repo.path}/issues?state=shut&colour=red`);
  await api.post(`${issue.path}/comments`, { text: "hello" });
  await api.get(`${repo.path}/labels`);
  const expected = [
    /no such operation/,
    /state cannot be shut/,
    /no parameter colour/,
    /request .*'body'/,
    /answer.*'id'/,
  ];
  const found = breaches(github.calls);
  assert.equal(found.length, expected.length, found.join("\n"));
  for (const [index, pattern] of expected.entries()) assert.match(found[index], pattern);
});

test("a forged or over-long JWT, an expired token and a missing permission are refused", async (t) => {
  const { github, repo, issue, api } = await setUp(t);
  const forged = `${jwt(github).slice(0, -8)}AAAAAAAA`;
  for (const token of [forged, jwt(github, { exp: 4e9 }), jwt(github, { iss: 1 }), null]) {
    assert.equal((await api.get("/app", { token })).status, 401);
  }
  const token = github.auth.installationToken("acme", { issues: "read" });
  assert.equal((await api.post(`${issue.path}/comments`, { body: "Hi" }, { token })).status, 403);
  repo.private = true;
  assert.equal((await api.get(repo.path, { token: github.auth.tokenFor("stranger") })).status, 404);
  github.clock.skew = 3_600_000;
  assert.equal((await api.get(repo.path)).status, 401);
});

test("lists are paged, bodies bounded, and moved or deleted things say so", async (t) => {
  const { github, repo, issue, api } = await setUp(t);
  for (let count = 0; count < 101; count++) issue.comment(`Comment ${count}`);
  const first = await api.get(`${issue.path}/comments?per_page=500`);
  assert.equal(first.json.length, 100);
  assert.match(first.headers.get("link"), /page=2>; rel="next"/);
  const headers = { "if-none-match": first.headers.get("etag") };
  assert.equal((await api.get(`${issue.path}/comments?per_page=500`, { headers })).status, 304);

  assert.equal((await api.post(`${issue.path}/comments`, { body: "é".repeat(65_536) })).status, 201);
  assert.equal((await api.post(`${issue.path}/comments`, { body: "é".repeat(65_537) })).status, 422);

  const oldPath = issue.path;
  repo.rename("gadgets");
  const moved = await api.post(`${oldPath}/comments`, { body: "Hi" });
  assert.equal(moved.status, 307);
  assert.equal(moved.headers.get("location"), `${github.url}/repositories/${repo.id}/issues/1/comments`);
  issue.delete();
  assert.equal((await api.get(issue.path)).status, 410);
});

test("a lost answer lands, a server error does not, and a rate limit lasts", async (t) => {
  const { github, issue, api } = await setUp(t);
  const post = async () => (await api.post(`${issue.path}/comments`, { body: "Hi" })).status;
  github.fail({ on: /^POST/, with: "lost-answer" });
  github.fail({ on: /^POST/, with: "server-error" });
  github.fail({ on: /^POST/, with: github.rateLimit("secondary", 30), after: 1 });
  assert.deepEqual(
    [await post(), await post(), await post(), await post(), await post()],
    [502, 502, 201, 403, 403],
  );
  github.clock.skew = 30_000;
  assert.equal(await post(), 201);
  assert.equal(issue.comments.length, 3);
});

test("GraphQL pages threads and their comments, and rejects what GitHub's schema lacks", async (t) => {
  const { pull, finding, api } = await setUp(t);
  pull.reply(finding, "Because.", "contributor");
  pull.review({ comments: [{ path: "src/spin.js", body: "And this?" }] });
  const ask = async (fields) => {
    const query = `{ repository(owner: "acme", name: "widgets") { pullRequest(number: 2) { ${fields} } } }`;
    return (await api.post("/graphql", { query })).json;
  };
  const more = "pageInfo { hasNextPage }";
  const { data } = await ask(
    `reviewThreads(first: 1) { ${more} nodes { comments(first: 1) { ${more} nodes { fullDatabaseId author { login } } } } }`,
  );
  const pageInfo = { hasNextPage: true };
  const nodes = [{ fullDatabaseId: `${finding.id}`, author: { login: "coderabbitai" } }];
  assert.deepEqual(data.repository.pullRequest.reviewThreads, {
    pageInfo,
    nodes: [{ comments: { pageInfo, nodes } }],
  });
  assert.match((await ask("colour")).errors[0].message, /Cannot query field "colour"/);
  assert.equal(
    (await ask("reviewThreads(first: 101) { totalCount }")).errors[0].type,
    "EXCESSIVE_PAGINATION",
  );
});

test("the model lays its script over a blank answer, and refuses a schema that is not strict", async (t) => {
  const model = await new Model().listen();
  t.after(() => model.close());
  model.script = () => ({ kind: "bug" });
  const api = Object.assign(new Api(model.key), { url: model.url });
  const properties = { kind: { type: "string" }, note: { type: ["string", "null"] } };
  const ask = (required) => {
    const schema = { type: "object", properties, required, additionalProperties: false };
    const response_format = { type: "json_schema", json_schema: { name: "sort", strict: true, schema } };
    return api.post("/v1/chat/completions", { model: "any", messages: [{ content: "Hi" }], response_format });
  };
  assert.equal((await ask(["kind", "note"])).json.choices[0].message.content, '{"kind":"bug","note":null}');
  assert.match((await ask(["kind"])).json.error.message, /must include 'note'/);
});
