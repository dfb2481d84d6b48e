// The walk-through, as the npm package runs it: under `wrangler dev`, in a folder of the user's.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { root } from "../scripts/system.js";
import { launch, packagedCommand } from "./harness/command.ts";

test("start plays each part, its suggested commands work, and it leaves nothing behind", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "concierge-"));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, ".dev.vars"), "DRY_RUN=true\n");
  const start = launch(t, [await packagedCommand("wrangler"), "start", "--port", "0"], { cwd: folder });
  await start.printed(/Ctrl-C stops/);

  const [, triage, prompt, responses, inbox, invitation] = start.output.split(/^(?:\d\. |Your turn)/m);
  assert.match(triage, /concierge\[bot\].*Loop 1 of 3.*\nreporter\n.*concierge\[bot\].*Severity.*2\.4\.1/s);
  assert.match(triage, /\*\*Steps to reproduce\*\*\n.*widgets add.*\n.*widgets export/);
  assert.match(triage, /\*\*Error\*\*\n.*\n.*TypeError/);
  assert.match(triage, /\nSlack.*Ready in acme\/widgets: Export crashes/s);
  assert.doesNotMatch(triage, /Loop 2 of 3/);
  assert.match(prompt, /type="Actionable".*Quote cells.*type="Nitpick".*End the file/s);
  assert.match(responses, /gets 422\n.*\/commit: .*abc1234/);
  assert.match(responses, /\[AI responder\] Fixed in [0-9a-f]{7}/);
  assert.match(responses, /⏭️ Ignored.*✅ Fixed.*2\/2 \(100%\)/s);
  const [, afterwards] = responses.split("Writes to GitHub: 0.");
  assert.match(afterwards, /The prompt again.*Total Comments\*\*: 0/s);
  assert.doesNotMatch(afterwards, /<review_comment /);

  assert.match(inbox, /#3 is critical/);

  const commands = invitation.match(/curl .*/g);
  assert.equal(commands.length, 4);
  for (const command of commands) await promisify(execFile)("sh", ["-c", `${command} --fail --silent`]);
  await start.printed(/concierge\[bot\], on #4/);
  const [, dashboard, token] = /Dashboard: (\S+).*\nAPI token: (\S+)/.exec(invitation);
  const page = async (path) =>
    (await fetch(`${dashboard}${path}`, { headers: { authorization: `Bearer ${token}` } })).text();
  assert.match(await page(""), /import empties the list/);
  assert.match(await page("/conversations?status=briefed"), /Export crashes/);
  assert.match(await page("/jobs"), /2 unchanged.*2 posted.*rejected/);

  assert.equal(await start.stop(), 0);
  await assert.rejects(fetch(dashboard));
  assert.deepEqual(readdirSync(folder), [".dev.vars"]);
});

test("a build does not count what it generated among its sources, or the next command would build again", () => {
  const { inputs } = JSON.parse(readFileSync(join(root, "build/stamp.json"), "utf8"));
  assert.ok(inputs.includes("phrases/en.toml"));
  assert.ok(!inputs.some((path) => path.endsWith("out/phrases.rs")));
});
