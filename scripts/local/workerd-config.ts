// workerd's configuration for one local run, made from wrangler.toml.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { getCACertificates } from "node:tls";
import { parse } from "smol-toml";
import { CommandError, root } from "../system.js";

/** The Worker as it is deployed, or under stepper.worker.js. */
export type Program = "plain" | "stepped";

interface WranglerConfig {
  compatibility_date: string;
  compatibility_flags: string[];
  durable_objects: { bindings: { name: string; class_name: string }[] };
}

const wrangler = parse(readFileSync(join(root, "wrangler.toml"), "utf8")) as unknown as WranglerConfig;
export const objects = wrangler.durable_objects.bindings;

/** JSON's strings and lists are also Cap'n Proto's. */
const quote = JSON.stringify;

/** Writes it into `folder`, and returns the arguments that make `workerd serve` read it. */
export function writeConfig(folder: string, settings: string[], program: Program): string[] {
  const bindings = [
    ...settings.map((name) => `(name = "${name}", fromEnvironment = "${name}")`),
    ...objects.map(({ name, class_name }) => `(name = "${name}", durableObjectNamespace = "${class_name}")`),
  ];
  const classes = objects.map(
    ({ class_name }) => `(className = "${class_name}", uniqueKey = "${class_name}", enableSql = true)`,
  );
  // workerd knows only the system's authorities, and a slim container has none. Node.js brings its own, and
  // adds those of NODE_EXTRA_CA_CERTS, as for an Enterprise Server with a private one.
  const certificates = getCACertificates("default");
  const path = join(folder, "workerd.capnp");
  writeFileSync(
    path,
    `using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (
  sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "concierge")],
  services = [
    (name = "concierge", worker = (
      modules = [${modules(program).join(", ")}],
      compatibilityDate = "${wrangler.compatibility_date}",
      compatibilityFlags = ${quote(wrangler.compatibility_flags)},
      bindings = [${bindings.join(", ")}],
      durableObjectNamespaces = [${classes.join(", ")}],
      durableObjectStorage = (localDisk = "storage"),
    )),
    (name = "storage", disk = (path = ${quote(folder)}, writable = true)),
    (name = "internet", network = (
      allow = ["public", "private", "local"],
      tlsOptions = (trustBrowserCas = true, trustedCertificates = ${quote(certificates)}),
    )),
  ],
);`,
  );
  return ["--import-path=/", path];
}

/** The first is the entry point. */
function modules(program: Program): string[] {
  const build = resolve(process.env.CONCIERGE_BUILD || join(root, "build"));
  const file = (name: string, type: string, folder: string) => {
    if (!existsSync(join(folder, name))) throw new CommandError(`There is no ${name} in ${folder}.`);
    return `(name = "${name}", ${type} = embed ${quote(join(folder, name))})`;
  };
  const bundle = [file("index.js", "esModule", build), file("index_bg.wasm", "wasm", build)];
  if (program === "plain") return bundle;
  const entry = [
    `import { steppedEntrypoint, steppedObject } from "./stepper.worker.js";`,
    `import * as worker from "./index.js";`,
    "export default steppedEntrypoint(worker.default);",
    ...objects.map(
      ({ name, class_name }) =>
        `export const ${class_name} = steppedObject(worker.${class_name}, "${name}");`,
    ),
  ];
  return [
    `(name = "main.js", esModule = ${quote(entry.join("\n"))})`,
    file("stepper.worker.js", "esModule", join(root, "scripts/local")),
    ...bundle,
  ];
}
