// `bundle`: makes what the npm package ships, the Worker in build/ and the commands as JavaScript in dist/.

import { join } from "node:path";
import { build } from "esbuild";
import { compile } from "../compile.ts";
import { root } from "../system.js";

export async function main(): Promise<void> {
  await compile();
  await bundleCommands(root);
}

export async function bundleCommands(packageFolder: string): Promise<void> {
  await build({
    entryPoints: [join(root, "scripts/main.ts")],
    outfile: join(packageFolder, "dist/main.js"),
    bundle: true,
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
