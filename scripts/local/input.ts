// What the user gives a command: arguments, files and settings.

import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { type ParseArgsOptionsConfig, parseArgs } from "node:util";
import { CommandError } from "../system.js";
import type { Settings } from "./worker.ts";

/** Parses the arguments, of which `most` may be positional. On `--help` it prints `usage` and exits. */
export function parseCommand<const Options extends ParseArgsOptionsConfig>(
  args: string[],
  { usage, options, most }: { usage: string; options: Options; most: number },
) {
  if (asksForHelp(args)) {
    console.log(usage);
    process.exit(0);
  }
  const misuse = (problem: string) => new CommandError(`${problem}\n\n${usage}`);
  const parse = () => {
    try {
      return parseArgs({ args, options, allowPositionals: true });
    } catch (error) {
      throw misuse((error as Error).message.replace(/\. To specify a positional.*/s, "."));
    }
  };
  const { values, positionals } = parse();
  if (positionals.length > most) throw misuse(`"${positionals[most]}" is one argument too many.`);
  return { values, positionals, misuse };
}

export function asksForHelp(args: string[]): boolean {
  return args.includes("--help") || args.includes("-h");
}

/** A file's bytes; `-` is stdin. */
export async function readInput(path: string): Promise<Buffer> {
  try {
    return await (path === "-" ? buffer(process.stdin) : readFile(path));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new CommandError(
      code === "ENOENT" ? `There is no file ${path}.` : `Cannot read ${path}: ${message}`,
    );
  }
}

/** A variable of the environment, trimmed. A blank one counts as unset. */
export function variable(name: string): string | undefined {
  return process.env[name]?.trim() || undefined;
}

/** The variables of the environment whose names match. */
export function variables(names: RegExp): Settings {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => names.test(name)));
}
