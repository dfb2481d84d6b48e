// Drives a Worker that runs under stepper.worker.js.

import { createHmac, randomUUID } from "node:crypto";
import type { LocalWorker } from "./worker.ts";

export interface StepOptions {
  /** Moves the Worker's clock here first. */
  now?: number;
  /** The clock then stands until it is moved again, so that nothing depends on how long work takes. */
  isStopped?: boolean;
  /** Rings only the alarms of this binding's objects. */
  binding?: string;
}

/** The Worker's clock, and when its next alarm is due. */
export interface Step {
  now: number;
  next: number;
}

/** Rings each alarm that is due, once. */
export async function step(worker: LocalWorker, options: StepOptions = {}): Promise<Step> {
  const { now, next } = await worker.json<Step>("/__step", { body: JSON.stringify(options) });
  // JSON has no infinity.
  return { now, next: next ?? Number.POSITIVE_INFINITY };
}

/** Sends a signed webhook. Returns why the Worker has nothing to do, if that is so. */
export async function deliver(
  worker: LocalWorker,
  secret: string,
  { event, body }: { event: string; body: string },
): Promise<string | undefined> {
  const headers = {
    "x-github-event": event,
    "x-github-delivery": randomUUID(),
    "x-hub-signature-256": `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`,
  };
  return (await worker.json<{ reason?: string }>("/webhook", { body, headers })).reason;
}
