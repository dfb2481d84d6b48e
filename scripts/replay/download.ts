// Reads a repository's history from GitHub. Nothing here writes.

import type { GitHubAccess } from "../local/github.ts";
import { counted, type Progress } from "../local/progress.ts";
import { CommandError } from "../system.js";
import type { History, PastComment, PastIssue, PastPull } from "./history.ts";

interface WireComment {
  user: { login: string } | null;
  author_association: string;
  created_at: string;
  body?: string | null;
  issue_url?: string;
}

interface WireIssue extends WireComment {
  number: number;
  title: string;
  closed_at: string | null;
  state_reason?: string | null;
  type?: { name: string } | null;
  labels: { name: string }[];
  pull_request?: { merged_at?: string | null };
}

/** Of each list. Together they take an eighth of a token's requests for the hour. */
const MAX_ITEMS = 30_000;
/** A page of long comments can time out at every try, and pass at half the size. */
const PAGE_SIZES = [100, 50, 25];
const MAINTAINERS = ["OWNER", "MEMBER", "COLLABORATOR"];

const DUPLICATE_OF = /\b(?:dup(?:licate|e)?(?: of)?|same as):? +#(\d+)/i;
const ASKS_FOR_MORE =
  /\b(?:(?:can|could|would) you(?: please)?|please) (?:provide|share|post|attach|include|give|add|paste|send|show|try|check|confirm|clarify|explain|test|run)\b|\b(?:which|what) (?:\w+ )?version\b/i;
const WAITS_FOR_REPORTER = /(?:need|wait).*(?:info|repro|response|feedback|author|reporter)/i;

/** The newest `most` issues, with the pull requests among them; or as many as GitHub gave before it failed. */
export async function download(
  github: GitHubAccess,
  repository: string,
  most: number,
  progress: Progress,
): Promise<History> {
  const newestFirst = "sort=created&direction=desc&per_page=100";
  const threads: WireIssue[] = [];
  const comments: WireComment[] = [];
  const failures: string[] = [];
  const issues = () => threads.filter(({ pull_request }) => !pull_request);
  const status = () => `${counted(issues().length, "issue")} and ${counted(comments.length, "comment")}`;
  const read = async <Item>(path: string, into: Item[], hasEnough: () => boolean) => {
    try {
      for await (const page of pages<Item>(github, `/repos/${repository}/${path}`)) {
        into.push(...page);
        progress.update(`Reading ${repository}: ${status()}`);
        if (hasEnough() || into.length >= MAX_ITEMS) return;
      }
    } catch (error) {
      if (!(error instanceof CommandError) || into.length === 0) throw error;
      failures.push(`${error.message} Older ${into === comments ? "comments" : "issues"} are left out.`);
    }
  };
  let oldest = "";
  await Promise.all([
    read(`issues?state=all&${newestFirst}`, threads, () => issues().length >= most).then(() => {
      oldest = threads.at(-1)?.created_at ?? "";
    }),
    read(`issues/comments?${newestFirst}`, comments, () => `${comments.at(-1)?.created_at}` < oldest),
  ]);
  progress.finish(`Read ${status()} of ${repository}.`);
  for (const failure of failures) console.error(`warning: ${failure}`);

  const byIssue = Map.groupBy(comments.reverse(), ({ issue_url }) => Number(issue_url?.split("/").at(-1)));
  // An issue that is opened meanwhile shifts the pages, and so repeats one.
  const unique = [...new Map(threads.map((it) => [it.number, it])).values()].sort(
    (a, b) => a.number - b.number,
  );
  return {
    issues: unique
      .filter(({ pull_request }) => !pull_request)
      .map((issue) => issueOf(issue, repository, (byIssue.get(issue.number) ?? []).map(commentOf))),
    pulls: unique.filter(({ pull_request }) => pull_request).map(pullOf),
  };
}

/** Each page of a list. One that keeps failing is asked for smaller. */
async function* pages<Item>(github: GitHubAccess, path: string): AsyncGenerator<Item[]> {
  for (let next: string | undefined = path; next; ) {
    let response: Response;
    try {
      response = await github.get(next);
    } catch (error) {
      next = firstHalf(next);
      if (next && error instanceof CommandError) continue;
      throw error;
    }
    if (!response.ok) return;
    yield (await response.json()) as Item[];
    const link = /<([^>]+)>;\s*rel="next"/.exec(response.headers.get("link") ?? "")?.[1];
    // The token goes to no other host, whatever the link says.
    next = link?.startsWith(`${github.apiUrl}/`) ? link.slice(github.apiUrl.length) : undefined;
  }
}

/** Its link leads on to the second half. */
function firstHalf(page: string): string | undefined {
  const [path, search] = page.split("?");
  const query = new URLSearchParams(search);
  const size = Number(query.get("per_page")) / 2;
  if (!PAGE_SIZES.includes(size)) return undefined;
  query.set("per_page", `${size}`);
  if (query.has("page")) query.set("page", `${2 * Number(query.get("page")) - 1}`);
  return `${path}?${query}`;
}

function commentOf({ user, author_association, created_at, body }: WireComment): PastComment {
  const by_maintainer = MAINTAINERS.includes(author_association);
  return { user: user?.login ?? "ghost", by_maintainer, created_at, body: body ?? "" };
}

function issueOf(issue: WireIssue, repository: string, comments: PastComment[]): PastIssue {
  const opening = commentOf(issue);
  const labels = issue.labels.map(({ name }) => name);
  const answers = comments.filter(({ by_maintainer, user }) => by_maintainer && user !== opening.user);
  const ownLinks = new RegExp(`https://[^/\\s]+/${repository}/issues/`, "gi");
  const originals = answers.map(({ body }) => Number(DUPLICATE_OF.exec(body.replace(ownLinks, "#"))?.[1]));
  return {
    number: issue.number,
    title: issue.title,
    ...opening,
    closed_at: issue.closed_at,
    state_reason: issue.state_reason ?? null,
    type: issue.type?.name ?? null,
    labels,
    duplicate_of: (issue.closed_at && originals.find((number) => number < issue.number)) || null,
    was_asked:
      answers.some(({ body }) => ASKS_FOR_MORE.test(body)) ||
      labels.some((name) => WAITS_FOR_REPORTER.test(name)),
    comments,
  };
}

function pullOf({ number, title, body, created_at, pull_request }: WireIssue): PastPull {
  return { number, title, body: body ?? "", created_at, merged_at: pull_request?.merged_at ?? null };
}
