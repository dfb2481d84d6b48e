// A busy day of the history would spend the daily budget, and the rest of that day would measure the rules.

import { isMap, parseDocument } from "yaml";

const UNLIMITED = 1_000_000_000;

/** The text of a concierge.yml without a limit on tokens. One that is broken is left for the Worker to explain. */
export function withoutTokenBudget(config: string): string {
  const document = parseDocument(config);
  if (document.errors.length > 0) return config;
  if (document.toJS() === null) return `limits: { daily_tokens: ${UNLIMITED} }\n`;
  if (!isMap(document.contents)) return config;
  const limits = keyIn(document.contents, /^limits$/i) ?? "limits";
  if (!document.get(limits)) document.delete(limits);
  if (document.has(limits) && !isMap(document.get(limits))) return config;
  document.setIn([limits, keyIn(document.get(limits), /^daily.?tokens$/i) ?? "daily_tokens"], UNLIMITED);
  return document.toString();
}

/** As the file spells it. */
function keyIn(map: unknown, pattern: RegExp): string | undefined {
  return isMap(map) ? map.items.map(({ key }) => `${key}`).find((key) => pattern.test(key)) : undefined;
}
