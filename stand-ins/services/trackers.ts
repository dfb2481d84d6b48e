// Stand-ins for Linear, Jira and Asana: making a ticket, finding it again, and changing it.

import type { Call, Reply } from "../http.ts";
import { type Handler, refusal, Service, textOfHtml } from "./service.ts";

export interface Ticket {
  title: string;
  /** In the service's own format. */
  body: string;
  labels?: string[];
}

export abstract class Tracker extends Service {
  /** By id. */
  readonly tickets = new Map<string, Ticket>();
  #made = 0;

  /** Whether `call` asks for a new ticket. */
  abstract isCreation(call: Call): boolean;

  protected add(ticket: Ticket, id = `${10_000 + ++this.#made}`): string {
    this.tickets.set(id, ticket);
    return id;
  }

  protected change(id: string | undefined, changes: Ticket): boolean {
    const ticket = this.tickets.get(`${id}`);
    return !!ticket && !!Object.assign(ticket, changes);
  }
}

export class Linear extends Tracker {
  get settings(): Record<string, string> {
    return { LINEAR_API_URL: `${this.url}/graphql`, LINEAR_API_KEY: this.key, LINEAR_TEAM_ID: "team" };
  }

  isCreation({ text }: Call): boolean {
    return text.includes("issueCreate");
  }

  protected isAuthorized({ headers }: Call): boolean {
    return headers.authorization === this.key;
  }

  protected readonly routes: Record<string, Handler> = {
    "POST /graphql": ({ json: { query, variables } }) => {
      const { id = variables.input.id, input: { title = "", description: body = "" } = {} } = variables;
      const data = (data: object): Reply => ({ body: { data } });
      if (query.includes("team(")) return data({ team: { id } });
      if (query.includes("issues(")) return data({ issues: { nodes: this.tickets.has(id) ? [{ id }] : [] } });
      if (query.includes("issueUpdate(")) {
        if (!this.change(id, { title, body })) return linearError("INPUT_ERROR");
        return data({ issueUpdate: { issue: { id } } });
      }
      const isUuid = /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(id);
      if (!isUuid || this.tickets.has(id)) return linearError("INPUT_ERROR");
      return data({ issueCreate: { issue: { id: this.add({ title, body }, id) } } });
    },
  };
}

export function linearError(code: string, status = 200): Reply {
  return { status, body: { errors: [{ message: "The request failed.", extensions: { code } }] } };
}

export class Jira extends Tracker {
  /** How many of the next searches come before the index has caught up. */
  staleSearches = 0;

  get settings(): Record<string, string> {
    return { JIRA_URL: this.url, JIRA_EMAIL: "bot@acme.test", JIRA_API_TOKEN: this.key, JIRA_PROJECT: "WID" };
  }

  isCreation({ method, path }: Call): boolean {
    return method === "POST" && path.endsWith("/issue");
  }

  protected isAuthorized({ headers }: Call): boolean {
    return headers.authorization === `Basic ${btoa(`bot@acme.test:${this.key}`)}`;
  }

  /** With a bad token a caller is a stranger, who finds nothing. Only a header says why. */
  protected override answer(call: Call): Reply {
    if (this.isAuthorized(call)) return super.answer(call);
    const reply = call.path.endsWith("/jql") ? { body: { issues: [] } } : refusal(404, "Not found");
    return { ...reply, headers: { "x-seraph-loginreason": "AUTHENTICATED_FAILED" } };
  }

  protected readonly routes: Record<string, Handler> = {
    "GET /rest/api/3/project/WID": () => ({ body: { key: "WID" } }),
    "POST /rest/api/3/issue": ({ json: { fields } }) => {
      const { summary: title, description, labels } = fields;
      if (title.length > 255 || description.type !== "doc") return refusal(400, "INVALID_INPUT");
      return { status: 201, body: { id: this.add({ title, body: JSON.stringify(description), labels }) } };
    },
    "PUT /rest/api/3/issue/{id}": ({ json: { fields } }, { id }) => {
      const isThere = this.change(id, { title: fields.summary, body: JSON.stringify(fields.description) });
      return isThere ? { status: 204 } : refusal(404, "Issue does not exist");
    },
    "POST /rest/api/3/search/jql": ({ json }) => {
      const label = json.jql.match(/^labels = "(.+)"$/)[1];
      const indexed = this.staleSearches-- > 0 ? [] : [...this.tickets];
      return {
        body: { issues: indexed.filter(([, it]) => it.labels?.includes(label)).map(([id]) => ({ id })) },
      };
    },
  };
}

export class Asana extends Tracker {
  get settings(): Record<string, string> {
    return { ASANA_API_URL: this.url, ASANA_TOKEN: this.key, ASANA_PROJECT_ID: "77" };
  }

  isCreation({ method }: Call): boolean {
    return method === "POST";
  }

  protected isAuthorized({ headers }: Call): boolean {
    return headers.authorization === `Bearer ${this.key}`;
  }

  protected readonly routes: Record<string, Handler> = {
    "GET /projects/77": () => ({ body: { data: { gid: "77" } } }),
    "POST /tasks": ({ json: { data } }) => {
      if (!notesOf(data.html_notes)) return refusal(400, "XML is invalid");
      return { status: 201, body: { data: { gid: this.add({ title: data.name, body: data.html_notes }) } } };
    },
    "PUT /tasks/{gid}": ({ json: { data } }, { gid }) => {
      const isThere = this.change(gid, { title: data.name, body: data.html_notes });
      return isThere ? { body: { data: { gid } } } : refusal(404, "Unknown object");
    },
    // One task a page, so that a client has to follow them.
    "GET /tasks": ({ query }) => {
      const at = Number(query.get("offset"));
      const data = [...this.tickets].slice(at, at + 1).map(([gid, it]) => ({ gid, notes: notesOf(it.body) }));
      return { body: { data, next_page: at + 1 < this.tickets.size ? { offset: `${at + 1}` } : null } };
    },
  };
}

function notesOf(html: string): string | undefined {
  return textOfHtml(html, ["body", "strong", "code", "pre", "blockquote", "a", "ul", "li"]);
}
