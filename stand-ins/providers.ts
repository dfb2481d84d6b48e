// How each provider's compatible endpoint departs from OpenAI's. Taken from their documents and from
// users' reports, and never tried against the services themselves.

import type { Reply } from "./http.ts";

export interface Provider {
  /** What an operator pastes as OPENAI_ENDPOINT, after the host. */
  pasted: string;
  /** The one path and query at which it completes a chat. */
  route: string;
  model: string;
  keyHeader: "authorization" | "api-key";
  /** The name of the cap that it obeys, and what it takes where that is absent. */
  cap: "max_tokens" | "max_completion_tokens";
  defaultCap?: number;
  /** Parameters that get a 400. */
  refuses?: string[];
  /** Keywords of a schema that get a 400. */
  refusesInSchema?: string[];
  /** Spent from the cap before the answer starts. */
  thinkingTokens?: number;
  /** It follows a schema only if the messages show it. */
  ignoresResponseFormat?: boolean;
  /** The message's content for an answer's JSON. */
  content?: (json: string) => unknown;
  error: (status: number, message: string) => Reply;
  outOfCredit?: Reply;
}

export function openAiError(status: number, message: string, code = "invalid_request_error"): Reply {
  return { status, body: { error: { message, type: code, code, param: null } } };
}

const openRouterError = (code: number, message: string): Reply => ({
  // A fault in mid-answer comes after the status has been sent.
  status: code >= 500 ? 200 : code,
  body: { error: { code, message } },
});

const cloudflareError = (status: number, message: string, code = 5006): Reply => ({
  status,
  body: { success: false, result: null, errors: [{ code, message }] },
});

export const PROVIDERS = {
  Azure: {
    pasted: "/openai/responses?api-version=2025-04-01-preview",
    route: "/openai/v1/chat/completions",
    model: "my-deployment",
    keyHeader: "api-key",
    cap: "max_completion_tokens",
    refuses: ["max_tokens", "temperature", "n"],
    thinkingTokens: 1500,
    error: openAiError,
  },
  OpenRouter: {
    pasted: "/api/v1",
    route: "/api/v1/chat/completions",
    model: "openai/gpt-6-luna",
    keyHeader: "authorization",
    cap: "max_tokens",
    thinkingTokens: 1500,
    error: openRouterError,
    outOfCredit: openRouterError(402, "Insufficient credits"),
  },
  Gemini: {
    pasted: "/v1beta/openai/",
    route: "/v1beta/openai/chat/completions",
    model: "gemini-3.8-flash",
    keyHeader: "authorization",
    cap: "max_tokens",
    refuses: ["store", "provider"],
    thinkingTokens: 2500,
    error: (code, message) => ({ status: code, body: [{ error: { code, message } }] }),
  },
  Anthropic: {
    pasted: "/v1/",
    route: "/v1/chat/completions",
    model: "claude-opus-4-6",
    keyHeader: "authorization",
    cap: "max_tokens",
    refusesInSchema: ["minimum", "maximum", "minLength", "maxLength", "maxItems"],
    error: openAiError,
  },
  "Workers AI": {
    pasted: "/client/v4/accounts/0123/ai/v1",
    route: "/client/v4/accounts/0123/ai/v1/chat/completions",
    model: "@cf/openai/gpt-oss-120b",
    keyHeader: "authorization",
    cap: "max_tokens",
    defaultCap: 256,
    thinkingTokens: 1000,
    content: (json) => JSON.parse(json),
    error: cloudflareError,
    outOfCredit: cloudflareError(429, "You have used up your daily free allocation", 4006),
  },
  Ollama: {
    pasted: "",
    route: "/v1/chat/completions",
    model: "gpt-oss:20b",
    keyHeader: "authorization",
    cap: "max_tokens",
    defaultCap: 0,
    ignoresResponseFormat: true,
    thinkingTokens: 1000,
    content: (json) => `<think>The schema wants {…}.</think>\n${json}`,
    error: (status, message) => ({ status, body: { error: message } }),
  },
} satisfies Record<string, Provider>;
