// `reference`: writes docs/reference.md from the code.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { GROUPS } from "../catalogue.js";
import { parseCommand } from "../local/input.ts";
import { root } from "../system.js";
import { useRust } from "../toolchain.ts";

export const REFERENCE = join(root, "docs/reference.md");

/** Their help is wrangler's. */
const WRANGLER_COMMANDS = ["dev", "deploy"];

export async function main(args: string[]): Promise<void> {
  parseCommand(args, { usage: "Usage: concierge reference", options: {}, most: 0 });
  writeFileSync(REFERENCE, await reference());
}

export async function reference(): Promise<string> {
  await useRust();
  const sections = [
    "# Reference",
    "`npm run reference` writes this page from the code. The routes are in [openapi.yaml](openapi.yaml).",
    printedBy("cargo", ["run", "--locked", "--quiet", "--example", "reference"]),
    "## Command line",
    "Results go to stdout, and all else to stderr. `dev` and `deploy` pass their arguments to wrangler.",
    ...commandHelp(),
  ];
  return `${sections.join("\n\n")}\n`;
}

function commandHelp(): string[] {
  const shipped = GROUPS.filter(({ needsSource }) => !needsSource);
  const names = shipped.flatMap(({ commands }) => Object.keys(commands));
  return names
    .filter((name) => !WRANGLER_COMMANDS.includes(name))
    .map((name) => {
      const help = printedBy(process.execPath, ["scripts/concierge.js", name, "--help"]);
      return `### ${name}\n\n\`\`\`text\n${help}\n\`\`\``;
    });
}

function printedBy(program: string, args: string[]): string {
  return execFileSync(program, args, { cwd: root, encoding: "utf8" }).trim();
}
