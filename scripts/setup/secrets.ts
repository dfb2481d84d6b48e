// Where `setup` puts the secrets: .dev.vars, or Cloudflare. None is printed or passed as an argument.

import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import {
  appendFileSync,
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { attempt, CommandError } from "../system.js";
import { readConfig, wrangler } from "../wrangler.ts";

export type Secrets = Record<string, string>;

export interface Destination {
  /** The names of the settings that are there already. */
  names(): Promise<string[]>;
  /** Adds an API token unless there is one already, and says where the user finds it. */
  store(secrets: Secrets): Promise<{ apiTokenIsIn: string }>;
}

const OWNER_ONLY = 0o600;
const APP_SETTINGS = ["GITHUB_APP_ID", "GITHUB_APP_PRIVATE_KEY", "GITHUB_WEBHOOK_SECRET"];

/** Refuses at once, before there is an App, if storing would hide another App's secrets. */
export function devVars(folder: string): Destination {
  const path = join(folder, ".dev.vars");
  const present = readDevVars(folder);
  const taken = APP_SETTINGS.filter((name) => present[name]);
  if (taken.length > 0) {
    throw new CommandError(`${path} already sets ${taken.join(", ")}. Remove them to create another App.`);
  }
  return {
    names: async () => Object.keys(present).filter((name) => present[name]),
    async store(secrets) {
      const all = present.API_TOKEN ? secrets : { ...secrets, API_TOKEN: newToken() };
      const lines = Object.entries(all).map(([name, value]) => `${name}=${JSON.stringify(value)}\n`);
      appendFileSync(path, `\n${lines.join("")}`, { mode: OWNER_ONLY });
      chmodSync(path, OWNER_ONLY);
      return { apiTokenIsIn: path };
    },
  };
}

export function cloudflare(folder: string): Destination {
  const vault = join(folder, ".secrets");
  const [tokenPath, unsentPath] = [join(vault, "api-token"), join(vault, "unsent.json")];
  const resend = `run \`npx wrangler secret bulk ${unsentPath}\`, then delete that file`;
  if (existsSync(unsentPath)) throw new CommandError(`An earlier App's secrets are still unsent: ${resend}.`);
  return {
    // If wrangler cannot list the secrets it cannot store them either, and `store` says why.
    async names() {
      const [program, args, options] = await wrangler(["secret", "list", "--format", "json"], folder);
      const { stdout } = spawnSync(program, args, { ...options, encoding: "utf8" });
      const secrets = [...stdout.matchAll(/"name": "(\w+)"/g)].map(([, name = ""]) => name);
      return [...secrets, ...Object.keys(readConfig(folder).vars ?? {})];
    },
    async store(secrets) {
      mkdirSync(vault, { recursive: true, mode: 0o700 });
      writeFileSync(join(vault, ".gitignore"), "*\n");
      const token = readIfThere(tokenPath).trim() || newToken();
      writeFileSync(tokenPath, token, { mode: OWNER_ONLY });
      // GitHub shows the key only once, so it stays on disk until Cloudflare has it.
      writeFileSync(unsentPath, JSON.stringify({ ...secrets, API_TOKEN: token }), { mode: OWNER_ONLY });
      if ((await attempt(...(await wrangler(["secret", "bulk", unsentPath], folder)))) !== 0) {
        throw new CommandError(
          `The App exists, but wrangler could not store its secrets. Mend that, ${resend}.`,
        );
      }
      rmSync(unsentPath);
      return { apiTokenIsIn: tokenPath };
    },
  };
}

export function readDevVars(folder: string): NodeJS.Dict<string> {
  return parseEnv(readIfThere(join(folder, ".dev.vars")).replace(/^\uFEFF/, ""));
}

function newToken(): string {
  return randomBytes(32).toString("base64url");
}

function readIfThere(path: string): string {
  return existsSync(path) ? readFileSync(path, "utf8") : "";
}
