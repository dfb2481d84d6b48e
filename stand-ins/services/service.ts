// What the stand-ins for chats, trackers and error logs share.

import { type Call, pathMatcher, type Reply, StandIn } from "../http.ts";

export type Handler = (call: Call, params: Record<string, string>) => Reply;

export abstract class Service extends StandIn {
  /** The secret that it takes. */
  readonly key = `stand-in-${this.constructor.name.toLowerCase()}-key`;

  /** The settings that point a Worker here. */
  abstract get settings(): Record<string, string>;

  /** By `METHOD /path/{parameter}`. */
  protected abstract readonly routes: Record<string, Handler>;

  protected abstract isAuthorized(call: Call): boolean;

  protected answer(call: Call): Reply {
    if (!this.isAuthorized(call)) return refusal(401, `Not authorized for ${call.path}`);
    for (const [route, handle] of Object.entries(this.routes)) {
      const params = pathMatcher(route)(`${call.method} ${call.path}`);
      if (params) return handle(call, params);
    }
    return refusal(404, `Cannot ${call.method} ${call.path}`);
  }
}

export function refusal(status: number, message: string): Reply {
  return { status, body: { message } };
}

/** The text of Telegram's or Asana's HTML, or nothing if it has a tag that is not among `tags`. */
export function textOfHtml(html: string, tags: string[]): string | undefined {
  const text = html.replace(new RegExp(`</?(${tags.join("|")})( href="[^"<>]*")?>`, "g"), "");
  if (/[<>]|&(?!(lt|gt|amp|quot);)/.test(text)) return undefined;
  const entities: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"' };
  return text.replace(/&(\w+);/g, (_, name: string) => `${entities[name]}`);
}
