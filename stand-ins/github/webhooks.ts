// Sends signed webhooks, and keeps the log that an App can list and ask to have sent again.

import { createHmac, randomUUID } from "node:crypto";
import type { GitHub } from "./index.ts";
import type { Repo } from "./repo.ts";
import { repoJson, userJson } from "./wire.ts";

export interface Delivery {
  /** Real ones are above 2^53. */
  id: bigint;
  guid: string;
  event: string;
  action: string | null;
  repositoryId: number | null;
  installationId: number | null;
  body: string;
  redelivery: boolean;
  at: string;
  /** 0 if nothing answered; missing while on its way. */
  status?: number;
  answer?: string;
}

interface Payload {
  action?: string;
  repository?: { id: number };
  installation?: { id: number; node_id?: string };
  [field: string]: unknown;
}

const TIMEOUT_MS = 10_000;

export class Webhooks {
  /** Where to send. While it is unset, every delivery fails. */
  url?: string;
  secret = "stand-in-webhook-secret";
  /** An App's events name their installation; those of a repository's own hook do not. */
  fromApp = true;
  /** While held, events wait, as GitHub's sometimes do. */
  #held?: Delivery[];
  #muted = false;
  #queue: Promise<unknown> = Promise.resolve();
  #lastId = 2n ** 60n;
  readonly log: Delivery[] = [];
  readonly #github: GitHub;

  constructor(github: GitHub) {
    this.#github = github;
  }

  /** Makes changes that send no events, to set up a past. */
  quietly<Result>(change: () => Result): Result {
    const wasMuted = this.#muted;
    this.#muted = true;
    try {
      return change();
    } finally {
      this.#muted = wasMuted;
    }
  }

  /** Makes changes, and returns their events unsent, to `send` late, twice or out of order. */
  hold(change: () => unknown): Delivery[] {
    const held: Delivery[] = [];
    this.#held = held;
    try {
      change();
    } finally {
      this.#held = undefined;
    }
    return held;
  }

  /** Announces a change. Such events go out one at a time, in order. */
  emit(event: string, repo: Repo, sender: string, fields: () => Payload): void {
    const isSubscribed = event === "installation" || this.#github.auth.app.events.includes(event);
    if (this.#muted || !isSubscribed) return;
    const delivery = this.prepare(event, {
      ...fields(),
      repository: repoJson(repo),
      sender: userJson(this.#github, sender),
      ...(this.fromApp && { installation: { id: repo.installationId, node_id: `I_${repo.installationId}` } }),
    });
    if (this.#held) this.#held.push(delivery);
    else this.#queue = this.#queue.then(() => this.send(delivery));
  }

  /** Queues an earlier delivery again, under the same GUID. */
  redeliver(delivery: Delivery): void {
    this.#queue = this.#queue.then(() => this.send({ ...delivery, redelivery: true }));
  }

  /** Resolves once every queued event has been answered. */
  async drained(): Promise<void> {
    for (let tail: Promise<unknown> | undefined; tail !== this.#queue; await tail) tail = this.#queue;
  }

  prepare(event: string, payload: Payload): Delivery {
    return {
      id: 0n,
      guid: randomUUID(),
      event,
      action: payload.action ?? null,
      repositoryId: payload.repository?.id ?? null,
      installationId: payload.installation?.id ?? null,
      body: JSON.stringify(payload),
      redelivery: false,
      at: "",
    };
  }

  /** Sends now, and returns the attempt as logged. */
  async send(delivery: Delivery): Promise<Delivery> {
    const at = this.#github.clock.timestamp();
    const attempt: Delivery = { ...delivery, id: ++this.#lastId, at, status: undefined };
    this.log.push(attempt);
    try {
      const request = { method: "POST", headers: this.headers(delivery), body: delivery.body };
      const response = await fetch(this.url ?? "", { ...request, signal: AbortSignal.timeout(TIMEOUT_MS) });
      attempt.answer = await response.text();
      attempt.status = response.status;
    } catch {
      attempt.status = 0;
    }
    return attempt;
  }

  headers({ event, guid, body }: Pick<Delivery, "event" | "guid" | "body">): Record<string, string> {
    return {
      "content-type": "application/json",
      "user-agent": "GitHub-Hookshot/stand-in",
      "x-github-event": event,
      "x-github-delivery": guid,
      "x-hub-signature-256": `sha256=${createHmac("sha256", this.secret).update(body).digest("hex")}`,
    };
  }
}
