// What a model costs: in time to acknowledge, in time to the first comment, and in tokens.

import { setTimeout as sleep } from "node:timers/promises";
import { type Question, tokensIn } from "../../stand-ins/model.ts";
import { until, type World } from "../../tests/harness/index.ts";
import { type Benchmark, median, ms, takingTurns, timed, withWorld } from "./measure.ts";
import { agreeable, ISSUE, knownRepo } from "./report.ts";

const CALL_MS = 1000;
const SLOW_CALL_MS = 5000;
/** A new repository is indexed by then. */
const SETTLE_MS = 400;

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
        // Here all objects share one thread, so the work beside the model's call would be timed too.
        await Promise.all([instant.idle({ patienceMs: 0 }), sleep(SETTLE_MS)]);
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
