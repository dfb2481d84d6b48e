// The Worker beside a stand-in for GitHub, on which a history is acted out. The Worker is given no real token.

import { GitHub } from "../../stand-ins/github/index.ts";
import type { Issue } from "../../stand-ins/github/issue.ts";
import type { Pull } from "../../stand-ins/github/pull.ts";
import type { Repo } from "../../stand-ins/github/repo.ts";
import { found } from "../../stand-ins/github/route.ts";
import { failuresOf } from "../local/runs.ts";
import { deliver, type Step, step } from "../local/stepper.ts";
import { LocalWorker, refusal, type Settings } from "../local/worker.ts";
import { CommandError } from "../system.js";
import type { PastComment } from "./history.ts";
import type { Happening } from "./timeline.ts";

export const CONFIG_PATH = ".github/concierge.yml";

export interface Scenery {
  repository: string;
  isPrivate: boolean;
  /** The labels that exist from the start. Any other comes into being with its first use. */
  labels: string[];
  /** Adds routes that answer for the repository's files. */
  serveFiles?(github: GitHub): void;
}

const BOT = "concierge-bot";
const MAINTAINER = "maintainer";
/** Work that is due this soon, such as a retry, is done before the next thing happens. */
const PATIENCE_MS = 60_000;
/** How far the clock may be moved for a fill that waits for its daily allowance. */
const LONGEST_FILL_MS = 7 * 86_400_000;

export class Stage {
  readonly worker: LocalWorker;
  readonly repo: Repo;
  readonly #github: GitHub;
  #last: Step = { now: 0, next: Number.POSITIVE_INFINITY };

  static async use<Result>(
    scenery: Scenery,
    { config, settings }: { config: string; settings: Settings },
    use: (stage: Stage) => Promise<Result>,
  ): Promise<Result> {
    const github = await new GitHub().listen();
    const stage = new Stage(github, scenery, config, settings);
    try {
      return await use(stage);
    } finally {
      await stage.worker.stop();
      github.close();
    }
  }

  private constructor(github: GitHub, scenery: Scenery, config: string, settings: Settings) {
    this.#github = github;
    github.recording = false;
    github.webhooks.fromApp = false;
    const { repository, isPrivate, labels } = scenery;
    this.repo = github.repo(repository, { private: isPrivate, labels, roles: { [BOT]: "write" } });
    scenery.serveFiles?.(github);
    const file = { type: "file", encoding: "base64", content: Buffer.from(config).toString("base64") };
    github.route(`GET ${this.repo.path}/contents/${CONFIG_PATH}`, () => ({ body: file }));
    const listing = [{ type: "file", path: CONFIG_PATH, sha: "replayed" }];
    github.route(`GET ${this.repo.path}/contents/.github`, () => ({ body: listing }));
    const own = {
      GITHUB_API_URL: github.url,
      GITHUB_TOKEN: github.auth.tokenFor(BOT),
      GITHUB_WEBHOOK_SECRET: github.webhooks.secret,
      GITHUB_WRITE_INTERVAL_MS: "0",
      INDEX_ENTRIES_PER_DAY: "1000000",
      EMBEDDINGS_TOKENS_PER_DAY: "1000000000",
      // The history stays as it was: what the bot would have written is only in its records.
      DRY_RUN: "true",
    };
    this.worker = new LocalWorker({ ...settings, ...own }, "stepped");
  }

  /** Makes it happen without a word to the Worker. */
  place(happening: Happening): void {
    this.#github.webhooks.quietly(() => this.#enact(happening));
  }

  /** Has the Worker read all that has happened, opens the issue, and waits for all that follows. */
  async open(happening: Happening): Promise<void> {
    const { webhooks } = this.#github;
    // One pass over the changes takes a fraction of the time that a webhook for each would.
    await this.setClock(happening.at);
    await this.worker.send(`${this.repo.path}/refresh`, { body: "" });
    await this.#settle();
    const deliveries = webhooks.hold(() => this.#enact(happening));
    for (const delivery of deliveries) await deliver(this.worker, webhooks.secret, delivery);
    await this.#settle();
  }

  async setClock(now?: number): Promise<void> {
    this.#last = await step(this.worker, { now, isStopped: true });
    const [crash] = this.#github.crashes;
    if (crash) throw crash;
  }

  /** Starts the fill behind a route, and works until the route's answer says that it is over. */
  async fill<Answer>(path: string, isOver: (answer: Answer) => boolean, onStep: () => void): Promise<void> {
    const deadline = this.#last.now + LONGEST_FILL_MS;
    for (let asked = 0; ; asked++) {
      const reply = await this.worker.send(path);
      // An older build, run for comparison, may lack the route.
      if (reply.status === 404) return;
      if (reply.status !== 200) throw refusal(reply);
      if (isOver(JSON.parse(reply.text))) return;
      if (asked > 0 && this.#last.next > deadline) {
        const causes = await failuresOf(this.worker, this.repo.path);
        throw new CommandError(["The Worker could not finish learning from the past.", ...causes].join("\n"));
      }
      await this.#settle(asked > 0 ? this.#last.next : undefined, onStep);
    }
  }

  async #settle(now?: number, onStep?: () => void): Promise<void> {
    await this.setClock(now);
    while (this.#last.next <= this.#last.now + PATIENCE_MS) {
      onStep?.();
      await this.setClock(this.#last.next);
    }
  }

  #enact(happening: Happening): void {
    const { clock } = this.#github;
    clock.skew = happening.at - Date.now();
    if ("pull" in happening) {
      const { number, title, body } = happening.pull;
      if (happening.what === "pull opened") this.repo.openPull({ number, title, body });
      else (this.#issue(number) as Pull).merge(MAINTAINER);
      return;
    }
    const { number, title, body, state_reason, duplicate_of } = happening.issue;
    switch (happening.what) {
      case "opened":
        this.repo.openIssue({ number, title, body, author: this.#enrol(happening.issue) });
        break;
      case "commented":
        this.#issue(number).comment(happening.comment.body, this.#enrol(happening.comment));
        break;
      case "labelled":
        for (const label of happening.labels) this.#issue(number).label(label, MAINTAINER);
        if (happening.type) this.#issue(number).setType(happening.type, MAINTAINER);
        break;
      case "closed":
        this.#issue(number).close(
          MAINTAINER,
          state_reason ?? "completed",
          this.repo.issues.get(duplicate_of ?? 0),
        );
    }
  }

  #issue(number: number): Issue {
    return found(this.repo.issues.get(number));
  }

  /** Gives a maintainer write access, and returns the login. */
  #enrol({ user, by_maintainer }: PastComment): string {
    if (by_maintainer) this.repo.roles.set(user, "write");
    else if (user !== MAINTAINER) this.repo.roles.delete(user);
    return user;
  }
}
