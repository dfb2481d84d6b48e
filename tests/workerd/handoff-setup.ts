// What the tests of chats, trackers and error logs share.

import assert from "node:assert/strict";
import type { TestContext } from "node:test";
import type { Service } from "../../stand-ins/services/service.ts";
import { type Options, start, type World } from "../harness/index.ts";

export const CONFIG = ".github/concierge.yml";
export const DAY_MS = 24 * 60 * 60 * 1000;

/** A report that needs no questions. Its form has labelled it, so its kind is no guess. */
export const COMPLETE = {
  title: "Export fails on an empty name",
  labels: ["bug"],
  body: `Version 2.4.1, with Node.js 22.11.0 on Ubuntu 24.04.

\`\`\`
TypeError: Cannot read properties of null (reading 'join')
\`\`\`

Steps to reproduce:
1. Run \`widgets add --name ""\`
2. Run \`widgets export out.csv\`

I expected a CSV file, but the export fails with the error above.`,
};

export const CRITICAL = {
  title: "Sync causes data loss",
  body: "Since version 2.4.1, sync deletes all my files. The data is lost for good.",
};

export const VULNERABILITY = {
  title: "Remote code execution in the zanzibar parser",
  body: "This security vulnerability lets an attacker run any command through a crafted zanzibar file.",
};

/** Starts a world whose operator has set up `services`, and whose repository has the file `config`. */
export async function startWith(
  test: TestContext,
  services: Service[],
  config: string,
  options: Options = {},
): Promise<World> {
  await Promise.all(services.map((service) => service.listen()));
  const settings = Object.assign({}, ...services.map((service) => service.settings), options.settings);
  const repo = { labels: ["bug"], ...options.repo, files: { [CONFIG]: config, ...options.repo?.files } };
  const world = await start(test, { ...options, settings, repo });
  test.after(() => {
    for (const service of services) service.close();
    assert.deepEqual(
      services.flatMap((service) => service.crashes),
      [],
    );
  });
  return world;
}

/** The doctor's checks that are not ok, by name. */
export async function complaints(world: World): Promise<Record<string, string>> {
  const checks: Record<string, string>[] = (await world.get("/doctor")).json.checks;
  return Object.fromEntries(checks.filter((it) => it.status !== "ok").map((it) => [it.name, it.detail]));
}
