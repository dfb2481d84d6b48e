// Stand-ins for Discord and Telegram as places of support: people write and press buttons, and the bot replies.

import { generateKeyPairSync, sign } from "node:crypto";
import type { Answer, Api } from "../api.ts";
import type { Call, Clock } from "../http.ts";
import { isDiscordBot } from "./chats.ts";
import { type Handler, refusal, Service, textOfHtml } from "./service.ts";

export interface BotReply {
  text: string;
  /** What each sends back, by its label. */
  buttons: Record<string, string>;
}

export interface Sender {
  user?: number;
  /** A channel of the server 10, or a group. Without it, Discord's channel 11 or Telegram's direct chat. */
  chat?: number;
}

export abstract class SupportChat extends Service {
  /** Oldest first. */
  readonly replies: BotReply[] = [];
  protected lastId = 0;

  /** The payload for a message to the bot. */
  abstract message(text: string, sender?: Sender): object;
  /** The payload for a press of the button that sends `id`. */
  abstract press(id: string, sender?: Sender): object;
  /** Sends a payload to the Worker, with the platform's proof. */
  abstract deliver(worker: Api, payload: object, clock: Clock): Promise<Answer>;
}

export class DiscordApp extends SupportChat {
  readonly #keys = generateKeyPairSync("ed25519");
  /** The place in `replies` of each interaction's answer. */
  readonly #answers = new Map<string, number>();

  get settings(): Record<string, string> {
    const key = this.#keys.publicKey.export({ type: "spki", format: "der" }).subarray(-32);
    return { DISCORD_API_URL: this.url, DISCORD_PUBLIC_KEY: key.toString("hex") };
  }

  interaction(type: number, data: object, { user = 1, chat = 11 }: Sender = {}): object {
    const id = `${++this.lastId}`;
    const member = { user: { id: `${user}`, username: `user${user}` } };
    const place = { guild_id: "10", channel_id: `${chat}` };
    return { type, id, application_id: "7", token: `${this.key}-${id}`, ...place, member, data };
  }

  message(value: string, sender?: Sender): object {
    const components = [{ type: 18, id: 1, component: { type: 4, id: 2, custom_id: "text", value } }];
    return this.interaction(5, { custom_id: "say", components }, sender);
  }

  press(id: string, sender?: Sender): object {
    return this.interaction(3, { component_type: 2, custom_id: id }, sender);
  }

  proof(body: string, now: number): Record<string, string> {
    const time = `${Math.floor(now / 1000)}`;
    const signature = sign(null, Buffer.from(time + body), this.#keys.privateKey).toString("hex");
    return { "x-signature-timestamp": time, "x-signature-ed25519": signature };
  }

  deliver(worker: Api, payload: object, clock: Clock): Promise<Answer> {
    const headers = this.proof(JSON.stringify(payload), clock.now());
    return worker.post("/support/discord", payload, { token: null, headers });
  }

  protected isAuthorized(call: Call): boolean {
    return call.path.includes(this.key) && isDiscordBot(call);
  }

  protected readonly routes: Record<string, Handler> = {
    "PATCH /webhooks/7/{token}/messages/@original": ({ json }, { token = "" }) => {
      if (!json.content || json.content.length > 2000) return refusal(400, "Invalid Form Body");
      const row: Record<string, string>[] = json.components?.[0].components ?? [];
      const at = this.#answers.get(token) ?? this.replies.length;
      this.#answers.set(token, at);
      this.replies[at] = {
        text: json.content,
        buttons: Object.fromEntries(row.map((it) => [it.label, it.custom_id])),
      };
      return { body: { id: `${at}` } };
    },
  };
}

export class TelegramBot extends SupportChat {
  static readonly ID = 42;
  /** Those that the operator has registered. */
  commands = ["support"];
  readonly #secret = "stand-in-webhook-secret";

  get settings(): Record<string, string> {
    const token = `${TelegramBot.ID}:${this.key}`;
    return { TELEGRAM_API_URL: this.url, TELEGRAM_BOT_TOKEN: token, TELEGRAM_WEBHOOK_SECRET: this.#secret };
  }

  /** `more` is laid over the message. */
  message(text: string, sender: Sender = {}, more: object = {}): object {
    const message = { ...this.#place(sender), from: telegramUser(sender.user), text, ...more };
    return { update_id: ++this.lastId, message };
  }

  press(data: string, sender: Sender = {}): object {
    const id = ++this.lastId;
    const press = { id: `press${id}`, from: telegramUser(sender.user), chat_instance: "1", data };
    return { update_id: id, callback_query: { ...press, message: this.#place(sender) } };
  }

  deliver(worker: Api, payload: object): Promise<Answer> {
    const headers = { "x-telegram-bot-api-secret-token": this.#secret };
    return worker.post("/support/telegram", payload, { token: null, headers });
  }

  #place({ user = 1, chat }: Sender): object {
    return {
      message_id: this.lastId,
      date: 1,
      chat: { id: chat ?? user, type: chat ? "supergroup" : "private" },
    };
  }

  protected isAuthorized({ path }: Call): boolean {
    return path.includes(this.key);
  }

  protected readonly routes: Record<string, Handler> = {
    "POST /bot{token}/getWebhookInfo": () => ({
      body: { ok: true, result: { url: "https://concierge.test/support/telegram" } },
    }),
    "POST /bot{token}/getMyCommands": () => ({
      body: { ok: true, result: this.commands.map((command) => ({ command, description: "Help" })) },
    }),
    "POST /bot{token}/sendMessage": ({ json }) => {
      const text = textOfHtml(json.text, ["strong", "code", "pre", "blockquote", "a"]);
      if (!text || text.length > 4096) return refusal(400, "Bad Request: can't parse entities");
      const row: Record<string, string>[] = json.reply_markup?.inline_keyboard[0] ?? [];
      this.replies.push({ text, buttons: Object.fromEntries(row.map((it) => [it.text, it.callback_data])) });
      return { body: { ok: true, result: { message_id: ++this.lastId } } };
    },
  };
}

export function telegramUser(id = 1): object {
  return { id, is_bot: id === TelegramBot.ID, first_name: "Ann", username: `user${id}` };
}
