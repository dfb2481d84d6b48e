// The compiled Worker in workerd, wired to the stand-ins. A test acts on `repo` as people would, waits with
// `idle()`, and looks at what the bot did. Set WORKER_LOGS=1 to see the Worker's log.

import assert from "node:assert/strict";
import { after, type TestContext } from "node:test";
import { type Answer, Api, type RequestOptions, TOKEN_OWNER, until } from "../../stand-ins/api.ts";
import { GitHub } from "../../stand-ins/github/index.ts";
import type { Repo, RepoOptions } from "../../stand-ins/github/repo.ts";
import type { Delivery } from "../../stand-ins/github/webhooks.ts";
import { Model, type Script } from "../../stand-ins/model.ts";
import { WorkersAi } from "../../stand-ins/workers-ai.ts";
import { breaches } from "./contract.ts";
import { departure } from "./openapi.ts";
import { type Alarm, Runtime, type Settings } from "./runtime.ts";

export { Misfire, OUT_OF_CREDIT } from "../../stand-ins/model.ts";
export { until };

export interface Options {
  /** Laid over the usual ones; `undefined` unsets one. */
  settings?: Settings;
  /** `app` unless given. */
  auth?: "app" | "token";
  /** Without a script, no model is configured. */
  model?: Script;
  /** The model is behind the binding to Workers AI, and not at an address. */
  workersAi?: boolean;
  /** How `world.repo` starts. */
  repo?: RepoOptions;
  /** Hosts beside loopback that the Worker may call, such as the model of a user who runs the evals. */
  reachable?: string[];
}

export interface ProbeReport {
  running: number;
  /** Set, and neither fired nor cleared. Each keeps its object billed. */
  timers: number;
  nextAlarm: number | null;
  /** Only with `?alarms`. */
  alarms: Alarm[];
  /** The invocation with the most subrequests since workerd started. */
  busiest: { name: string; subrequests: number };
  /** How often a running alarm set the next for its own time or earlier, which workerd can drop. */
  droppableAlarms: number;
  /** Since workerd started. An alarm counts as a request, and setting one as a row. */
  billed: { objectRequests: number; rowsWritten: number };
  wasmBytes: number;
}

/** Cloudflare's Free plan allows this many in one invocation, and we stay below. */
export const SUBREQUEST_LIMIT = 50;
/** Long enough for a retry or a rate limit, short of the timers that wait for people. */
const USUAL_PATIENCE_MS = 120_000;

/**
 * Starts a world that ends with the test, or without `test` with the file. It then fails if a request broke
 * GitHub's API description, an invocation made too many subrequests, or the Worker panicked.
 */
export async function start(test?: TestContext, options: Options = {}): Promise<World> {
  const world = await World.create(options);
  const finish = () => world.verify().finally(() => world.close());
  if (test) test.after(finish);
  else after(finish);
  return world;
}

export class World extends Api {
  readonly github: GitHub;
  readonly model: Model;
  readonly repo: Repo;
  /** The bot's login. */
  readonly bot: string;
  readonly #runtime = new Runtime();
  readonly #reachable: string[];
  #settings: Settings;
  #busiest = { name: "nothing", subrequests: 0 };
  /** The far alarms as they stood when workerd was last killed, by object id. */
  #alarms = new Map<string, Alarm>();

  static async create(options: Options = {}): Promise<World> {
    const model = options.workersAi ? new WorkersAi() : new Model();
    const world = new World(await new GitHub().listen(), await model.listen(), options);
    await world.resume().catch(async (error) => {
      await world.close();
      throw error;
    });
    return world;
  }

