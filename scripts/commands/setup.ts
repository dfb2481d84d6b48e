// `setup WORKER_URL`: creates the GitHub App, and stores its secrets.

import { randomBytes } from "node:crypto";
import { apiUrlOf } from "../hosts.ts";
import { parseCommand } from "../local/input.ts";
import { createApp, installUrl } from "../setup/manifest.ts";
import { cloudflare, devVars } from "../setup/secrets.ts";
import { CommandError } from "../system.js";
import { projectFolder } from "../wrangler.ts";

const USAGE = `Usage: concierge setup WORKER_URL [OPTIONS]

WORKER_URL is where GitHub reaches the Worker: the address that \`deploy\` prints, or that of a tunnel to \`dev\`.

  --local            Write the secrets to .dev.vars, not to Cloudflare
  --org NAME         Create the App in an organization, not in your own account
  --name NAME        The App's name, which must be free on GitHub. By default, one with a random end
  --resolve-threads  Also ask for write access to contents, which resolving review threads needs
  --model KIND       workers-ai, which needs no key and stays within Cloudflare's free allocation, or none.
                     The default is workers-ai, unless a model is set up already or you give --local
  --github URL       The address of a GitHub Enterprise Server, or of a *.ghe.com tenant`;

const WORKERS_AI_OFFER = `The bot will read issues with a model of Workers AI, in your own Cloudflare account. It stays within the free
daily allocation, and then the rules take over. To do without, stop here and add --model none.
`;

/** With one of these the operator has made a choice, which stands. */
const MODEL_SETTINGS = ["OPENAI_API_KEY", "OPENAI_ENDPOINT", "WORKERS_AI"];

const OPTIONS = {
  local: { type: "boolean" },
  org: { type: "string" },
  name: { type: "string" },
  "resolve-threads": { type: "boolean", default: false },
  model: { type: "string" },
  github: { type: "string", default: "https://github.com" },
} as const;

export async function main(args: string[]): Promise<void> {
  const { values, positionals, misuse } = parseCommand(args, { usage: USAGE, options: OPTIONS, most: 1 });
  const [address] = positionals;
  if (!address) throw misuse("Give the Worker's address.");
  if (values.model && !["workers-ai", "none"].includes(values.model)) {
    throw misuse(`--model takes workers-ai or none, not "${values.model}".`);
  }

  const [workerUrl, github] = [webAddress(address), webAddress(values.github)];
  const destination = (values.local ? devVars : cloudflare)(projectFolder());
  const hasModel = (await destination.names()).some((name) => MODEL_SETTINGS.includes(name));
  const takesWorkersAi = values.model ? values.model === "workers-ai" : !hasModel && !values.local;
  if (takesWorkersAi) console.log(WORKERS_AI_OFFER);
  const request = {
    name: values.name ?? proposedName(values.org),
    workerUrl,
    github,
    organization: values.org,
    mayResolveThreads: values["resolve-threads"],
  };
  const app = await createApp(request, (page) => console.log(`Open this in your browser:\n\n  ${page}\n`));
  const { apiTokenIsIn } = await destination.store({
    GITHUB_APP_ID: `${app.id}`,
    GITHUB_APP_PRIVATE_KEY: app.pem,
    GITHUB_WEBHOOK_SECRET: app.webhook_secret,
    ...(takesWorkersAi && { WORKERS_AI: "true" }),
    ...(values.github !== OPTIONS.github.default && { GITHUB_API_URL: apiUrlOf(github) }),
  });
  console.log(`The App exists, and its secrets are stored.

  Choose its repositories:  ${installUrl(app)}
  Dashboard:                ${workerUrl.origin}/dashboard
  Your API token is in:     ${apiTokenIsIn}`);
}

/** An App's name is unique on all of GitHub, and has 34 characters at most. */
function proposedName(organization = ""): string {
  return ["Concierge", organization.slice(0, 17), randomBytes(3).toString("hex")].filter(Boolean).join(" ");
}

function webAddress(text: string): URL {
  const url = URL.parse(text.includes("://") ? text : `https://${text.trim()}`);
  if (url && ["http:", "https:"].includes(url.protocol)) return url;
  throw new CommandError(`"${text}" is not a web address such as https://concierge.example.workers.dev.`);
}
