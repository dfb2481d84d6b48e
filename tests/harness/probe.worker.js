// Runs inside workerd, around the compiled Worker, to show the harness what workerd does not: what is running,
// which alarms are set, how many subrequests each invocation makes, and what Cloudflare would bill. It also
// moves the clock, and keeps requests on loopback.

import { env } from "cloudflare:workers";
import { AsyncLocalStorage } from "node:async_hooks";

const real = {
  Date,
  fetch: fetch.bind(globalThis),
  setTimeout: setTimeout.bind(globalThis),
  clearTimeout: clearTimeout.bind(globalThis),
};
const TIMER_CHECK_MS = 50;

const invocation = new AsyncLocalStorage();
/** By object id. Times are on the moved clock. */
const alarms = new Map(env.PROBE.alarms.map((alarm) => [alarm.id, alarm]));
const timers = new Map();
const billed = { objectRequests: 0, rowsWritten: 0 };
let { skew } = env.PROBE;
let running = 0;
let droppableAlarms = 0;
let lastTimer = 0;
let busiest = { name: "nothing", subrequests: 0 };
let memory;

globalThis.Date = class extends real.Date {
  constructor(...parts) {
    super(...(parts.length > 0 ? parts : [Date.now()]));
  }

  static now() {
    return real.Date.now() + skew;
  }
};

// A timer can only fire in the request that set it, so each looks at the clock for itself.
globalThis.setTimeout = (callback, delay = 0, ...args) => {
  const [id, due] = [++lastTimer, Date.now() + delay];
  const wait = () => timers.set(id, real.setTimeout(check, Math.min(due - Date.now(), TIMER_CHECK_MS)));
  const check = () => (Date.now() < due ? wait() : timers.delete(id) && callback(...args));
  wait();
  return id;
};
globalThis.clearTimeout = (id) => {
  real.clearTimeout(timers.get(id) ?? null);
  timers.delete(id);
};

AbortSignal.timeout = () => {
  throw new Error("AbortSignal.timeout cannot be cancelled, so it keeps an object billed.");
};

globalThis.fetch = (input, init) => {
  const current = invocation.getStore();
  // A request that waited for another's read is woken in the context of that one, which has ended.
  if (current && !current.hasEnded && ++current.subrequests > busiest.subrequests) busiest = current;

  const request = new Request(input, init);
  const { hostname, pathname, search } = new URL(request.url);
  const url = env.PROBE.reachable.includes(hostname)
    ? request.url
    : `${env.PROBE.outside}/${hostname}${pathname}${search}`;
  return real.fetch(new Request(url, request), { signal: request.signal });
};

WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...args) {
    super(...args);
    memory = this.exports.memory;
  }
};

async function observe(name, work) {
  running += 1;
  const current = { name, subrequests: 0, hasEnded: false };
  try {
    return await invocation.run(current, work);
  } finally {
    current.hasEnded = true;
    running -= 1;
  }
}

export function probeEntrypoint(Entrypoint) {
  return {
    async fetch(request, _, context) {
      const { pathname, searchParams } = new URL(request.url);
      if (pathname !== "/__probe") {
        return observe(`${request.method} ${pathname}`, () => new Entrypoint(context, env).fetch(request));
      }
      if (searchParams.has("skew")) await moveClock(Number(searchParams.get("skew")));
      return Response.json({
        running,
        timers: timers.size,
        busiest,
        droppableAlarms,
        billed,
        nextAlarm: alarms.values().reduce((soonest, { at }) => Math.min(soonest, at), Infinity),
        alarms: searchParams.has("alarms") ? [...alarms.values()] : [],
        wasmBytes: memory?.buffer.byteLength,
      });
    },
    scheduled: (event, _, context) => observe("cron", () => new Entrypoint(context, env).scheduled(event)),
  };
}

/** workerd's scheduler keeps real time, so alarms that are now near are set again. */
async function moveClock(to) {
  skew = to;
  const near = [...alarms.values()].filter(({ at }) => at < Date.now() + env.PROBE.nearMs);
  const stubOf = ({ binding, id, name }) =>
    name ? env[binding].getByName(name) : env[binding].get(env[binding].idFromString(id));
  await Promise.all(near.map((alarm) => stubOf(alarm).fetch("http://object/__probe")));
}

export function probeObject(DurableObject, binding) {
  return class {
    #inner;
    #setAlarm;
    #key;

    constructor(state, _) {
      const { storage } = state;
      const key = { binding, id: `${state.id}`, name: state.id.name };
      const [set, remove] = [storage.setAlarm.bind(storage), storage.deleteAlarm.bind(storage)];
      const get = storage.getAlarm.bind(storage);
      const exec = storage.sql.exec.bind(storage.sql);
      storage.sql.exec = (...args) => {
        const cursor = exec(...args);
        billed.rowsWritten += cursor.rowsWritten;
        return cursor;
      };
      storage.setAlarm = (time) => {
        const last = alarms.get(key.id);
        if (last?.ringing && Number(time) <= last.at) droppableAlarms += 1;
        billed.rowsWritten += 1;
        alarms.set(key.id, { ...key, at: Number(time) });
        return set(Number(time) - skew);
      };
      storage.getAlarm = async () => ((await get()) === null ? null : (alarms.get(key.id)?.at ?? Date.now()));
      storage.deleteAlarm = () => {
        billed.rowsWritten += 1;
        alarms.delete(key.id);
        return remove();
      };
      [this.#setAlarm, this.#key] = [set, key];
      this.#inner = new DurableObject(state, env);
    }

    async fetch(request) {
      const { pathname } = new URL(request.url);
      if (pathname !== "/__probe") {
        billed.objectRequests += 1;
        return observe(`${binding} ${pathname}`, () => this.#inner.fetch(request));
      }
      const alarm = alarms.get(this.#key.id);
      // Moving the clock is our doing, so this is not billed.
      if (alarm && !alarm.ringing) await this.#setAlarm(alarm.at - skew);
      return new Response();
    }

    async alarm(info) {
      // It stays on the list until it has run to its end, because workerd runs a failed one again.
      const ringing = { ...this.#key, at: Date.now(), ringing: true };
      alarms.set(ringing.id, ringing);
      billed.objectRequests += 1;
      await observe(`${binding} alarm`, () => this.#inner.alarm(info));
      if (alarms.get(ringing.id) === ringing) alarms.delete(ringing.id);
    }
  };
}
