// Stand-ins for Sentry and Datadog, each of which knows one error.

import type { Call } from "../http.ts";
import { type Handler, refusal, Service } from "./service.ts";

export const LOGGED = {
  message: "TypeError: Cannot read properties of null (reading 'join')",
  eventId: "9fac2ceed9344f2bbfdd1fdacb0ed9b1",
  shortId: "WIDGETS-4F",
  issueId: "4501",
  traceId: "7314159265358979323",
  count: 412,
  firstSeen: "2026-03-02T10:00:00Z",
  release: "widgets@2.4.0-internal",
};

/** Whether a search for one quoted phrase would find the error. */
function isFoundBy(query: string): boolean {
  const phrase = query.match(/"([^"]+)"/)?.[1];
  return !!phrase && LOGGED.message.includes(phrase);
}

export class Sentry extends Service {
  get settings(): Record<string, string> {
    return { SENTRY_URL: this.url, SENTRY_AUTH_TOKEN: this.key, SENTRY_ORG: "acme" };
  }

  protected isAuthorized({ headers }: Call): boolean {
    return headers.authorization === `Bearer ${this.key}`;
  }

  protected readonly routes: Record<string, Handler> = {
    "GET /api/0/organizations/acme/{kind}/{id}/": (_, { kind, id }) => {
      const known: Record<string, string> = { eventids: LOGGED.eventId, shortids: LOGGED.shortId };
      if (id === known[`${kind}`]) return { body: { groupId: LOGGED.issueId } };
      if (kind !== "issues" || id !== LOGGED.issueId) return refusal(404, "The resource does not exist");
      const { shortId, count, firstSeen, release } = LOGGED;
      const releases = { firstRelease: { version: release }, lastRelease: { version: "widgets@2.4.1" } };
      const permalink = `https://acme.sentry.io/issues/${id}/`;
      return { body: { id, shortId, count: `${count}`, firstSeen, permalink, ...releases } };
    },
    "GET /api/0/organizations/acme/issues/": ({ query }) => {
      return { body: isFoundBy(`${query.get("query")}`) ? [{ id: LOGGED.issueId }] : [] };
    },
  };
}

const APP_KEY = "stand-in-application-key";

export class Datadog extends Service {
  get settings(): Record<string, string> {
    return { DATADOG_API_URL: this.url, DATADOG_API_KEY: this.key, DATADOG_APP_KEY: APP_KEY };
  }

  protected isAuthorized({ headers }: Call): boolean {
    return headers["dd-api-key"] === this.key && headers["dd-application-key"] === APP_KEY;
  }

  protected readonly routes: Record<string, Handler> = {
    "POST /api/v2/logs/events/search": ({ json: { filter = { query: "" }, page } }) => {
      const { message, firstSeen: timestamp, release, traceId, count } = LOGGED;
      const matches = filter.query.includes(traceId) ? 1 : isFoundBy(filter.query) ? count : 0;
      const log = {
        id: "AQAAAX",
        type: "log",
        attributes: { message, timestamp, tags: [`version:${release}`] },
      };
      const meta = matches > page.limit ? { page: { after: "next" } } : {};
      return { body: { data: Array(Math.min(matches, page.limit)).fill(log), meta } };
    },
    "POST /api/v2/logs/analytics/aggregate": ({ json: { filter } }) => {
      const buckets = isFoundBy(filter.query) ? [{ by: {}, computes: { c0: LOGGED.count } }] : [];
      return { body: { data: { buckets } } };
    },
  };
}
