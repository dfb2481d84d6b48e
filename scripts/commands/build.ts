// `build [--dev]`: compiles the Worker into build/.

import { parseArgs } from "node:util";
import { compile, gzippedBundleBytes } from "../compile.ts";

export async function main(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: { dev: { type: "boolean" } } });
  await compile(values.dev ? "dev" : "release");
  console.log(
    values.dev ? "build/ is current." : `build/ is current: ${gzippedBundleBytes()} bytes gzipped.`,
  );
}
