// Reads a repository's history from GitHub. Nothing here writes.

import type { GitHubAccess } from "../local/github.ts";
import { counted, type Progress } from "../local/progress.ts";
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
const MAX_PAGES = 300;
const MAINTAINERS = ["OWNER", "MEMBER", "COLLABORATOR"];

const DUPLICATE_OF = /\b(?:dup(?:licate|e)?(?: of)?|same as):? +#(\d+)/i;
const ASKS_FOR_MORE =
  /\b(?:(?:can|could|would) you(?: please)?|please) (?:provide|share|post|attach|include|give|add|paste|send|show|try|check|confirm|clarify|explain|test|run)\b|\b(?:which|what) (?:\w+ )?version\b/i;
const WAITS_FOR_REPORTER = /(?:need|wait).*(?:info|repro|response|feedback|author|reporter)/i;

/** The newest `most` issues, with the pull requests among them. */
export async function download(
  github: GitHubAccess,
  repository: string,
  most: number,
  progress: Progress,
): Promise<History> {
  const newestFirst = "sort=created&direction=desc&per_page=100";
  const threads: WireIssue[] = [];
  const comments: WireComment[] = [];
  const issues = () => threads.filter(({ pull_request }) => !pull_request);
  const status = () => `${counted(issues().length, "issue")} and ${counted(comments.length, "comment")}`;
  const read = async <Item>(path: string, into: Item[], hasEnough: () => boolean) => {
    let pages = 0;
    for await (const page of github.pages<Item>(`/repos/${repository}/${path}`)) {
      into.push(...page);
      progress.update(`Reading ${repository}: ${status()}`);
      if (hasEnough() || ++pages === MAX_PAGES) return;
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
