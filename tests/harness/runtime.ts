// The compiled Worker in workerd, with the bindings of wrangler.toml and storage that outlasts a restart.

import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { convertV4MiniflareOptions, Miniflare, type V4ModuleDefinition } from "miniflare";
import { parse } from "smol-toml";
import { BUNDLE } from "../../scripts/compile.ts";
import { CommandError, root } from "../../scripts/system.js";

/** A setting that is `undefined` is left unset. */
export type Settings = Record<string, string | undefined>;

export interface Alarm {
  binding: string;
  id: string;
  name?: string;
  at: number;
}

/** What probe.worker.js starts with. */
export interface ProbeOptions {
  skew: number;
  alarms: Alarm[];
  reachable: string[];
  /** Where requests for any other host go instead. */
  outside: string;
  /** When the clock moves, alarms due within this time are set again. */
  nearMs: number;
}

export interface Launch {
  settings?: Settings;
  /** Without it the Worker runs bare, as for a benchmark. */
  probe?: ProbeOptions;
  /** A JavaScript Worker to run in place of ours, with those of our objects whose classes it exports. */
  script?: string;
  /** The same, to run in place of our objects alone. */
  objects?: string;
  /** The address of a stand-in, to which the binding to Workers AI then leads. */
  workersAi?: string;
}

const config = parse(readFileSync(join(root, "wrangler.toml"), "utf8")) as {
  name: string;
  compatibility_date: string;
  compatibility_flags?: string[];
  durable_objects: { bindings: { name: string; class_name: string }[] };
};
const objects = config.durable_objects.bindings;

export class Runtime {
  url = "";
  /** What the Worker printed, and its uncaught errors. */
  readonly logs: string[] = [];
  readonly #storage = mkdtempSync(join(tmpdir(), "concierge-"));
  #miniflare?: Miniflare;

  async start({ settings = {}, probe, script, objects: stubs, workersAi }: Launch): Promise<void> {
    const durableObjects = objects
      .filter(({ class_name }) => (script ?? stubs)?.includes(`export class ${class_name} `) ?? true)
      .map(({ name, class_name }) => [name, { className: class_name, useSQLite: true }]);
    const options = convertV4MiniflareOptions({
      name: config.name,
      compatibilityDate: config.compatibility_date,
      compatibilityFlags: [...(config.compatibility_flags ?? []), ...(probe ? ["nodejs_als"] : [])],
      ...(script ? { script, modules: true } : { modules: modules(!!probe, stubs), modulesRoot: root }),
      durableObjects: Object.fromEntries(durableObjects),
      ...(workersAi && { ai: { binding: "AI", remoteProxyConnectionString: new URL(workersAi) as never } }),
      bindings: JSON.parse(JSON.stringify({ ...settings, PROBE: probe })),
      // A benchmark must not time Miniflare's own Worker, which otherwise stands in front.
      unsafeDirectSockets: probe ? [] : [{ host: "127.0.0.1", port: 0 }],
      resourcePersistencePath: this.#storage,
      host: "127.0.0.1",
      port: 0,
      cf: false,
      logRequests: false,
      handleStructuredLogs: ({ message }) => {
        this.logs.push(message);
        if (process.env.WORKER_LOGS) console.error(message);
      },
    });
    this.#miniflare = new Miniflare(options);
    this.url = (await (probe ? this.#miniflare.ready : this.#miniflare.unsafeGetDirectURL())).origin;
  }

  /** Miniflare ends workerd with SIGKILL, so nothing gets to finish. */
  async kill(): Promise<void> {
    await this.#miniflare?.dispose();
    this.#miniflare = undefined;
  }

  /** Deletes every object's storage. For use while workerd is down. */
  wipe(): void {
    rmSync(this.#storage, { recursive: true, force: true });
  }

  async close(): Promise<void> {
    await this.kill();
    this.wipe();
  }

  async cron(): Promise<void> {
    const { outcome } = (await (await this.#miniflare?.getWorker())?.scheduled()) ?? {};
    if (outcome !== "ok") throw new Error(`The cron trigger ended with ${outcome}.`);
  }

  /** The alarms that workerd has on disk, in real time. For use while it is down. */
  storedAlarms(): Alarm[] {
    return objects.flatMap(({ name: binding, class_name }) => {
      const path = join(this.#folderOf(class_name), "metadata.sqlite");
      if (!existsSync(path)) return [];
      const rows = query(path, "SELECT *, scheduled_time / 1000000 AS at FROM _cf_ALARM");
      return rows.map((row) => ({
        binding,
        id: `${row.actor_id}`,
        name: row.actor_name as string,
        at: Number(row.at),
      }));
    });
  }

  /** Every row of every object, as text, to check that something is kept or is gone. For use while down. */
  storedText(): string {
    const files = objects.flatMap(({ class_name }) => {
      const folder = this.#folderOf(class_name);
      const names = existsSync(folder) ? readdirSync(folder) : [];
      return names.filter((name) => /^[0-9a-f]+\.sqlite$/.test(name)).map((name) => join(folder, name));
    });
    const rows = files.flatMap((path) =>
      query(path, "SELECT name FROM sqlite_master WHERE type = 'table'").flatMap(({ name }) =>
        query(path, `SELECT * FROM "${name}"`),
      ),
    );
    const asText = (value: unknown) => (value instanceof Uint8Array ? Buffer.from(value).toString() : value);
    return rows.map((row) => Object.values(row).map(asText).join("\t")).join("\n");
  }

  #folderOf(className: string): string {
    return join(this.#storage, "do", `${config.name}-${className}`);
  }
}

function query(path: string, sql: string) {
  const database = new DatabaseSync(path, { readBigInts: true });
  try {
    return database.prepare(sql).all();
  } finally {
    database.close();
  }
}

function modules(withProbe: boolean, stubs?: string): V4ModuleDefinition[] {
  if (!BUNDLE.every(existsSync)) throw new CommandError("There is no build. Run `npm run build` first.");
  const bundle = BUNDLE.map(
    (path) => ({ type: path.endsWith(".js") ? "ESModule" : "CompiledWasm", path }) as const,
  );
  if (stubs) {
    const contents = `export { default } from "./build/index.js";\n${stubs}`;
    return [{ type: "ESModule", path: join(root, "stubbed.js"), contents }, ...bundle];
  }
  if (!withProbe) return bundle;
  const contents = [
    `import { probeEntrypoint, probeObject } from "./tests/harness/probe.worker.js";`,
    `import * as worker from "./build/index.js";`,
    "export default probeEntrypoint(worker.default);",
    ...objects.map(
      ({ name, class_name }) => `export const ${class_name} = probeObject(worker.${class_name}, "${name}");`,
    ),
  ].join("\n");
  return [
    { type: "ESModule", path: join(root, "probed.js"), contents },
    { type: "ESModule", path: join(import.meta.dirname, "probe.worker.js") },
    ...bundle,
  ];
}
