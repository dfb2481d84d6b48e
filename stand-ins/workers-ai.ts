// A stand-in for what lies behind the binding to Workers AI. workerd's own binding calls it, through Miniflare's
// proxy for remote bindings. Its chat model says what the script says.

import type { Call, Reply } from "./http.ts";
import { Model } from "./model.ts";

const CHAT = "@cf/google/gemma-4-26b-a4b-it";
const EMBEDDING = "@cf/qwen/qwen3-embedding-0.6b";

export function workersAiError(status: number, internalCode: number, description: string): Reply {
  return { status, body: { name: "AiError", internalCode, httpCode: status, description } };
}

export class WorkersAi extends Model {
  /** Every text that was embedded. */
  readonly embedded: string[] = [];

  override get settings(): Record<string, string> {
    return { WORKERS_AI: "true" };
  }

  protected override async answer(call: Call): Promise<Reply> {
    const [model, { inputs }] = [call.headers["mf-header-cf-consn-model-id"], call.json];
    if (model === EMBEDDING) {
      this.embedded.push(...inputs.text);
      return { body: { shape: [inputs.text.length, 2], data: inputs.text.map(() => [0.6, 0.8]) } };
    }
    if (model !== CHAT) return workersAiError(400, 5007, `No such model ${model}`);
    if (inputs.chat_template_kwargs?.enable_thinking !== false) {
      return { body: { choices: [{ message: { content: null }, finish_reason: "length" }] } };
    }
    const headers = { authorization: `Bearer ${this.key}` };
    return super.answer({ ...call, path: "/chat/completions", headers, json: { ...inputs, model } });
  }
}
