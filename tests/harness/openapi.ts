// Holds the Worker's answers to docs/openapi.yaml.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { parse } from "yaml";
import { root } from "../../scripts/system.js";
import type { Answer } from "../../stand-ins/api.ts";
import { pathMatcher } from "../../stand-ins/http.ts";

interface Described {
  $ref?: string;
  content?: Record<string, { schema?: object }>;
}

const { paths, components } = parse(readFileSync(join(root, "docs/openapi.yaml"), "utf8")) as {
  paths: Record<string, Record<string, { responses: Record<string, Described> }>>;
  components: { responses: Record<string, Described> };
};
const routes = Object.entries(paths).map(([template, methods]) => ({
  match: pathMatcher(template),
  methods,
}));

const ajv = formats.default(new Ajv2020({ strict: false }));
const validators = new Map<object, ReturnType<typeof ajv.compile>>();

/** How the answer departs from the description, if it does. tests/openapi.rs sees to undescribed routes. */
export function departure(
  method: string,
  url: string,
  { status, headers, json }: Answer,
): string | undefined {
  const [path = ""] = url.split("?");
  const responses = routes.find(({ match }) => match(path))?.methods[method.toLowerCase()]?.responses;
  if (!responses) return;
  const listed = responses[status] ?? responses.default;
  if (!listed) return `${status} is not described`;
  const { content } = components.responses[listed.$ref?.split("/").at(-1) ?? ""] ?? listed;
  const [type] = headers.get("content-type")?.split(";") ?? [];
  if (!type) return content && "the answer has no body";
  if (!content?.[type]) return `${status} as ${type} is not described`;

  const { schema } = content[type];
  if (!schema) return;
  const validate = validators.get(schema) ?? ajv.compile({ ...schema, components });
  validators.set(schema, validate);
  return validate(json) ? undefined : ajv.errorsText(validate.errors, { dataVar: "the answer" });
}
