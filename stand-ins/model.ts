// A stand-in for an OpenAI-compatible server. It says what its script says, so it proves plumbing and
// nothing about the quality of answers.

import { setTimeout as sleep } from "node:timers/promises";
import { type Call, type Reply, StandIn } from "./http.ts";
import { openAiError, type Provider } from "./providers.ts";

export interface Schema {
  type?: string | string[];
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: unknown;
  items?: Schema;
  anyOf?: Schema[];
  enum?: unknown[];
  const?: unknown;
  minimum?: number;
  $ref?: string;
  $defs?: Record<string, Schema>;
}

/** One request to the model. */
export interface Question {
  /** The name of the schema that the answer must fit. */
  name: string;
  model: string;
  schema: Schema;
  /** All messages, joined. */
  text: string;
  /** The least that fits the schema: empty strings and lists, nulls, first variants and `true`. */
  blank: Record<string, unknown>;
}

/** An answer that is not JSON of the schema. */
export class Misfire {
  readonly message: { content: string | null; refusal: string | null };
  readonly finishReason: string;

  private constructor(content: string | null, refusal: string | null, finishReason: string) {
    this.message = { content, refusal };
    this.finishReason = finishReason;
  }

  static prose = (content: string) => new Misfire(content, null, "stop");
  static refusal = (reason: string) => new Misfire(null, reason, "stop");
  static cutOff = (content: string) => new Misfire(content, null, "length");
}

/** Returns the fields to lay over the blank answer, a `Misfire`, or nothing for the blank itself. */
export type Script = (question: Question) => object | undefined | Promise<object | undefined>;

/** A critic's yes to every claim but the false one, by which the Worker tells whether it reads them. */
export function approval({ blank }: Pick<Question, "blank">): object {
  const verdict = (claim: string) => ({ evidence: "It fits.", yes: claim !== "detail_fits" });
  return Object.fromEntries(Object.keys(blank).map((claim) => [claim, verdict(claim)]));
}

/** For `model.fail({ with: OUT_OF_CREDIT })`. */
export const OUT_OF_CREDIT = openAiError(429, "You exceeded your current quota.", "insufficient_quota");

/** A rough rule for English text. */
const BYTES_PER_TOKEN = 4;

export class Model extends StandIn {
  readonly key = "stand-in-model-key";
  readonly questions: Question[] = [];
  script: Script = () => undefined;
  delayMs = 0;
  /** Whose quirks it has. Without one, it takes any model at any base. */
  provider?: Provider;

  get settings(): Record<string, string> {
    const { pasted = "/v1", model } = this.provider ?? {};
    const settings = { OPENAI_ENDPOINT: `${this.url}${pasted}`, OPENAI_API_KEY: this.key };
    return model ? { ...settings, OPENAI_MODEL: model } : settings;
  }

  protected async answer(call: Call): Promise<Reply> {
    const refusal = this.#refusal(call);
    if (refusal) return (this.provider?.error ?? openAiError)(...refusal);

    const { json } = call;
    const { name = "", schema = {} } = json.response_format?.json_schema ?? {};
    const text = json.messages.map((message: { content: string }) => message.content).join("\n\n");
    const blank = blankOf(schema, schema) as Question["blank"];
    const question = { name, model: json.model, schema, text, blank };
    if (this.recording) this.questions.push(question);
    if (this.delayMs > 0) await sleep(this.delayMs, undefined, { ref: false });
    const answer = this.#misfire(call, question) ?? (await this.script(question));
    return { body: completion(question, answer, this.provider) };
  }

