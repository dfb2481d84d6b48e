// Picks the command. Each loads on demand, so none pays for another's imports.

import { CommandError, exitOnError, isCheckout } from "./system.js";

interface Command {
  summary: string;
  load(): Promise<{ main(args: string[]): Promise<void> }>;
}

const forUsers: Record<string, Command> = {
  start: { summary: "Try it out, with no account and no key", load: () => import("./commands/start.ts") },
  setup: {
    summary: "Create the GitHub App and store its secrets",
    load: () => import("./commands/setup.ts"),
  },
  dev: { summary: "Run `wrangler dev` on your own settings", load: () => import("./commands/dev.ts") },
  deploy: { summary: "Deploy the Worker to Cloudflare", load: () => import("./commands/deploy.ts") },
};

/** These need the source. The computed path keeps them out of the package's bundle. */
function fromSource(name: string, summary: string): [string, Command] {
  return [name, { summary, load: () => import(new URL(`commands/${name}.ts`, import.meta.url).href) }];
}

const forDevelopers = Object.fromEntries([
  fromSource("build", "Compile the Worker into build/"),
  fromSource("test", "Run every check"),
  fromSource("lint", "Check format, lints and types"),
  fromSource("eval", "Measure the quality of the answers"),
  fromSource("bench", "Measure speed against the baselines"),
  fromSource("soak", "Run under faults, and check that nothing is lost or doubled"),
  fromSource("bundle", "Make what `npm pack` ships"),
]);

await exitOnError(async () => {
  const commands = new Map(Object.entries({ ...forUsers, ...(isCheckout && forDevelopers) }));
  const lines = [...commands].map(([name, { summary }]) => `  ${name.padEnd(8)}${summary}`);
  const usage = ["Usage: concierge COMMAND [OPTIONS]", "", ...lines].join("\n");

  const [name = "help", ...args] = process.argv.slice(2);
  if (["help", "--help", "-h"].includes(name)) return console.log(usage);
  const command = commands.get(name);
  if (!command) throw new CommandError(`There is no command "${name}".\n\n${usage}`);
  await (await command.load()).main(args);
});
