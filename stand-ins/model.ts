// A stand-in for an OpenAI-compatible server. It says what its script says, so it proves plumbing and
// nothing about the quality of answers.

import { setTimeout as sleep } from "node:timers/promises";
import { type Call, type Reply, StandIn } from "./http.ts";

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

/** For `model.fail({ with: OUT_OF_CREDIT })`. */
export const OUT_OF_CREDIT = failure(429, "insufficient_quota", "You exceeded your current quota.");

/** A rough rule for English text. */
const BYTES_PER_TOKEN = 4;

export class Model extends StandIn {
  readonly key = "stand-in-model-key";
  readonly questions: Question[] = [];
  script: Script = () => undefined;
  delayMs = 0;

  get settings(): Record<string, string> {
    return { OPENAI_ENDPOINT: `${this.url}/v1`, OPENAI_API_KEY: this.key };
  }

  protected async answer({ method, path, headers, json }: Call): Promise<Reply> {
    if (headers.authorization !== `Bearer ${this.key}` && headers["api-key"] !== this.key) {
      return failure(401, "invalid_api_key", "Incorrect API key provided.");
    }
    if (method !== "POST" || !path.endsWith("/chat/completions")) {
      return failure(404, "unknown_url", `Unknown request URL: ${method} ${path}.`);
    }
    const { name = "", schema = {}, strict = false } = json?.response_format?.json_schema ?? {};
    const flaw =
      json?.model && json.messages ? strict && strictFlaw(schema) : "model and messages are required";
    if (flaw) return failure(400, "invalid_request_error", `Invalid request: ${flaw}.`);

    const text = json.messages.map((message: { content: string }) => message.content).join("\n\n");
    const blank = blankOf(schema, schema) as Question["blank"];
    const question = { name, model: json.model, schema, text, blank };
    if (this.recording) this.questions.push(question);
    if (this.delayMs > 0) await sleep(this.delayMs, undefined, { ref: false });
    return { body: completion(question, await this.script(question)) };
  }
}

function completion({ model, text, blank }: Question, answer: object | undefined) {
  const { message, finishReason } =
    answer instanceof Misfire ? answer : Misfire.prose(JSON.stringify({ ...blank, ...answer }));
  const [input, output] = [tokensIn(text), tokensIn(message.content ?? "")];
  return {
    id: "chatcmpl-stand-in",
    object: "chat.completion",
    model,
    choices: [{ index: 0, message: { role: "assistant", ...message }, finish_reason: finishReason }],
    usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
  };
}

export function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

function failure(status: number, code: string, message: string): Reply {
  return { status, body: { error: { message, type: code, code, param: null } } };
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