  #refusal({ method, path, query, headers, json }: Call): [number, string] | undefined {
    const { provider } = this;
    const keys = { authorization: `Bearer ${this.key}`, "api-key": this.key };
    const accepted = provider ? [provider.keyHeader] : (["authorization", "api-key"] as const);
    if (!accepted.some((header) => headers[header] === keys[header])) {
      return [401, "Incorrect API key provided."];
    }
    const isRoute = provider
      ? path === provider.route && query.size === 0
      : path.endsWith("/chat/completions");
    if (method !== "POST" || !isRoute) return [404, `Unknown request URL: ${method} ${path}.`];
    if (!json?.model || !json.messages) return [400, "Invalid request: model and messages are required."];
    if (provider && json.model !== provider.model) return [404, `There is no model ${json.model}.`];
    const unknown = provider?.refuses?.find((parameter) => parameter in json);
    if (unknown) return [400, `Unsupported parameter: ${unknown}.`];
    const { schema = {}, strict = false } = json.response_format?.json_schema ?? {};
    const bound = provider?.refusesInSchema?.find((keyword) =>
      JSON.stringify(schema).includes(`"${keyword}":`),
    );
    if (bound) return [400, `The schema's property '${bound}' is not supported.`];
    const flaw = strict && strictFlaw(schema);
    return flaw ? [400, `Invalid request: ${flaw}.`] : undefined;
  }

  /** What the provider's quirks make of a request that does not allow for them. */
  #misfire({ json }: Call, { schema, text }: Question): Misfire | undefined {
    if (!this.provider) return undefined;
    const { cap, defaultCap = Infinity, thinkingTokens = 0, ignoresResponseFormat } = this.provider;
    if ((json[cap] ?? defaultCap) <= thinkingTokens) return Misfire.cutOff("");
    const isBlind = ignoresResponseFormat && !text.includes(JSON.stringify(schema));
    return isBlind ? Misfire.prose('{"answer": "It looks like a bug."}') : undefined;
  }
}

function completion({ model, text, blank }: Question, answer: object | undefined, provider?: Provider) {
  const json = JSON.stringify({ ...blank, ...answer });
  const { message, finishReason } = answer instanceof Misfire ? answer : Misfire.prose(json);
  const content = answer instanceof Misfire ? message.content : (provider?.content?.(json) ?? json);
  const [input, output] = [tokensIn(text), tokensIn(message.content ?? "")];
  const total = input + output + (provider?.thinkingTokens ?? 0);
  return {
    id: "chatcmpl-stand-in",
    object: "chat.completion",
    model,
    choices: [{ index: 0, message: { role: "assistant", ...message, content }, finish_reason: finishReason }],
    usage: { prompt_tokens: input, completion_tokens: output, total_tokens: total },
  };
}

export function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

function blankOf(schema: Schema, root: Schema): unknown {
  if (schema.$ref) return blankOf(root.$defs?.[schema.$ref.replace("#/$defs/", "")] ?? {}, root);
  const types = [schema, ...(schema.anyOf ?? [])].flatMap(({ type }) => type ?? []);
  if (types.includes("null")) return null;
  if (schema.anyOf?.[0]) return blankOf(schema.anyOf[0], root);
  if (schema.enum || "const" in schema) return schema.enum?.[0] ?? schema.const;
  const properties = Object.entries(schema.properties ?? {});
  const blanks: Record<string, unknown> = {
    object: Object.fromEntries(properties.map(([name, property]) => [name, blankOf(property, root)])),
    array: [],
    string: "",
    boolean: true,
  };
  return blanks[types[0] ?? "object"] ?? schema.minimum ?? 0;
}

/** Why OpenAI would turn a strict schema down, if it would. */
function strictFlaw(schema: Schema): string | undefined {
  const banned = ["oneOf", "allOf", "not", "if"].find((keyword) => keyword in schema);
  if (banned) return `'${banned}' is not permitted`;
  const { properties, required = [], items, anyOf = [], $defs = {} } = schema;
  if (properties && schema.additionalProperties !== false) return "'additionalProperties' must be false";
  const optional = Object.keys(properties ?? {}).find((name) => !required.includes(name));
  if (optional) return `'required' must include '${optional}'`;
  const parts = [...Object.values({ ...properties }), ...Object.values($defs), ...anyOf, items];
  return parts.map((part) => part && strictFlaw(part)).find(Boolean);
}
