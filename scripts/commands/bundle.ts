// `bundle`: makes what the npm package ships, the Worker in build/ and the commands as JavaScript in dist/.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { compile } from "../compile.ts";
import { root } from "../system.js";

export async function main(): Promise<void> {
  await compile();
  await bundleCommands(root);
}

export async function bundleCommands(packageFolder: string): Promise<void> {
  const outdir = join(packageFolder, "dist");
  rmSync(outdir, { recursive: true, force: true });
  await build({
    entryPoints: [join(root, "scripts/main.ts")],
    outdir,
    bundle: true,
    // So that no command loads another's packages.
    splitting: true,
    packages: "external",
    // The entry point has loaded this already, and must see the same `CommandError`.
    plugins: [
      {
        name: "shared-system",
        setup: (bundler) =>
          bundler.onResolve({ filter: /\/system\.js$/ }, () => ({
            path: "../scripts/system.js",
            external: true,
          })),
      },
    ],
    platform: "node",
    format: "esm",
  });
}
