// Holds the Worker's requests, and the stand-in's answers, to GitHub's own OpenAPI description.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Ajv } from "ajv";
import { type Exchange, pathMatcher } from "../../stand-ins/http.ts";

type Content = Record<string, { schema: object }>;

interface Parameter {
  $ref?: string;
  name: string;
  in: string;
  required?: boolean;
  schema: object;
}

interface Operation {
  parameters?: Parameter[];
  requestBody?: { required?: boolean; content: Content };
  responses: Record<string, { content?: Content }>;
}

interface Description {
  paths: Record<string, Record<string, Operation>>;
  components: {
    schemas: Record<string, { properties?: Record<string, object> }>;
    parameters: Record<string, Parameter>;
  };
}

/** GraphQL has a schema of its own, and the rest is not part of the REST API. */
const UNDESCRIBED = /^\/(graphql$|outside\/|_services\/|(organizations\/[^/]+\/)?settings\/)/;
/** Parameters that may hold slashes. */
const SPANNING = /\{(path|ref|basehead)\}$/;

let contract: Contract | undefined;

/** Every way in which these exchanges depart from the description. */
export function breaches(exchanges: Exchange[]): string[] {
  const found = exchanges
    .filter(({ path }) => !UNDESCRIBED.test(path))
    .flatMap((exchange) => {
      contract ??= new Contract();
      return contract.check(exchange).map((problem) => `${exchange.method} ${exchange.path}: ${problem}`);
    });
  return [...new Set(found)];
}

class Contract {
  readonly #description: Description;
  readonly #templates;
  readonly #ajv = new Ajv({
    strict: false,
    validateFormats: false,
    validateSchema: false,
    inlineRefs: false,
    code: { optimize: false },
  });

  constructor() {
    const path = createRequire(import.meta.url).resolve("@octokit/openapi/generated/api.github.com.json");
    this.#description = JSON.parse(readFileSync(path, "utf8"));
    // The description has it wrong: the line of an outdated comment is null.
    Object.assign(
      this.#description.components.schemas["pull-request-review-comment"]?.properties?.line ?? {},
      { nullable: true },
    );
    // A path with fewer parameters, or a longer one, wins over one that would take its words for parameters.
    this.#templates = Object.entries(this.#description.paths)
      .sort(([a], [b]) => a.split("{").length - b.split("{").length || b.length - a.length)
      .map(([template, operations]) => ({
        match: pathMatcher(template.replace(SPANNING, "{$1*}")),
        operations,
      }));
  }

  check({ method, path, query, json, reply, fault }: Exchange): string[] {
    // Redirects lead to a repository by its id, and the root folder is the empty path.
    const named = path.replace(/^\/repositories\/\d+/, "/repos/o/r").replace(/\/contents$/, "/contents/");
    const verb = method.toLowerCase();
    const operation = this.#templates.find((t) => t.operations[verb] && t.match(named))?.operations[verb];
    if (!operation) return ["GitHub has no such operation"];

    const problems = this.#checkQuery(operation, query);
    if (json !== undefined || operation.requestBody?.required) {
      // The description requires these, and also says that a reply ignores them.
      const body = json?.in_reply_to ? { commit_id: "", path: "", ...json } : json;
      problems.push(...this.#checkBody("the request", operation.requestBody?.content, body));
    }
    const { status = 200, body } = reply ?? {};
    if (reply && !fault && status < 300) {
      const { content } = operation.responses[status] ?? {};
      if (!operation.responses[status]) problems.push(`GitHub never answers ${status}`);
      else if (content && typeof body === "object") {
        problems.push(...this.#checkBody("the answer", content, JSON.parse(JSON.stringify(body))));
      }
    }
    return problems;
  }

  #checkQuery(operation: Operation, query: URLSearchParams): string[] {
    const parameters = (operation.parameters ?? [])
      .map((parameter) => this.#description.components.parameters[lastPart(parameter.$ref)] ?? parameter)
      .filter((parameter) => parameter.in === "query");
    const missing = parameters.filter(({ name, required }) => required && !query.has(name));
    const wrong = [...query].flatMap(([name, text]) => {
      const schema = parameters.find((parameter) => parameter.name === name)?.schema;
      if (!schema) return [`there is no parameter ${name}`];
      const readings = [text, Number(text), { true: true, false: false }[text]];
      return readings.some((value) => this.#validator(schema)(value)) ? [] : [`${name} cannot be ${text}`];
    });
    return [...missing.map(({ name }) => `${name} is missing`), ...wrong];
  }

  #checkBody(what: string, content: Content | undefined, body: unknown): string[] {
    const schema = content?.["application/json"]?.schema;
    if (!schema) return [`${what} should have no body`];
    const validate = this.#validator(schema);
    return validate(body) ? [] : [this.#ajv.errorsText(validate.errors, { dataVar: what })];
  }

  readonly #validators = new Map<object, ReturnType<Ajv["compile"]>>();
  readonly #added = new Set<string>();

  #validator(schema: object) {
    const validate = this.#validators.get(schema) ?? this.#ajv.compile(this.#toJsonSchema(schema) as object);
    this.#validators.set(schema, validate);
    return validate;
  }

  /** Rewrites OpenAPI 3.0's dialect, and hands ajv only the components in use. */
  #toJsonSchema(node: unknown): unknown {
    if (Array.isArray(node)) return node.map((item) => this.#toJsonSchema(item));
    if (typeof node !== "object" || node === null) return node;
    if ("$ref" in node) return { $ref: this.#addComponent(lastPart(`${node.$ref}`)) };

    const {
      nullable,
      oneOf,
      discriminator: _,
      example: __,
      examples: ___,
      ...keywords
    } = node as Record<string, unknown>;
    // GitHub's alternatives often overlap, so any one of them will do.
    const entries = Object.entries(oneOf ? { ...keywords, anyOf: oneOf } : keywords);
    const schema = Object.fromEntries(entries.map(([key, value]) => [key, this.#toJsonSchema(value)]));
    return nullable === true ? { anyOf: [schema, { type: "null" }] } : schema;
  }

  #addComponent(name: string): string {
    if (!this.#added.has(name)) {
      this.#added.add(name);
      this.#ajv.addSchema(this.#toJsonSchema(this.#description.components.schemas[name]) as object, name);
    }
    return name;
  }
}

function lastPart(reference = ""): string {
  return reference.slice(reference.lastIndexOf("/") + 1);
}
