// What a new isolate's front Worker costs. On a quiet repository nearly every webhook meets a new one.

import { randomUUID } from "node:crypto";
import { Api } from "../../stand-ins/api.ts";
import { GitHub } from "../../stand-ins/github/index.ts";
import { type Launch, Runtime } from "../../tests/harness/runtime.ts";
import { gzippedBundleBytes } from "../compile.ts";
import { times, words } from "../samples.ts";
import { type Benchmark, median, ms, type Row, timed } from "./measure.ts";
import { ISSUE } from "./report.ts";

/** Cloudflare's limit. */
const START_UP_MS = 1000;
/** Half of what the Free plan allows a request. */
const REQUEST_CPU_MS = 5;
const LONG_BODY = times(55, (index) => `${ISSUE.body}\n${words(3, index)}`).join("\n");

/** An object has CPU time of its own, so these answer at once. */
const IDLE_OBJECTS = ["Thread", "Scratch"]
  .map(
    (name) =>
      `export class ${name} { fetch = async (request) => (await request.arrayBuffer(), new Response("[]", { status: 202 })) }`,
  )
  .join("\n");
const BARE_WORKER = `${IDLE_OBJECTS}
export default {
  fetch: async (request, env) =>
    env.THREAD.getByName("1").fetch("https://object/", { method: "POST", body: await request.arrayBuffer() }),
};`;

interface ColdStart {
  start: number;
  first: number;
}

export const coldStart: Benchmark = async (size) => {
  const github = await new GitHub().listen();
  const { webhooks } = github;
  const repo = github.repo("acme/widgets");
  const signed = (change: () => unknown): RequestInit => {
    const [{ event, body } = { event: "", body: "" }] = webhooks.hold(change);
    return { method: "POST", body, headers: webhooks.headers({ event, body, guid: randomUUID() }) };
  };
  const issue = webhooks.quietly(() => repo.openIssue(ISSUE));
  const events = {
    "a new issue": signed(() => repo.openIssue(ISSUE)),
    "a new issue of 64 kB": signed(() => repo.openIssue({ ...ISSUE, body: LONG_BODY })),
    "a comment": signed(() => issue.comment(ISSUE.body)),
    "a comment of 20 kB": signed(() => issue.comment(LONG_BODY.slice(0, 20_000))),
    "a label": signed(() => issue.label("accepted")),
  };
  const settings = new Api("bench").settings(github, "app");
  github.close();

  const [rows, all]: [Row[], Record<"ours" | "bare", ColdStart>[]] = [[], []];
  const beyondBare = (runs: typeof all, part: keyof ColdStart) => {
    const [ours, bare] = [
      median(runs.map((run) => run.ours[part])),
      median(runs.map((run) => run.bare[part])),
    ];
    return { value: ours - bare, unit: "ms", basis: `${ms(ours)} against ${ms(bare)}` };
  };
  for (const [name, webhook] of Object.entries(events)) {
    const runs: typeof all = [];
    for (const _ of times(size(15), String)) {
      const ours = await once({ settings, objects: IDLE_OBJECTS }, webhook);
      runs.push({ ours, bare: await once({ script: BARE_WORKER }, webhook) });
    }
    all.push(...runs);
    const measure = `An isolate's first webhook, ${name}, beyond a bare Worker's`;
    rows.push({ measure, target: { most: REQUEST_CPU_MS }, ...beyondBare(runs, "first") });
  }
  return [
    ...rows,
    { measure: "Start-up, likewise", target: { most: START_UP_MS }, ...beyondBare(all, "start") },
    { measure: "Bundle, gzipped", value: gzippedBundleBytes(), unit: "bytes", basis: "" },
  ];
};

/** Both Workers wait only for an idle object, so the difference in their times is CPU. */
async function once(launch: Launch, webhook: RequestInit): Promise<ColdStart> {
  const runtime = new Runtime();
  const deliver = async () => {
    const response = await fetch(`${runtime.url}/webhook`, webhook);
    if (response.status !== 202) throw new Error(`The Worker answered ${await response.text()}`);
    await response.arrayBuffer();
  };
  try {
    return { start: await timed(() => runtime.start(launch)), first: await timed(deliver) };
  } finally {
    await runtime.close();
  }
}
