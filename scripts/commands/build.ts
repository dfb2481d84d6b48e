// `build [--dev]`: compiles the Worker into build/.

import { compile, gzippedBundleBytes } from "../compile.ts";
import { parseCommand } from "../local/input.ts";

export async function main(args: string[]): Promise<void> {
  const usage = "Usage: concierge build [--dev]";
  const { values } = parseCommand(args, { usage, options: { dev: { type: "boolean" } }, most: 0 });
  await compile(values.dev ? "dev" : "release");
  console.log(
    values.dev ? "build/ is current." : `build/ is current: ${gzippedBundleBytes()} bytes gzipped.`,
  );
}
