// `start [--once] [--port N] [--dev]`: the Worker under `wrangler dev` beside the GitHub stand-in. It plays
// each job once, then keeps serving unless `--once` is given. It needs no account, and reads no .dev.vars.

import { randomBytes } from "node:crypto";
import { parseArgs } from "node:util";
import { Api } from "../../stand-ins/api.ts";
import { GitHub } from "../../stand-ins/github/index.ts";
import { compile } from "../compile.ts";
import { CommandError, step } from "../system.js";
import { DevServer } from "../walkthrough/dev-server.ts";
import { follow, invite, play } from "../walkthrough/play.ts";

const OPTIONS = { once: { type: "boolean" }, port: { type: "string" }, dev: { type: "boolean" } } as const;

export async function main(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: OPTIONS });
  await compile(values.dev ? "dev" : "release");

  step("Starting the Worker, and a stand-in for GitHub");
  const github = await new GitHub().listen();
  const api = new Api(randomBytes(12).toString("hex"));
  const server = new DevServer(api.settings(github, "app"), values.port);
  const show = async () => {
    api.url = await server.ready;
    github.webhooks.url = `${api.url}/webhook`;
    const stage = await play(github, api);
    if (values.once) return;
    invite(api, stage);
    follow(stage);
    console.log("Still serving. Ctrl-C stops.");
    await server.ended;
  };
  try {
    await Promise.race([show(), server.ended]);
  } catch (error) {
    throw new CommandError(`${error instanceof Error ? error.message : error}\n\n${server.log}`);
  } finally {
    await server.stop();
    github.close();
  }
  // After Ctrl-C the walk-through may still be waiting for a reply.
  process.exit();
}
