// What a new isolate costs, which is what the bundle's size stands for.

import { randomUUID } from "node:crypto";
import { Api } from "../../stand-ins/api.ts";
import { GitHub } from "../../stand-ins/github/index.ts";
import { type Launch, Runtime } from "../../tests/harness/runtime.ts";
import { gzippedBundleBytes } from "../compile.ts";
import { times } from "../samples.ts";
import { type Benchmark, median, ms, timed } from "./measure.ts";

/** Cloudflare's limits on the Free plan. */
const START_UP_MS = 1000;
const REQUEST_CPU_MS = 10;
const EMPTY_WORKER =
  "export default { fetch: async (request) => (await request.arrayBuffer(), new Response('ok')) }";

interface ColdStart {
  start: number;
  first: number;
  second: number;
}

export const coldStart: Benchmark = async (size) => {
  const github = await new GitHub().listen();
  const { webhooks } = github;
  const issue = webhooks.quietly(() =>
    github.repo("acme/widgets").openIssue({ title: "It crashes", body: "" }),
  );
  const [{ event, body } = { event: "", body: "" }] = webhooks.hold(() =>
    issue.announce("pinned", "maintainer"),
  );
  const webhook = { method: "POST", body, headers: webhooks.headers({ event, body, guid: randomUUID() }) };
  const settings = new Api("bench").settings(github, "app");
  github.close();

  const [ours, empty]: [ColdStart[], ColdStart[]] = [[], []];
  for (const _ of times(size(9), String)) {
    ours.push(await once({ settings }, webhook));
    empty.push(await once({ script: EMPTY_WORKER }, webhook));
  }
  const beyondEmpty = (part: keyof ColdStart) => {
    const [mine = 0, theirs = 0] = [ours, empty].map((runs) => median(runs.map((run) => run[part])));
    return { value: mine - theirs, unit: "ms", basis: `${ms(mine)} against ${ms(theirs)}` };
  };
  return [
    { measure: "Start-up, beyond an empty Worker's", target: { most: START_UP_MS }, ...beyondEmpty("start") },
    { measure: "The first webhook, likewise", target: { most: REQUEST_CPU_MS }, ...beyondEmpty("first") },
    { measure: "The second webhook, likewise", target: { most: REQUEST_CPU_MS }, ...beyondEmpty("second") },
    { measure: "Bundle, gzipped", value: gzippedBundleBytes(), unit: "bytes", basis: "" },
  ];
};

/** An ignored webhook waits for nothing, so its time is CPU. */
async function once(launch: Launch, webhook: RequestInit): Promise<ColdStart> {
  const runtime = new Runtime();
  const deliver = async () => {
    const response = await fetch(`${runtime.url}/webhook`, webhook);
    if (response.status !== 200) throw new Error(`The Worker answered ${await response.text()}`);
    await response.arrayBuffer();
  };
  try {
    const start = await timed(() => runtime.start(launch));
    return { start, first: await timed(deliver), second: await timed(deliver) };
  } finally {
    await runtime.close();
  }
}
