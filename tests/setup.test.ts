// `setup`, `dev` and `deploy`, with this test as the browser, and the stand-in as GitHub and as Cloudflare's API.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { parseEnv, promisify } from "node:util";
import { apiUrlOf, webHostOf } from "../scripts/hosts.ts";
import { root } from "../scripts/system.js";
import { Api, until } from "../stand-ins/api.ts";
import { GitHub } from "../stand-ins/github/index.ts";
import { launch, packagedCommand } from "./harness/command.ts";
import { breaches } from "./harness/contract.ts";

const concierge = await packagedCommand("wrangler");

async function setUp(t) {
  const github = await new GitHub().listen();
  const folder = mkdtempSync(join(tmpdir(), "concierge-"));
  t.after(() => {
    github.close();
    rmSync(folder, { recursive: true });
  });
  const env = {
    CLOUDFLARE_API_BASE_URL: `${github.url}/cloudflare`,
    CLOUDFLARE_API_TOKEN: "stand-in",
    CLOUDFLARE_ACCOUNT_ID: "account",
    WRANGLER_HIDE_BANNER: "true",
  };
  const run = (...args) => launch(t, [concierge, ...args], { cwd: folder, env });
  const setup = (...args) => run("setup", "--github", github.url, ...args);
  return { github, folder, setup, run };
}

/** Loads the page and presses its button. Returns the manifest, and where GitHub sends the browser back to. */
async function submit(command) {
  const [address] = await command.printed(/http:\/\/127\.0\.0\.1:\d+\/\?state=\S+/);
  const html = await (await fetch(address)).text();
  const attribute = (name) =>
    new RegExp(`${name}="([^"]*)"`)
      .exec(html)[1]
      .replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
  const body = new URLSearchParams({ manifest: attribute("value") });
  const response = await fetch(attribute("action"), { method: "POST", body, redirect: "manual" });
  return { manifest: JSON.parse(attribute("value")), back: response.headers.get("location") };
}

const visit = (address) => fetch(address, { redirect: "manual" });

test("--local adds the secrets to .dev.vars, and prints none", async (t) => {
  const { github, folder, setup } = await setUp(t);
  const path = join(folder, ".dev.vars");
  writeFileSync(path, "OPENAI_MODEL=mine");
  // The other tests run with what the stand-in's App has, so they show that it is enough.
  const { permissions, events } = github.auth.app;
  const command = setup("bot.example.com", "--local", "--org", "acme", "--name", `A "<b>" & co`);
  const { manifest, back } = await submit(command);
  assert.equal(manifest.name, `A "<b>" & co`);
  assert.equal(manifest.hook_attributes.url, "https://bot.example.com/webhook");
  assert.deepEqual(manifest.default_permissions, { ...permissions, members: "read" });
  assert.deepEqual(manifest.default_events, events);
  assert.equal(github.calls[0].path, "/organizations/acme/settings/apps/new");

  assert.equal((await visit(back.replace(/state=.*/, "state=guess"))).status, 403);
  assert.match((await visit(back)).headers.get("location"), /\/installations\/new$/);
  assert.equal(await command.status, 0);

  const { API_TOKEN, ...settings } = parseEnv(readFileSync(path, "utf8"));
  assert.deepEqual(settings, {
    OPENAI_MODEL: "mine",
    GITHUB_API_URL: `${github.url}/api/v3`,
    GITHUB_APP_ID: `${github.auth.app.id}`,
    GITHUB_APP_PRIVATE_KEY: github.auth.privateKey,
    GITHUB_WEBHOOK_SECRET: github.webhooks.secret,
  });
  assert.match(API_TOKEN, /^[\w-]{43}$/);
  assert.equal(statSync(path).mode & 0o777, 0o600);
  for (const secret of [API_TOKEN, github.webhooks.secret, "PRIVATE KEY"])
    assert.ok(!command.output.includes(secret));
  assert.deepEqual(breaches(github.calls), []);

  const again = setup("bot.example.com", "--local");
  assert.equal(await again.status, 1);
  assert.match(again.output, /already sets GITHUB_APP_ID/);
});

test("after --local, dev passes the doctor and answers an issue", async (t) => {
  const { github, folder, setup, run } = await setUp(t);
  const command = setup("bot.example.com", "--local");
  const { manifest, back } = await submit(command);
  assert.match(manifest.name, /^Concierge [0-9a-f]{6}$/);
  await visit(back);
  assert.equal(await command.status, 0);

  const dev = run("dev", "--ip", "127.0.0.1", "--port", "0", "--inspector-port", "0");
  const api = new Api(parseEnv(readFileSync(join(folder, ".dev.vars"), "utf8")).API_TOKEN);
  [, api.url] = await dev.printed(/Ready on .*?(http:\/\/[\d.]+:\d+)/);
  github.webhooks.url = `${api.url}/webhook`;
  const issue = github.repo("acme/widgets").openIssue({ title: "It crashes", body: "Every time." });
  await until(() => issue.commentsBy(github.auth.botLogin)[0], "the bot's reply");
  const { checks } = (await api.get("/doctor")).json;
  assert.deepEqual(new Set(checks.map(({ status }) => status)), new Set(["ok"]), JSON.stringify(checks));
  await dev.stop();
});

