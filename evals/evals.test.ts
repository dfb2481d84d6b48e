// The scenarios and the critic check on the rules, and proof that the runner can fail.

import assert from "node:assert/strict";
import { test } from "node:test";
import { start } from "../tests/harness/index.ts";
import { checkCritic } from "./critic.ts";
import { findDuplicates } from "./duplicates.ts";
import { classify, macroF1 } from "./labelled.ts";
import { loadScenarios, parseScenarios, SCENARIOS } from "./scenario-files.ts";
import { playScenarios } from "./scenarios.ts";

const world = await start();
const quietly = () => {};

test("every scenario meets its expectations", async () => {
  const scenarios = loadScenarios(SCENARIOS);
  const categories = new Set(scenarios.flatMap(({ turn }) => turn.flatMap(({ category }) => category ?? [])));
  assert.ok(scenarios.length >= 40);
  assert.equal(categories.size, 9);
  assert.deepEqual((await playScenarios(world, scenarios, quietly)).failures, []);
});

test("the critic scores good work above spoiled work", async () => {
  assert.deepEqual((await checkCritic(world, quietly)).failures, []);
});

test("an expectation that is not met is a failure", async () => {
  const scenarios = parseScenarios(`
    [[scenario]]
    name = "wrong"
    actionable = false
    [[scenario.turn]]
    title = "Export is broken"
    gives = ["version"]
    outcome = "briefed"
    says = ["Loop 2"]`);
  const { failures, markdown } = await playScenarios(world, scenarios, quietly);
  assert.deepEqual(failures, [
    '"wrong", turn 1: outcome is asked, not briefed',
    '"wrong", turn 1: does not say "Loop 2"',
    '"wrong", turn 1: asks again for version',
  ]);
  assert.match(markdown, /Redundant questions.*1 of 3/);
});

test("a misspelt expectation is refused", () => {
  const toml = '[[scenario]]\nname = "a"\nactionable = true\n[[scenario.turn]]\ntitle = "a"\nsay = []';
  assert.throws(() => parseScenarios(toml), /"a", turn 1 has the unknown key "say"/);
});

test("a data set is scored by macro-F1, with docs as a wrong answer", async () => {
  const verdicts = [
    { label: "bug", kind: "bug" },
    { label: "bug", kind: "docs" },
    { label: "feature", kind: "bug" },
  ];
  assert.equal(macroF1(verdicts), 0.25);
  const rows = [
    { repo: "acme/a", label: "bug", title: "Crash on save", body: null },
    { repo: "acme/b", label: "Feature", title: "Add dark mode" },
  ];
  assert.match((await classify(world, rows, quietly)).markdown, /\| All \| 2 \| 1.000 \| 1.000 \| 1.000 \|/);
});

test("a data set of duplicates counts the hits and the misses", async () => {
  const rows = [
    { number: 10, title: "CSV export drops the last row", body: "The exported table loses its last row." },
    { number: 20, title: "Login page is blank in Safari" },
    {
      number: 30,
      title: "Last row missing from CSV export",
      body: "The table's last row.",
      duplicate_of: 10,
    },
    { number: 40, title: "Cannot sign on", body: null, duplicate_of: [20] },
  ];
  const { markdown } = await findDuplicates(world, rows, quietly);
  assert.match(markdown, /top 3 \| 1 of 2 .*is mentioned \| 1 of 2 .*get a mention \| 0 of 2 /s);
});
