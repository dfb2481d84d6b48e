// Runs inside workerd, around the compiled Worker. It holds the objects' alarms back until a command asks for
// them, and lets that command set the clock. So the command knows when the work is over, and a replay passes
// years in seconds. stepper.ts is its client.

import { env } from "cloudflare:workers";

const realNow = Date.now;
let skew = 0;
let stoppedAt;
Date.now = () => stoppedAt ?? realNow() + skew;

/** `{ binding, name, at }` by object id. */
const alarms = new Map();

export function steppedEntrypoint(Entrypoint) {
  return {
    async fetch(request, _, context) {
      const isStep = new URL(request.url).pathname === "/__step";
      if (isStep && request.headers.get("authorization") === `Bearer ${env.API_TOKEN}`) {
        return Response.json(await step(await request.json()));
      }
      return new Entrypoint(context, env).fetch(request);
    },
  };
}

/** Rings each due alarm once, the oldest first. */
async function step({ now, binding, isStopped }) {
  // The clock is set freely once, and from then on only forward.
  if (now !== undefined && (skew === 0 || now > Date.now())) {
    skew = now - realNow();
    stoppedAt = isStopped ? now : undefined;
  }
  const waiting = () => [...alarms.values()].filter((alarm) => !binding || alarm.binding === binding);
  const due = waiting().filter(({ at }) => at <= Date.now());
  for (const alarm of due.sort((a, b) => a.at - b.at)) {
    await env[alarm.binding].getByName(alarm.name).fetch("http://object/__alarm");
  }
  return { now: Date.now(), next: waiting().reduce((soonest, { at }) => Math.min(soonest, at), Infinity) };
}

export function steppedObject(DurableObject, binding) {
  return class {
    #inner;
    #id;

    constructor(state) {
      const [id, { name }] = [`${state.id}`, state.id];
      Object.assign(state.storage, {
        setAlarm: async (at) => void alarms.set(id, { binding, name, at: Number(at) }),
        getAlarm: async () => alarms.get(id)?.at ?? null,
        deleteAlarm: async () => void alarms.delete(id),
      });
      this.#id = id;
      this.#inner = new DurableObject(state, env);
    }

    async fetch(request) {
      if (new URL(request.url).pathname !== "/__alarm") return this.#inner.fetch(request);
      alarms.delete(this.#id);
      await this.#inner.alarm();
      return new Response();
    }
  };
}
