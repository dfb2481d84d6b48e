// Issue and code search: GitHub's limits and qualifiers, with plain word matching and no real ranking.

import { Refusal, type Reply } from "../../http.ts";
import { blobSha, filesAt, type Repo } from "../repo.ts";
import { type Context, canSee, invalid, page, route } from "../route.ts";
import { issueJson, repoJson } from "../wire.ts";
import { liveIssues } from "./issues.ts";
import { contentJson } from "./repos.ts";

const MAX_QUERY_CHARACTERS = 256;
const MAX_OPERATORS = 5;
const MAX_RESULTS = 1000;

interface Query {
  /** Those named by `repo:`; without one, all that the caller can see. */
  repos: Repo[];
  terms: string[];
  values(qualifier: string): string[];
  /** The share of the terms that a text has, or 0 if it is no match. */
  score(text: string): number;
}

export const searchRoutes = [
  route("GET /search/issues", "token", (context) => {
    const query = parse(context);
    const filters = ["is", "type", "state"].flatMap(query.values);
    const wantsPulls = filters.includes("pull-request") || filters.includes("pr");
    if (!wantsPulls && !filters.includes("issue")) {
      throw new Refusal(422, "Query must include 'is:issue' or 'is:pull-request'");
    }
    if (query.terms.includes("(") && context.query.get("advanced_search") !== "true") {
      throw invalid("q", "Brackets need advanced_search=true.");
    }
    const hits = query.repos
      .flatMap(liveIssues)
      .filter(({ kind }) => (kind === "pulls") === wantsPulls)
      .filter(({ state }) => !filters.includes(state === "open" ? "closed" : "open"))
      .map((issue) => ({
        score: query.score(`${issue.title}\n${issue.body}`),
        json: () => ({ ...issueJson(issue), body: issue.body ?? undefined }),
      }));
    return results(context, hits, { search_type: context.query.get("search_type") ?? "lexical" });
  }),

  route("GET /search/code", "token", (context) => {
    const query = parse(context);
    const names = query.values("filename");
    if (query.terms.length + names.length === 0) throw invalid("q", "Must include at least one search term");
    const hits = query.repos.flatMap((repo) =>
      [...filesAt(repo.head)]
        .filter(([path]) => names.every((name) => path.toLowerCase().endsWith(name)))
        .map(([path, text]) => ({
          score: query.score(`${path}\n${text}`),
          json: () => ({
            ...contentJson(repo, { path, type: "blob", sha: blobSha(text) }),
            repository: repoJson(repo),
            ...(context.headers.accept?.includes("text-match") && { text_matches: fragments(text, query) }),
          }),
        })),
    );
    return results(context, hits);
  }),
];

function parse({ github, caller, query }: Context): Query {
  const tokens: string[] = query.get("q")?.match(/(?:[^\s"]|"[^"]*")+/g) ?? [];
  const isQualifier = (token: string) => /^-?[a-z]+:[^\s:]/.test(token);
  const isOperator = (token: string) => ["AND", "OR", "NOT"].includes(token);
  const words = tokens.filter((token) => !isQualifier(token));
  if (words.join(" ").length > MAX_QUERY_CHARACTERS)
    throw invalid("q", "The search is longer than 256 characters.");
  if (words.filter(isOperator).length > MAX_OPERATORS)
    throw invalid("q", "More than five operators were used.");

  const plain = (token: string) => token.replaceAll('"', "").toLowerCase();
  const terms = words.filter((word) => !isOperator(word)).map(plain);
  const values = (name: string) =>
    tokens
      .filter((token) => token.startsWith(`${name}:`))
      .map((token) => plain(token.slice(name.length + 1)));
  const named = values("repo");
  const repos = [...new Set(github.repos.values())].filter(
    (repo) => canSee(caller, repo) && (named.length === 0 || named.includes(repo.fullName.toLowerCase())),
  );
  if (named.length > 0 && repos.length === 0)
    throw invalid("q", "The listed repositories cannot be searched.");

  const anyWillDo = words.includes("OR") || ["semantic", "hybrid"].includes(query.get("search_type") ?? "");
  const score = (text: string) => {
    const lower = text.toLowerCase();
    const share = terms.length === 0 ? 1 : terms.filter((term) => lower.includes(term)).length / terms.length;
    return anyWillDo || share === 1 ? share : 0;
  };
  return { repos, terms, values, score };
}

function results(context: Context, candidates: { score: number; json(): object }[], extra = {}): Reply {
  const hits = candidates.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  const { headers, body } = page(context, hits.slice(0, MAX_RESULTS), ({ score, json }) => ({
    ...json(),
    score,
  }));
  return { headers, body: { total_count: hits.length, incomplete_results: false, items: body, ...extra } };
}

function fragments(text: string, { terms }: Query) {
  const line = text
    .split("\n")
    .find((candidate) => terms.some((term) => candidate.toLowerCase().includes(term)));
  return line === undefined ? [] : [{ object_type: "FileContent", property: "content", fragment: line }];
}
