// Stand-ins for Slack, Discord and Telegram. Each refuses a message that is too long or badly marked up.

import type { Call } from "../http.ts";
import { type Handler, refusal, Service, textOfHtml } from "./service.ts";

export abstract class Chat extends Service {
  /** What has been posted, oldest first. */
  readonly messages: string[] = [];

  protected isAuthorized({ path }: Call): boolean {
    return path.includes(this.key);
  }
}

export class Slack extends Chat {
  get settings(): Record<string, string> {
    return { SLACK_WEBHOOK_URL: `${this.url}/services/${this.key}` };
  }

  protected readonly routes: Record<string, Handler> = {
    "POST /services/{key}": ({ json }) => {
      if (!json?.text) return { status: 400, body: "no_text" };
      if (JSON.stringify(json.blocks ?? []).includes('"text":""'))
        return { status: 400, body: "invalid_blocks" };
      this.messages.push(json.text);
      return { body: "ok" };
    },
  };
}

export class Discord extends Chat {
  get settings(): Record<string, string> {
    return { DISCORD_WEBHOOK_URL: `${this.url}/webhooks/1/${this.key}` };
  }

  protected override isAuthorized(call: Call): boolean {
    return super.isAuthorized(call) && isDiscordBot(call);
  }

  protected readonly routes: Record<string, Handler> = {
    "GET /webhooks/{id}/{key}": (_, { id }) => ({ body: { id, type: 1, guild_id: "50", channel_id: "500" } }),
    "POST /webhooks/{id}/{key}": ({ json }) => {
      if (!json?.content || json.content.length > 2000) return refusal(400, "Invalid Form Body");
      return { body: { id: `${this.messages.push(json.content)}` } };
    },
  };
}

/** Discord blocks a user agent of any other form. */
export function isDiscordBot({ headers }: Call): boolean {
  return /^DiscordBot \(https:\S+, [\d.]+\)/.test(`${headers["user-agent"]}`);
}

export class Telegram extends Chat {
  get settings(): Record<string, string> {
    return { TELEGRAM_API_URL: this.url, TELEGRAM_BOT_TOKEN: this.key, TELEGRAM_CHAT_ID: "-1001" };
  }

  protected readonly routes: Record<string, Handler> = {
    "POST /bot{key}/getChat": ({ json }) => ({ body: { ok: true, result: { id: Number(json.chat_id) } } }),
    "POST /bot{key}/sendMessage": ({ json }) => {
      const text = textOfHtml(json.text, ["strong", "code", "pre", "blockquote", "a"]);
      if (!text || text.length > 4096) return refusal(400, "Bad Request: can't parse entities");
      return { body: { ok: true, result: { message_id: this.messages.push(text) } } };
    },
  };
}
