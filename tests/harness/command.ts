// Runs the `concierge` command as the npm package has it: bundled, under node_modules, with no Rust source.

import { type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, type TestContext } from "node:test";
import { bundleCommands } from "../../scripts/commands/bundle.ts";
import { root } from "../../scripts/system.js";
import { until } from "../../stand-ins/api.ts";
import { GitHub } from "../../stand-ins/github/index.ts";

/**
 * Lays out the files that package.json ships, beside its `dependencies` and `others` alone. Returns the
 * command's path.
 */
export async function packagedCommand(...others: string[]): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), "concierge-"));
  after(() => rmSync(folder, { recursive: true }));
  const home = join(folder, "node_modules/concierge");
  const { files, dependencies, bin } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  for (const file of ["package.json", ...files].filter((name) => existsSync(join(root, name)))) {
    cpSync(join(root, file), join(home, file), { recursive: true });
  }
  for (const name of [...Object.keys(dependencies), ...others]) {
    const link = join(folder, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(root, "node_modules", name), link);
  }
  await bundleCommands(home);
  return join(home, bin.concierge);
}

/** Starts a Node.js program, which is stopped when the test ends. */
export function launch(test: TestContext, args: string[], { env, ...options }: SpawnOptions = {}) {
  const child = spawn(process.execPath, args, { ...options, env: { ...process.env, ...env }, stdio: "pipe" });
  const command = {
    /** Both streams, as a terminal would show them. */
    output: "",
    stdout: "",
    stdin: child.stdin,
    status: once(child, "close").then(([status]) => status as number | null),
    stop: (): Promise<number | null> => command.signal("SIGTERM"),
    signal: (signal: NodeJS.Signals): Promise<number | null> => {
      child.kill(signal);
      return command.status;
    },
    printed: (pattern: RegExp) =>
      until(() => {
        const match = pattern.exec(command.output);
        if (!match && child.exitCode !== null)
          throw new Error(`It ended without ${pattern}:\n${command.output}`);
        return match;
      }, `${pattern}`),
  };
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text) => {
      command.output += text;
      if (stream === child.stdout) command.stdout += text;
    });
  }
  test.after(command.stop);
  return command;
}

/** A user at a terminal, in an empty folder, with a token for a stand-in GitHub and no other setting. */
export async function terminal(test: TestContext, concierge: string, login = "maintainer") {
  const github = await new GitHub().listen();
  const home = mkdtempSync(join(tmpdir(), "concierge-"));
  const [folder, temporary] = [join(home, "work"), join(home, "tmp")];
  for (const path of [folder, temporary]) mkdirSync(path);
  test.after(() => {
    github.close();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });
  const inherited = Object.keys(process.env).filter((name) =>
    /^(GH|GITHUB|GIT|OPENAI|EMBEDDINGS)_/.test(name),
  );
  const env = {
    ...Object.fromEntries(inherited.map((name) => [name, undefined])),
    HOME: home,
    TMPDIR: temporary,
    GITHUB_API_URL: github.url,
    GITHUB_TOKEN: github.auth.tokenFor(login),
    GITHUB_WRITE_INTERVAL_MS: "0",
  };
  const begin = (args: string[], changes: NodeJS.ProcessEnv = {}) =>
    launch(test, [concierge, ...args], { cwd: folder, env: { ...env, ...changes } });
  /** Runs a command to its end. */
  const run = async (args: string[], changes: NodeJS.ProcessEnv = {}, input = "") => {
    const command = begin(args, changes);
    command.stdin.on("error", () => {}).end(input);
    const status = await command.status;
    return { status, stdout: command.stdout, output: command.output };
  };
  return { github, folder, temporary, env, begin, run };
}
