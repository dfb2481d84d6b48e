// The weather of the soak test: failing calls, repeated deliveries, and a kill in the middle of each round.

import type { Delivery } from "../../stand-ins/github/webhooks.ts";
import type { Fault } from "../../stand-ins/http.ts";
import { until, World } from "../../tests/harness/index.ts";
import { inParallel, seeded } from "../samples.ts";
import { step } from "../system.js";

const FAILURE_RATE = 0.1;
const SENDERS = 8;
const TIME_LIMIT_MS = 30 * 60_000;
/** Longer than the longest pause between a job's attempts. */
const PATIENCE_MS = 61 * 60_000;

export class Storm {
  readonly world: World;
  readonly random: () => number;
  readonly #startedAt = Date.now();
  #kills = 0;

  static async create(seed: number): Promise<Storm> {
    return new Storm(await World.create(), seed);
  }

  private constructor(world: World, seed: number) {
    this.world = world;
    this.random = seeded(seed);
    const { github } = world;
    github.recording = false;
    // Limits and hangs are rare and brief, because each holds up every other call or the clock.
    const shares: [Fault, number][] = [
      ["server-error", 0.4],
      ["lost-answer", 0.4],
      ["reset", 0.198],
      [github.rateLimit("secondary", 1), 0.001],
      ["hang", 0.001],
    ];
    let unharmed = 1;
    for (const [fault, share] of shares) {
      const chance = (FAILURE_RATE * share) / unharmed;
      unharmed -= FAILURE_RATE * share;
      github.fail({ on: () => this.random() < chance, with: fault, times: Infinity });
    }
  }

  get acknowledged(): number {
    return this.world.github.webhooks.log.filter(isAcknowledged).length;
  }

  /** Sends each until it is acknowledged, as an operator or the cron trigger would. */
  send(deliveries: Delivery[]): Promise<void> {
    const { webhooks } = this.world.github;
    return inParallel(deliveries, SENDERS, (delivery) =>
      until(async () => webhooks.url && isAcknowledged(await webhooks.send(delivery)), "an acknowledgement"),
    );
  }

  /** Starts `work`, kills workerd once `progress` passes a third, and waits until all is at rest. */
  async round(name: string, work: () => Promise<unknown>, progress: () => number): Promise<void> {
    step(name);
    let isSent = false;
    const sending = work().then(() => {
      isSent = true;
    });
    // A tick waits for the deliveries under way, and the kill must come in the midst of them.
    const isOver = async () => isSent && (await this.world.tick(PATIENCE_MS));
    const killing = async () => {
      await until(async () => progress() > 1 / 3 || (await isOver()), "progress", this.#timeLeft);
      console.error(`kill -9 with ${Math.round(progress() * 100)}% of the answers posted`);
      await this.world.restart();
      this.#kills += 1;
    };
    await Promise.all([sending, killing()]);
    await this.rest();
  }

  rest(): Promise<void> {
    return this.world.idle({ patienceMs: PATIENCE_MS, timeoutMs: this.#timeLeft });
  }

  async figures() {
    const { busiest, wasmBytes } = await this.world.probe();
    return {
      "Deliveries acknowledged": this.acknowledged,
      "Calls to GitHub": this.world.github.totals.calls,
      "Calls made to fail": this.world.github.totals.faults,
      Kills: this.#kills,
      "Most subrequests in an invocation": busiest.subrequests,
      "Wasm memory at the end, MB": Math.ceil(wasmBytes / 2 ** 20),
      "Minutes of waiting skipped": Math.round(this.world.github.clock.skew / 60_000),
      Seconds: Math.round((Date.now() - this.#startedAt) / 1000),
    };
  }

  get #timeLeft(): number {
    return this.#startedAt + TIME_LIMIT_MS - Date.now();
  }
}

function isAcknowledged({ status }: Delivery): boolean {
  return status === 200 || status === 202;
}
