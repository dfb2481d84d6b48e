// Loads a command of catalogue.js. Each loads on demand, so none pays for another's imports.

interface Command {
  main(args: string[]): Promise<void>;
}

/** The package's bundle holds those that are named here. */
const SHIPPED: Record<string, () => Promise<Command>> = {
  replay: () => import("./commands/replay.ts"),
  prompt: () => import("./commands/prompt.ts"),
  skeleton: () => import("./commands/skeleton.ts"),
  respond: () => import("./commands/respond.ts"),
  status: () => import("./commands/status.ts"),
  ask: () => import("./commands/ask.ts"),
  mcp: () => import("./commands/mcp.ts"),
  triage: () => import("./commands/triage.ts"),
  start: () => import("./commands/start.ts"),
  setup: () => import("./commands/setup.ts"),
  dev: () => import("./commands/dev.ts"),
  deploy: () => import("./commands/deploy.ts"),
};

export async function main(name: string, args: string[]): Promise<void> {
  // A reader that has seen enough, such as `head`, is no error.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
  const load = SHIPPED[name] ?? (() => import(new URL(`commands/${name}.ts`, import.meta.url).href));
  await (await load()).main(args);
}
