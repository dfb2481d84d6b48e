// `start`: the Worker under `wrangler dev` beside the GitHub stand-in.

import { randomBytes } from "node:crypto";
import { Api } from "../../stand-ins/api.ts";
import { GitHub } from "../../stand-ins/github/index.ts";
import { Slack } from "../../stand-ins/services/chats.ts";
import { compileIfNeeded } from "../compile.ts";
import { parseCommand } from "../local/input.ts";
import { CommandError, step } from "../system.js";
import { DevServer } from "../walkthrough/dev-server.ts";
import { follow, invite, play } from "../walkthrough/play.ts";

const usage = `Usage: concierge start [OPTIONS]

Plays each part once against a stand-in for GitHub, and keeps serving. It needs no account, and reads no .dev.vars.

  --once    End after the walk-through
  --port N  The port to serve on
  --release Use the optimised build that is deployed. The default, --dev, compiles sooner`;

const options = {
  once: { type: "boolean" },
  port: { type: "string" },
  dev: { type: "boolean" },
  release: { type: "boolean" },
} as const;

export async function main(args: string[]): Promise<void> {
  const { values } = parseCommand(args, { usage, options, most: 0 });
  await compileIfNeeded(values.release ? "release" : "dev");

  step("Starting the Worker, and stand-ins for GitHub and Slack");
  const github = await new GitHub().listen();
  const slack = await new Slack().listen();
  const api = new Api(randomBytes(12).toString("hex"));
  const server = await DevServer.start({ ...api.settings(github, "app"), ...slack.settings }, values.port);
  const show = async () => {
    api.url = await server.ready;
    github.webhooks.url = `${api.url}/webhook`;
    const stage = await play(github, api, slack);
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
    slack.close();
  }
  // After Ctrl-C the walk-through may still be waiting for a reply.
  process.exit();
}