test("deploy finds the prebuilt Worker from the user's folder", async (t) => {
  const { folder, run } = await setUp(t);
  const deploy = run("deploy", "--dry-run", "--outdir", "upload");
  assert.equal(await deploy.status, 0, deploy.output);
  assert.match(deploy.output, /env\.THREAD.*env\.AI/s);
  assert.doesNotMatch(deploy.output, /WORKERS_AI/);
  assert.ok(readdirSync(join(folder, "upload")).some((name) => name.endsWith(".wasm")));
  assert.deepEqual(
    readdirSync(folder).filter((name) => name.endsWith(".toml")),
    ["wrangler.toml"],
  );
});

test("wrangler is fetched once, when a command first needs it", async (t) => {
  const { folder } = await setUp(t);
  const { wrangler } = JSON.parse(readFileSync(join(root, "package.json"), "utf8")).devDependencies;
  // In npm's place: it notes its arguments, and "installs" the checkout's packages under --prefix.
  const npm = `#!/bin/sh\necho "$@" >> "${folder}/npm.log"\nln -s "${root}/node_modules" "$3/node_modules"\n`;
  writeFileSync(join(folder, "npm"), npm, { mode: 0o755 });
  // The command's entry would put the real npm first on the path, so this starts behind it.
  const main = JSON.stringify(join(await packagedCommand(), "../../dist/main.js"));
  const args = ["-e", `import(${main}).then(({ main }) => main("deploy", ["--help"]))`];
  const env = { ...process.env, XDG_CACHE_HOME: folder, PATH: `${folder}:${process.env.PATH}` };
  for (const _ of ["first", "second"]) {
    const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: folder, env });
    assert.match(stdout, /wrangler deploy/);
  }
  assert.match(
    readFileSync(join(folder, "npm.log"), "utf8"),
    new RegExp(`^install .* wrangler@${wrangler}\\n$`),
  );
});

/** Runs `setup` to its end, on a Worker that has secrets with the `present` names. */
async function setUpOnCloudflare(t, present: string[], ...args: string[]) {
  const { github, folder, setup } = await setUp(t);
  const worker = "/cloudflare/accounts/account/workers/scripts/concierge";
  const success = (result) => ({ body: { success: true, errors: [], messages: [], result } });
  let secrets: Record<string, { text: string }>;
  github.route(`GET ${worker}/secrets`, () =>
    success(present.map((name) => ({ name, type: "secret_text" }))),
  );
  github.route(`PATCH ${worker}/secrets-bulk`, ({ json }) => {
    secrets = json.secrets;
    return success({});
  });
  const command = setup("https://bot.example.com/", ...args);
  await visit((await submit(command)).back);
  assert.equal(await command.status, 0, command.output);
  return { github, folder, command, secrets };
}

test("Workers AI is not taken beside a key, or when it is declined", async (t) => {
  const runs = [setUpOnCloudflare(t, ["OPENAI_API_KEY"]), setUpOnCloudflare(t, [], "--model", "none")];
  for (const { secrets } of await Promise.all(runs)) assert.equal(secrets.WORKERS_AI, undefined);
});

test("otherwise wrangler hands them to Cloudflare, and only the API token stays on disk", async (t) => {
  const { github, folder, command, secrets } = await setUpOnCloudflare(t, []);
  assert.equal(secrets.WORKERS_AI.text, "true");
  assert.match(command.output, /Workers AI.*--model none/s);
  assert.equal(secrets.GITHUB_APP_PRIVATE_KEY.text, github.auth.privateKey);
  assert.equal(secrets.API_TOKEN.text, readFileSync(join(folder, ".secrets/api-token"), "utf8"));
  assert.ok(!existsSync(join(folder, ".secrets/unsent.json")));
  assert.ok(!command.output.includes(secrets.API_TOKEN.text));
});

test("if Cloudflare refuses, the key is kept, with the command that sends it", async (t) => {
  const { github, folder, setup } = await setUp(t);
  const refusal = { status: 400, body: { success: false, errors: [{ code: 1, message: "No" }] } };
  github.fail({ on: / \/cloudflare\//, with: refusal, times: Infinity });
  const command = setup("bot.example.com");
  await visit((await submit(command)).back);
  assert.equal(await command.status, 1);
  assert.match(command.output, /npx wrangler secret bulk \S+unsent\.json/);
  const unsent = JSON.parse(readFileSync(join(folder, ".secrets/unsent.json"), "utf8"));
  assert.equal(unsent.GITHUB_APP_PRIVATE_KEY, github.auth.privateKey);
});

test("a mistake on the command line gets a message, not a stack", async (t) => {
  const { setup } = await setUp(t);
  const mistakes = [
    [[], /Give the Worker's address/],
    [["ftp://example.com"], /not a web address/],
    [["bot.example.com", "--lokal"], /Unknown option '--lokal'/],
  ];
  for (const [args, message] of mistakes) {
    const command = setup(...args);
    assert.equal(await command.status, 1);
    assert.match(command.output, message);
    assert.doesNotMatch(command.output, /\n\s+at /);
  }
});

test("the API of github.com, of a ghe.com tenant and of an Enterprise Server, and the way back", () => {
  const apis = {
    "github.com": "https://api.github.com",
    "acme.ghe.com": "https://api.acme.ghe.com",
    "api.acme.example:8443": "https://api.acme.example:8443/api/v3",
  };
  for (const [host, api] of Object.entries(apis)) {
    assert.deepEqual([apiUrlOf(new URL(`https://${host}`)), webHostOf(new URL(api))], [api, host]);
  }
});
