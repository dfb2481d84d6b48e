// The commands that run the Worker locally.

import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { GitHub } from "../../stand-ins/github/index.ts";
import { objects } from "../local/workerd-config.ts";
import { readHistory } from "../replay/history.ts";
import { fillIndex } from "../replay/play.ts";
import { fromFile } from "../replay/source.ts";
import { Stage } from "../replay/stage.ts";
import { timeline } from "../replay/timeline.ts";
import { inlineFinding, pastIssue, times } from "../samples.ts";
import { root } from "../system.js";
import { type Benchmark, ms, takingTurns, timed } from "./measure.ts";

const FINDINGS = 20;
const EMPTY_WASM = Buffer.from("\0asm\x01\0\0\0");
const EMPTY_WORKER = `export default { fetch: () => new Response("empty") };
${objects.map(({ class_name }) => `export class ${class_name} {}`).join("\n")}`;

/** The same command line twice: on our Worker, and on one that answers at once. */
export const startUp: Benchmark = (size) =>
  inFolder(async (folder) => {
    writeFileSync(join(folder, "index.js"), EMPTY_WORKER);
    writeFileSync(join(folder, "index_bg.wasm"), EMPTY_WASM);
    const github = await new GitHub().listen();
    const pull = github.repo("acme/widgets").openPull({ title: "Export", files: { "src/export.js": "a" } });
    pull.review({ comments: times(FINDINGS, inlineFinding) });
    const env = { GITHUB_API_URL: github.url, GITHUB_TOKEN: github.auth.tokenFor("maintainer") };
    const prompt = (expected: string, build?: object) => () =>
      timed(async () => {
        const printed = await concierge(["prompt", `acme/widgets#${pull.number}`], { ...env, ...build });
        if (!printed.includes(expected)) throw new Error(`The prompt lacks ${expected}.`);
      });
    const { ours, empty } = await takingTurns(
      { rounds: size(15), warmUps: 1 },
      { ours: prompt("<review_comment "), empty: prompt("empty", { CONCIERGE_BUILD: folder }) },
    ).finally(() => github.close());
    return [
      {
        measure: `\`concierge prompt\` with ${FINDINGS} findings, against the same command on an empty Worker`,
        value: ours / empty,
        unit: "times",
        target: { most: 1.5 },
        basis: `${ms(ours)} against ${ms(empty)}`,
      },
    ];
  });

/** `file` is a history to replay in place of a made-up one. */
export const replay =
  (file?: string): Benchmark =>
  (size) =>
    inFolder(async (folder) => {
      const path = file ?? join(folder, "made-up.jsonl");
      if (!file)
        writeFileSync(
          path,
          times(size(4500) + 1, (index) => JSON.stringify(pastIssue(index + 1))).join("\n"),
        );
      const history = await readHistory(path);
      const happenings = timeline(history);
      const scenery = fromFile(path, history).sceneryAt("");
      const filling = await Stage.use(scenery, { config: "", settings: {} }, (stage) => {
        for (const happening of happenings) stage.place(happening);
        return timed(() => fillIndex(stage, happenings));
      });
      const whole = await timed(() => concierge(["replay", path, "--last", `${size(500)}`, "--out", folder]));
      return [
        {
          measure: `\`concierge replay\` of ${history.issues.length} issues, against filling their index`,
          value: whole / filling,
          unit: "times",
          target: { most: 20 },
          basis: `${ms(whole)} against ${ms(filling)}`,
        },
      ];
    });

async function concierge(args: string[], env: object = {}): Promise<string> {
  const command = [join(root, "scripts/concierge.js"), ...args];
  return (await promisify(execFile)(process.execPath, command, { env: { ...process.env, ...env } })).stdout;
}

async function inFolder<Result>(use: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "concierge-"));
  return use(folder).finally(() => rmSync(folder, { recursive: true }));
}
