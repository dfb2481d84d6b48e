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

/** Lays out the files that package.json ships, beside its `dependencies` alone. Returns the command's path. */
export async function packagedCommand(): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), "concierge-"));
  after(() => rmSync(folder, { recursive: true }));
  const home = join(folder, "node_modules/concierge");
  const { files, dependencies, bin } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  for (const file of ["package.json", ...files].filter((name) => existsSync(join(root, name)))) {
    cpSync(join(root, file), join(home, file), { recursive: true });
  }
  for (const name of Object.keys(dependencies)) {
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
    output: "",
    status: once(child, "close").then(([status]) => status as number | null),
    stop: () => {
      child.kill();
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
    });
  }
  test.after(command.stop);
  return command;
}