  private constructor(github: GitHub, model: Model, { auth = "app", ...options }: Options) {
    super("stand-in-api-token");
    this.github = github;
    this.model = model;
    this.#reachable = ["127.0.0.1", ...(options.reachable ?? [])];
    this.bot = auth === "app" ? github.auth.botLogin : TOKEN_OWNER;
    this.repo = this.addRepo("acme/widgets", options.repo);
    github.webhooks.fromApp = auth === "app";
    if (options.model) model.script = options.model;
    this.#settings = {
      ...this.settings(github, auth),
      ...(options.model && model.settings),
      ...options.settings,
    };
  }

  get logs(): string[] {
    return this.#runtime.logs;
  }

  /** Fails if the answer departs from docs/openapi.yaml. */
  override async request(method: string, path: string, options?: RequestOptions): Promise<Answer> {
    const answer = await super.request(method, path, options);
    const problem = departure(method, path, answer);
    if (problem) assert.fail(`${method} ${path} departs from docs/openapi.yaml: ${problem}`);
    return answer;
  }

  /** Another repository that the bot can write to. */
  addRepo(fullName: string, options: RepoOptions = {}): Repo {
    return this.github.repo(fullName, { ...options, roles: { [TOKEN_OWNER]: "write", ...options.roles } });
  }

  /** Sends a signed webhook of the test's own making. */
  deliver(event: string, payload: Record<string, unknown>): Promise<Delivery> {
    return this.github.webhooks.send(this.github.webhooks.prepare(event, payload));
  }

  /**
   * Waits until every webhook is answered and the Worker has nothing to do. While an alarm is due within
   * `patienceMs`, the clock jumps to it, so retries and rate limits take no real time.
   */
  async idle({ patienceMs = USUAL_PATIENCE_MS, timeoutMs = 60_000 } = {}): Promise<void> {
    await until(() => this.tick(patienceMs), "the Worker to come to rest", timeoutMs);
  }

  /** One look of `idle`: true if all is at rest. */
  async tick(patienceMs = USUAL_PATIENCE_MS): Promise<boolean> {
    const { clock, webhooks } = this.github;
    await webhooks.drained();
    const sent = webhooks.log.length;
    const { running, nextAlarm } = await this.probe();
    await webhooks.drained();
    if (running > 0 || webhooks.log.length > sent) return false;
    const wait = (nextAlarm ?? Infinity) - clock.now();
    if (wait > 0 && wait <= patienceMs) await this.advance(wait);
    return wait > patienceMs;
  }

  /** Moves the clock of the Worker and of GitHub forward. Time-outs and alarms that it passes fire. */
  async advance(ms: number): Promise<void> {
    this.github.clock.skew += Math.ceil(ms);
    await this.probe(`?skew=${this.github.clock.skew}`);
  }

  /** Fires the cron trigger. */
  cron(): Promise<void> {
    return this.#runtime.cron();
  }

  /** `kill -9`. Until `resume`, webhooks fail. */
  async kill(): Promise<void> {
    const { alarms } = await this.probe("?alarms");
    // A near one is right on disk, and may yet run before the kill lands.
    const far = alarms.filter(({ at }) => at >= this.github.clock.now() + USUAL_PATIENCE_MS);
    this.#alarms = new Map(far.map((alarm) => [alarm.id, alarm]));
    this.github.webhooks.url = undefined;
    await this.#runtime.kill();
  }

  /** Starts workerd on the storage that it left, with any changes of `settings`. Its port changes. */
  async resume(settings: Settings = {}): Promise<void> {
    const { skew } = this.github.clock;
    // A far alarm on disk may date from before the clock last moved; the probe knew when it is really due.
    const alarms = this.#runtime.storedAlarms().map((alarm) => {
      return { ...alarm, at: Math.min(alarm.at + skew, this.#alarms.get(alarm.id)?.at ?? Infinity) };
    });
    this.#settings = { ...this.#settings, ...settings };
    const probe = {
      skew,
      alarms,
      reachable: this.#reachable,
      outside: `${this.github.url}/outside`,
      nearMs: USUAL_PATIENCE_MS,
    };
    const workersAi = this.model instanceof WorkersAi ? this.model.url : undefined;
    await this.#runtime.start({ settings: this.#settings, probe, workersAi });
    this.url = this.#runtime.url;
    this.github.webhooks.url = `${this.url}/webhook`;
  }

  /** `kill` and `resume`, with all storage deleted in between if `wipe` is set. */
  async restart({ wipe = false, settings = {} as Settings } = {}): Promise<void> {
    await this.kill();
    if (wipe) this.#runtime.wipe();
    await this.resume(settings);
  }

  /** All that the objects have stored, as text. It restarts workerd. */
  async storedText(): Promise<string> {
    await this.kill();
    const text = this.#runtime.storedText();
    await this.resume();
    return text;
  }

  async probe(query = ""): Promise<ProbeReport> {
    const report: ProbeReport = (await this.get(`/__probe${query}`)).json;
    if (report.busiest.subrequests > this.#busiest.subrequests) this.#busiest = report.busiest;
    return { ...report, busiest: this.#busiest };
  }

  async verify(): Promise<void> {
    const { busiest, droppableAlarms } = await this.probe();
    const { name, subrequests } = busiest;
    assert.equal(droppableAlarms, 0, "an alarm was set for no later than the running one");
    assert.deepEqual([...this.github.crashes, ...this.model.crashes], [], "a stand-in crashed");
    assert.deepEqual(
      this.logs.filter((line) => /panicked at|RuntimeError/.test(line)),
      [],
      "the Worker panicked",
    );
    assert.ok(subrequests < SUBREQUEST_LIMIT, `${name} made ${subrequests} subrequests`);
    assert.deepEqual(breaches(this.github.calls), []);
  }

  async close(): Promise<void> {
    await this.#runtime.close();
    this.github.close();
    this.model.close();
  }
}
