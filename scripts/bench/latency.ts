// What a model costs: in time to acknowledge, in time to the first comment, and in tokens.

import type { Repo, RepoOptions } from "../../stand-ins/github/repo.ts";
import { type Question, type Script, tokensIn } from "../../stand-ins/model.ts";
import { until, type World } from "../../tests/harness/index.ts";
import { type Benchmark, median, ms, takingTurns, timed, withWorld } from "./measure.ts";

const CALL_MS = 1000;
const SLOW_CALL_MS = 5000;

const ERROR = "TypeError: Cannot read properties of null (reading 'join')";
/** About 1,140 bytes, the median of the public issues that the evals use. */
const ISSUE = {
  title: "Export to CSV crashes when a widget has no name",
  body: `I keep an inventory of about four thousand widgets and export it every Friday for our accounts. Since I updated last week the export stops part of the way through, and the file that it leaves is empty. Nothing else seems to be affected: I can still add, list and remove widgets, and the JSON export works as before.

I looked through the list and noticed that two of the widgets have no name, because they came from an import of an old spreadsheet. I have not tried to remove them, since other records refer to them and I would rather not lose that history. A colleague with a smaller inventory has no trouble at all.

This is what the terminal shows:

\`\`\`
${ERROR}
    at toCsv (src/export.js:1:52)
    at exportAll (src/commands.js:88:17)
    at main (src/cli.js:24:9)
\`\`\`

For now I export to JSON and convert that by hand, which takes me most of an hour each week. I am glad to try a patch, or to send more details if you tell me which would help. Thank you for the tool, which has otherwise served us very well for two years.`,
};

const REPO: RepoOptions = {
  files: {
    "README.md":
      "# Widgets\n\n## Export to CSV\n\n`widgets export out.csv` writes one row for each widget.\n",
    "src/export.js": 'export const toCsv = (rows) => rows.map((row) => row.join(",")).join("\\n");\n',
  },
};

/** Answers as a sound model would, so that every agent and critic runs once and nothing is retried. */
const agreeable: Script = ({ blank, text }) => {
  if ("category" in blank) {
    const fields = [{ field: "error_message", quote: ERROR, unknown: false }];
    return { category: "runtime_error", severity: "medium", severity_quote: "the export stops", fields };
  }
  if ("searches" in blank)
    return { searches: [{ tool: "SearchIssues", query: "export CSV crashes join null" }] };
  if ("checks" in blank) return { checks: [{ finding: 1, evidence: ERROR, relevant: true }] };
  if ("summary" in blank) return { summary: ISSUE.title };
  if ("questions" in blank) {
    const asked = /^Questions:\n((?:- .*\n)+)/m.exec(text)?.[1] ?? "";
    return {
      questions: [...asked.matchAll(/^- (\w+): (.*)$/gm)].map(([, field, text]) => ({ field, text })),
    };
  }
  return Object.fromEntries(Object.keys(blank).map((check) => [check, { evidence: ERROR, yes: true }]));
};

/** A repository that the bot already knows, with an older report of the same crash for research to find. */
async function knownRepo(world: World, name: string): Promise<Repo> {
  const repo = world.addRepo(`acme/${name}`, REPO);
  const { delayMs } = world.model;
  world.model.delayMs = 0;
  repo.openIssue({
    ...ISSUE,
    title: "CSV export crashes on a widget with no name",
    author: "earlier-reporter",
  });
  await world.idle();
  world.model.delayMs = delayMs;
  return repo;
}

/** Opens the issue. Gives the time to the bot's comment, and what the model was asked meanwhile. */
async function firstTurn(world: World, name: string): Promise<{ took: number; questions: Question[] }> {
  const repo = await knownRepo(world, name);
  const earlier = world.model.questions.length;
  const issue = repo.openIssue(ISSUE);
  const took = await timed(() => until(() => issue.commentsBy(world.bot).length > 0, "the first comment"));
  await world.idle();
  const questions = world.model.questions.slice(earlier);
  if (questions.length === 0) throw new Error("The model was never asked.");
  return { took, questions };
}

export const firstComment: Benchmark = (size) =>
  withWorld({ model: agreeable }, async (world) => {
    world.model.delayMs = CALL_MS;
    const turns = [];
    for (let round = 0; round < size(5); round++) turns.push(await firstTurn(world, `round-${round}`));
    const took = median(turns.map((turn) => turn.took));
    const calls = turns[0]?.questions.map(({ name }) => name) ?? [];
    return [
      {
        measure: "Webhook to first comment, with a model that takes 1 s a call",
        value: took / CALL_MS,
        unit: "calls' time",
        target: { most: 4.5 },
        basis: `${ms(took)} for ${calls.length} calls: ${calls.join(", ")}`,
      },
    ];
  });

export const modelInput: Benchmark = () =>
  withWorld({ model: agreeable }, async (world) => {
    const { questions } = await firstTurn(world, "tokens");
    const total = (part: (question: Question) => string) => tokensIn(questions.map(part).join(""));
    const [messages, schemas] = [total(({ text }) => text), total(({ schema }) => JSON.stringify(schema))];
    return [
      {
        measure: "Model input for a median issue's first turn",
        value: messages + schemas,
        unit: "tokens",
        target: { most: 8000 },
        basis: `${messages} in messages and ${schemas} in schemas, over ${questions.length} calls, at 4 bytes a token`,
      },
    ];
  });

export const acknowledgement: Benchmark = (size) =>
  withWorld({ model: agreeable }, (slow) =>
    withWorld({ model: agreeable }, async (instant) => {
      slow.model.delayMs = SLOW_CALL_MS;
      let opened = 0;
      // The event that is timed goes to an object whose turn has reached the model.
      const acknowledge = (world: World) => async () => {
        const { webhooks } = world.github;
        const repo = world.addRepo(`acme/repo-${opened++}`);
        const asked = world.model.questions.length;
        const issue = repo.openIssue({ ...ISSUE, title: `Crash number ${opened}.` });
        const isAsked = () =>
          world.model.questions.slice(asked).some(({ text }) => text.includes(issue.title));
        await until(isAsked, "the model to be asked");
        // Work that an instant model set off would otherwise be timed with it.
        await instant.idle({ patienceMs: 0 });
        const [delivery] = webhooks.hold(() => issue.comment("Version: 2.4.1"));
        const took = await timed(async () => {
          const status = delivery && (await webhooks.send(delivery)).status;
          if (status !== 202) throw new Error(`The Worker answered ${status}.`);
        });
        await instant.idle({ patienceMs: 0 });
        return took;
      };
      const took = await takingTurns(
        { rounds: size(60), warmUps: 5 },
        { slow: acknowledge(slow), instant: acknowledge(instant) },
      );
      return [
        {
          measure: "Time to acknowledge with a 5 s model, against an instant one",
          value: took.slow / took.instant,
          unit: "times",
          target: { most: 1.2 },
          basis: `${ms(took.slow)} against ${ms(took.instant)}`,
        },
      ];
    }),
  );
