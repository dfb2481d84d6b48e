// GitHub's manifest flow: a page on localhost sends the browser to GitHub, which creates the App and sends
// the browser back with a code that buys the App's secrets.

import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { apiUrlOf } from "../hosts.ts";
import { escapeHtml } from "../html.ts";
import { CommandError } from "../system.js";

export interface AppRequest {
  name: string;
  workerUrl: URL;
  /** The web address of GitHub or of an Enterprise Server. */
  github: URL;
  organization?: string;
  mayResolveThreads: boolean;
}

export interface CreatedApp {
  id: number;
  pem: string;
  webhook_secret: string;
  html_url: string;
}

/** GitHub's code lasts an hour. */
const PATIENCE_MS = 3_600_000;
export const PERMISSIONS = {
  metadata: "read",
  contents: "read",
  issues: "write",
  pull_requests: "write",
  // Whether a pull request's checks pass, and the log of one that does not.
  actions: "read",
  checks: "read",
  statuses: "read",
};
export const EVENTS = [
  "issues",
  "issue_comment",
  "label",
  "pull_request",
  "pull_request_review",
  "pull_request_review_comment",
  "push",
  "repository",
];

/** Calls `show` with the address that the user must open, and resolves once the App exists. */
export async function createApp(request: AppRequest, show: (address: string) => void): Promise<CreatedApp> {
  // Only someone who saw the address can load the page, or finish the flow.
  const state = randomUUID();
  const { promise: created, resolve, reject } = Promise.withResolvers<CreatedApp>();
  let origin = "";

  const server = createServer(async (incoming, response) => {
    const url = URL.parse(`${origin}${incoming.url}`);
    const code = url?.searchParams.get("code");
    response.setHeader("connection", "close");
    if (url?.searchParams.get("state") !== state) {
      response.writeHead(403).end("Open the address that `setup` printed.");
    } else if (!code) {
      response
        .writeHead(200, { "content-type": "text/html; charset=utf-8" })
        .end(page(request, origin, state));
    } else {
      try {
        const app = await convert(request.github, code);
        response.writeHead(303, { location: installUrl(app) }).end();
        resolve(app);
      } catch (error) {
        response.writeHead(502).end("GitHub did not hand over the App. The terminal says why.");
        reject(error);
      }
    }
  });
  await new Promise<void>((done) => server.listen(0, "127.0.0.1", done));
  origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const timer = setTimeout(() => reject(new CommandError("No App was created within an hour.")), PATIENCE_MS);
  show(`${origin}/?state=${state}`);
  return created.finally(() => {
    clearTimeout(timer);
    server.close();
  });
}

export function installUrl(app: CreatedApp): string {
  return `${app.html_url}/installations/new`;
}

function manifestOf({ name, workerUrl, organization, mayResolveThreads }: AppRequest, redirectUrl: string) {
  return {
    name,
    url: workerUrl.origin,
    hook_attributes: { url: `${workerUrl.origin}/webhook` },
    redirect_url: redirectUrl,
    public: false,
    default_events: EVENTS,
    default_permissions: {
      ...PERMISSIONS,
      ...(mayResolveThreads && { contents: "write" }),
      // GitHub otherwise shows the App an organization's private members as outsiders.
      ...(organization && { members: "read" }),
    },
  };
}

async function convert(github: URL, code: string): Promise<CreatedApp> {
  const url = `${apiUrlOf(github)}/app-manifests/${encodeURIComponent(code)}/conversions`;
  const headers = { accept: "application/vnd.github+json", "user-agent": "concierge-setup" };
  const failure = (cause: string) =>
    new CommandError(
      `GitHub did not hand over the App's secrets: ${cause}. ` +
        "If the App is listed in your settings, delete it there. Then run `setup` again.",
    );
  const response = await fetch(url, { method: "POST", headers, signal: AbortSignal.timeout(30_000) }).catch(
    (error) => Promise.reject(failure(error.cause?.message ?? error.message)),
  );
  if (!response.ok) throw failure(`it answered ${response.status}`);
  const app = (await response.json()) as CreatedApp;
  if (!app.id || !app.pem || !app.webhook_secret)
    throw failure("its answer lacks the key or the webhook secret");
  return app;
}

function page(request: AppRequest, origin: string, state: string): string {
  const manifest = manifestOf(request, `${origin}/created`);
  const owner = request.organization ? `/organizations/${encodeURIComponent(request.organization)}` : "";
  const action = `${request.github.origin}${owner}/settings/apps/new?state=${state}`;
  const permissions = Object.entries(manifest.default_permissions).map(
    ([name, level]) => `<li>${name.replace("_", " ")}: ${level}</li>`,
  );
  return `<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Set up Concierge</title>
<style>
  :root { color-scheme: light dark; font: 1rem/1.5 system-ui, sans-serif }
  body { max-width: 36rem; margin: 4rem auto; padding: 0 1rem }
  button { font: inherit; padding: .5rem 1rem }
</style>
<h1>Set up Concierge</h1>
<p>This creates a private GitHub App that sends its events to
<code>${escapeHtml(manifest.hook_attributes.url)}</code>. It asks for these permissions:</p>
<ul>${permissions.join("")}</ul>
<p>GitHub lets you change its name, and then choose its repositories.</p>
<form method="post" action="${escapeHtml(action)}">
  <input type="hidden" name="manifest" value="${escapeHtml(JSON.stringify(manifest))}">
  <button autofocus>Create the App on GitHub</button>
</form>
</html>`;
}
