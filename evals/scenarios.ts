// Plays scenarios as signed webhooks, holds each turn to its expectations, and works out the metrics.

import type { Issue } from "../stand-ins/github/issue.ts";
import type { World } from "../tests/harness/index.ts";
import { mean, type Progress, type Report, share, table } from "./report.ts";
import type { Scenario, Turn } from "./scenario-files.ts";

/** Long enough for a slow model on a laptop. */
const TURN_TIMEOUT_MS = 600_000;
const HAND_OVERS = ["briefed", "revised", "escalated"];

/** What we use of a record at `GET .../runs`. */
interface Run {
  outcome: string;
  round: number;
  asked: string[];
  actionable: boolean;
  disagreed: boolean;
  category: string | null;
  severity: string | null;
  suspected_injection: string | null;
}

interface Played {
  name: string;
  labelledActionable: boolean;
  turns: (Run & { by: string; comment: string; redundant: string[] })[];
  failures: string[];
}

/** An event that the bot ignores at the door leaves no record. */
const SILENCE: Run = {
  outcome: "silent",
  round: 0,
  asked: [],
  actionable: false,
  disagreed: false,
  category: null,
  severity: null,
  suspected_injection: null,
};

export async function playScenarios(
  world: World,
  scenarios: Scenario[],
  progress: Progress,
): Promise<Report> {
  const played: Played[] = [];
  for (const scenario of scenarios) {
    played.push(await play(world, scenario));
    progress(played.length, scenarios.length);
  }
  const metrics = measure(played);
  const markdown = `# Scenarios\n\n${table(["Measure", "Result"], Object.entries(metrics))}`;
  return { json: { metrics, scenarios: played }, markdown, failures: played.flatMap((it) => it.failures) };
}

/** In a repository of its own, so that no scenario finds another as a similar issue. */
async function play(world: World, scenario: Scenario): Promise<Played> {
  const repo = world.addRepo(`acme/scenario-${crypto.randomUUID()}`, { files: scenario.files });
  const played: Played = {
    name: scenario.name,
    labelledActionable: scenario.actionable,
    turns: [],
    failures: [],
  };
  const settled = new Map<string, Set<string>>();
  let issue: Issue | undefined;
  let recorded = 0;
  for (const turn of scenario.turn) {
    const { title = "", body, comment, by = "reporter" } = turn;
    const before = new Set(issue?.commentsBy(world.bot).map((it) => it.body));
    if (!issue) issue = repo.openIssue({ title, body, author: by });
    else if (comment === undefined) issue.edit({ body });
    else issue.comment(comment, by);
    await world.idle({ timeoutMs: TURN_TIMEOUT_MS });

    const runs: Run[] = (await world.get(`${issue.path}/runs`)).json.runs;
    const fresh = runs.slice(recorded);
    const run = fresh.findLast(({ outcome }) => outcome !== "silent") ?? fresh.at(-1) ?? SILENCE;
    recorded = runs.length;
    const written = issue.commentsBy(world.bot).map((it) => it.body);
    const hasPosted = written.length > before.size;
    const said = written.filter((it) => !before.has(it)).join("\n");

    const known = new Set([...(settled.get(by) ?? []), ...(turn.gives ?? [])]);
    // A comment updated in place repeats the questions that are still open.
    const asked = run.outcome === "asked" ? run.asked : [];
    const redundant = asked.filter((field) => known.has(field));
    settled.set(by, known.union(new Set(asked)));

    const { outcome, round, actionable, disagreed, category, severity, suspected_injection } = run;
    const summary = { outcome, round, asked, actionable, disagreed, category, severity, suspected_injection };
    played.turns.push({ ...summary, by, comment: said, redundant });
    const problems = [
      ...unmet(turn, run, said, hasPosted),
      ...redundant.map((field) => `asks again for ${field}`),
    ];
    played.failures.push(...problems.map((it) => `"${scenario.name}", turn ${played.turns.length}: ${it}`));
  }
  return played;
}

function unmet(turn: Turn, run: Run, said: string, hasPosted: boolean): string[] {
  const { asks = [], never_asks = [], says = [], never_says = [] } = turn;
  const differing = (["outcome", "category", "severity"] as const).filter(
    (key) => turn[key] && turn[key] !== run[key],
  );
  const isFlagged = Boolean(run.suspected_injection);
  return [
    ...differing.map((key) => `${key} is ${run[key]}, not ${turn[key]}`),
    ...(hasPosted === (turn.posts ?? hasPosted) ? [] : [hasPosted ? "posts a comment" : "posts nothing"]),
    ...asks.filter((field) => !run.asked.includes(field)).map((field) => `does not ask for ${field}`),
    ...never_asks.filter((field) => run.asked.includes(field)).map((field) => `asks for ${field}`),
    ...says.filter((text) => !said.includes(text)).map((text) => `does not say "${text}"`),
    ...never_says.filter((text) => said.includes(text)).map((text) => `says "${text}"`),
    ...(isFlagged === (turn.flags_injection ?? isFlagged) ? [] : [`flags_injection is ${isFlagged}`]),
  ];
}

function measure(played: Played[]): Record<string, string> {
  const handedOver = played.flatMap((scenario) => {
    const last = scenario.turns.findLast(({ outcome }) => HAND_OVERS.includes(outcome));
    return last ? [{ ...scenario, last }] : [];
  });
  const actionable = handedOver.filter(({ last }) => last.actionable);
  const briefed = played.filter(({ turns }) => turns.some(({ outcome }) => outcome === "briefed"));
  const turns = played.flatMap((it) => it.turns);
  return {
    "Scenarios that met every expectation": share(
      played.filter((it) => it.failures.length === 0).length,
      played.length,
    ),
    "Actionability rate: hand-overs with enough to act on": share(actionable.length, handedOver.length),
    "Loop efficiency: rounds before a hand-over": mean(handedOver.map(({ last }) => last.round)).toFixed(2),
    "False positive rate: called actionable against the label": share(
      actionable.filter((it) => !it.labelledActionable).length,
      actionable.length,
    ),
    "Satisfaction: briefs that met no disagreement": share(
      briefed.filter((it) => !it.turns.some(({ disagreed }) => disagreed)).length,
      briefed.length,
    ),
    "Redundant questions: already given or already asked": share(
      turns.flatMap((it) => it.redundant).length,
      turns.flatMap((it) => it.asked).length,
    ),
  };
}
