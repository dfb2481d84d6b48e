// GitHub's GraphQL API for pull requests, issues and releases, run against GitHub's own schema so that a wrong query fails here too.

import type { GraphQLFieldResolver, GraphQLSchema } from "graphql";
import type { Comment, Issue } from "./issue.ts";
import { isVisible, Pull, type Review, type ReviewComment } from "./pull.ts";
import { type Commit, commitsBetween, type Repo } from "./repo.ts";
import { type Context, canSee, permits, route } from "./route.ts";
import { association, isBot, webUrl } from "./wire.ts";

const MAX_PAGE = 100;
const MAX_COMMITS = 250;

interface Paging {
  first?: number;
  last?: number;
  after?: string;
}

/** An error with the `type` that GitHub puts beside its message. */
class Problem extends Error {
  readonly type: string;

  constructor(type: string, message: string) {
    super(message);
    this.type = type;
  }
}

let loadedSchema: GraphQLSchema | undefined;

export const graphqlRoute = route("POST /graphql", "token", async (context) => {
  // Loaded on first use: the schema takes half a second, and most runs never ask.
  const { buildClientSchema, graphql } = await import("graphql");
  loadedSchema ??= buildClientSchema((await import("@octokit/graphql-schema")).schema.json as never);
  const { data, errors } = await graphql({
    schema: loadedSchema,
    source: context.json?.query ?? "",
    variableValues: context.json?.variables,
    operationName: context.json?.operationName,
    rootValue: rootOf(context),
    fieldResolver: resolveField,
  });
  const described = errors?.map((error) => ({
    ...error.toJSON(),
    type: (error.originalError as Problem)?.type,
  }));
  return { body: { data, errors: described } };
});

/** A field that we leave out is an error, never a null that could pass for GitHub's answer. */
const resolveField: GraphQLFieldResolver<Record<string, unknown>, unknown> = (source, args, _, field) => {
  if (!(field.fieldName in source))
    throw new Error(`The stand-in lacks ${field.parentType}.${field.fieldName}.`);
  const value = source[field.fieldName];
  return typeof value === "function" ? value(args) : value;
};

function rootOf(context: Context) {
  const { github, caller } = context;
  const threadById = (id: string) => {
    const roots = [...github.repos.values()]
      .filter((repo) => canSee(caller, repo))
      .map((repo) => repo.reviewComments.get(Number(id.replace(/^PRRT_/, ""))));
    return exists(roots.find(Boolean), `a node with the global id of '${id}'`);
  };
  return {
    viewer: actor(caller.login),
    node: ({ id }: { id: string }) => threadNode(threadById(id), caller.login),
    nodes: ({ ids }: { ids: string[] }) => ids.map((id) => threadNode(threadById(id), caller.login)),
    repository: ({ owner, name }: { owner: string; name: string }) => {
      const repo = github.repos.get(`${owner}/${name}`.toLowerCase());
      return repoNode(exists(repo && canSee(caller, repo) ? repo : undefined, "a Repository"), caller.login);
    },
    resolveReviewThread: ({ input }: { input: { threadId: string } }) => {
      const root = threadById(input.threadId);
      const { pull } = root.review;
      const allowed = caller.installation
        ? permits(caller, pull.repo, "contents:write")
        : pull.repo.canPush(caller.login) || caller.login === pull.author;
      if (!allowed) throw new Problem("FORBIDDEN", "Resource not accessible by integration");
      pull.resolve(root, caller.login);
      return { clientMutationId: null, thread: threadNode(root, caller.login) };
    },
  };
}

function repoNode(repo: Repo, viewer: string) {
  return {
    id: `R_${repo.id}`,
    databaseId: repo.id,
    nameWithOwner: repo.fullName,
    isPrivate: repo.private,
    issue: ({ number }: { number: number }) => {
      const issue = repo.issues.get(number);
      const isThere = issue?.kind === "issues" && !issue.deleted && !issue.movedTo;
      return issueNode(exists(isThere ? issue : undefined, `an Issue numbered ${number}`));
    },
    releases: connection(
      () => repo.releases.toReversed(),
      ({ tag, commit, at }) => ({
        tagName: tag,
        tagCommit: commitNode(commit),
        publishedAt: at,
        isDraft: false,
        isPrerelease: false,
      }),
    ),
    pullRequest: ({ number }: { number: number }) => {
      const pull = repo.issues.get(number);
      return pullNode(
        exists(pull instanceof Pull ? pull : undefined, `a PullRequest numbered ${number}`),
        viewer,
      );
    },
    object: ({ expression, oid }: { expression?: string; oid?: string }) => {
      const commit = repo.resolve(expression ?? oid ?? "");
      return commit ? commitNode(commit) : null;
    },
  };
}

/** An edit's `diff` is the whole text after it. The newest comes first, and the first text counts as one. */
function issueNode(issue: Issue): object {
  const { repo, number, body, createdAt, duplicateOf, updatedAt, closedAt } = issue;
  const { bodies } = issue.earlier;
  const edits = () =>
    [...bodies, { body }]
      .map((version, index) => ({
        diff: version.body,
        editedAt: bodies[index - 1]?.until ?? createdAt,
        deletedAt: null,
      }))
      .reverse();
  return {
    number,
    updatedAt,
    closedAt,
    stateReason: issue.stateReason?.toUpperCase() ?? null,
    author: actor(issue.author),
    repository: { nameWithOwner: repo.fullName },
    labels: connection(
      () => issue.labels,
      (name) => ({ name }),
    ),
    comments: connection(() => issue.comments, issueCommentNode),
    duplicateOf: () => (duplicateOf ? issueNode(duplicateOf) : null),
    userContentEdits: connection(
      () => (bodies.length > 0 ? edits() : []),
      (edit) => edit,
    ),
    timelineItems: ({ itemTypes, ...paging }: Paging & { itemTypes: string[] }) =>
      connection(
        () => itemsOf(issue, itemTypes),
        (item) => item,
      )(paging),
  };
}

/** The items of a timeline, for the sets of types that we ask for. */
function itemsOf({ earlier, events, referencedBy, number }: Issue, types: string[]): object[] {
  if (types.includes("RENAMED_TITLE_EVENT"))
    return earlier.titles.map((previousTitle) => ({ __typename: "RenamedTitleEvent", previousTitle }));
  const closes = ({ body }: Issue) =>
    new RegExp(`\\b(close[sd]?|fix(e[sd])?|resolve[sd]?):? +#${number}\\b`, "i").test(body ?? "");
  if (types.includes("CROSS_REFERENCED_EVENT")) {
    return referencedBy.map((source) => ({
      __typename: "CrossReferencedEvent",
      willCloseTarget: source.state === "open" && closes(source),
      source: () => sourceNode(source),
    }));
  }
  const closings = events.filter(({ event }) => event === "closed" || event === "reopened");
  return closings.map(({ event, actor: login, at }) => {
    const closer = referencedBy.findLast((it) => it.mergedAt && it.mergedAt <= at && closes(it));
    const __typename = event === "closed" ? "ClosedEvent" : "ReopenedEvent";
    return { __typename, createdAt: at, actor: actor(login), closer: closer ? sourceNode(closer) : null };
  });
}

function sourceNode(source: Issue): object {
  if (!(source instanceof Pull)) return { __typename: "Issue" };
  const { number, closedAt, mergedAt, mergeCommit, repo } = source;
  return {
    __typename: "PullRequest",
    number,
    mergedAt,
    closed: closedAt !== null,
    baseRefName: repo.defaultBranch,
    mergeCommit: mergeCommit ? commitNode(mergeCommit) : null,
    repository: { nameWithOwner: repo.fullName, defaultBranchRef: { name: repo.defaultBranch } },
  };
}

function issueCommentNode({ id, issue, author, body, createdAt }: Comment) {
  return {
    ...idsOf("IC", id),
    body,
    createdAt,
    url: `${webUrl(issue)}#issuecomment-${id}`,
    author: actor(author),
    authorAssociation: association(issue.repo, author),
    isMinimized: false,
  };
}

function pullNode(pull: Pull, viewer: string) {
  const roots = () => pull.reviewComments.filter(({ root, review }) => !root && isVisible(review, viewer));
  const commits = () => commitsBetween(pull.base, pull.head).slice(0, MAX_COMMITS);
  const reviews = () => pull.reviews.filter((review) => isVisible(review, viewer));
  return {
    id: `PR_${pull.id}`,
    number: pull.number,
    title: pull.title,
    body: pull.body ?? "",
    url: webUrl(pull),
    state: pull.state.toUpperCase(),
    author: actor(pull.author),
    headRefName: pull.branch,
    headRefOid: pull.head.sha,
    baseRefOid: pull.base.sha,
    reviewThreads: connection(roots, (root) => threadNode(root, viewer)),
    reviews: connection(reviews, reviewNode),
    commits: connection(commits, (commit) => ({ commit: commitNode(commit) })),
  };
}

function threadNode(root: ReviewComment, viewer: string) {
  const comments = () => [root, ...root.review.pull.repliesTo(root)];
  return {
    __typename: "PullRequestReviewThread",
    id: `PRRT_${root.id}`,
    isResolved: root.resolvedBy !== undefined,
    isOutdated: root.outdated ?? false,
    resolvedBy: root.resolvedBy ? actor(root.resolvedBy) : null,
    ...placeOf(root),
    comments: connection(comments, (comment) => commentNode(comment, viewer)),
  };
}

function commentNode(comment: ReviewComment, viewer: string): object {
  const { id, root, review, author, body, createdAt, updatedAt, outdated = false } = comment;
  return {
    ...idsOf("PRRC", id),
    ...placeOf(comment),
    body,
    createdAt,
    updatedAt,
    outdated,
    url: `${webUrl(review.pull)}#discussion_r${id}`,
    author: actor(author),
    isMinimized: review.pull.minimized.has(id),
    viewerDidAuthor: author === viewer,
    replyTo: () => (root ? commentNode(root, viewer) : null),
    pullRequestReview: () => reviewNode(review),
  };
}

function reviewNode({ id, pull, author, body, state, commit, submittedAt }: Review) {
  return {
    ...idsOf("PRR", id),
    isMinimized: pull.minimized.has(id),
    author: actor(author),
    body,
    state,
    submittedAt,
    commit: commitNode(commit),
  };
}

function commitNode({ sha, message, at }: Commit) {
  return { __typename: "Commit", oid: sha, abbreviatedOid: sha.slice(0, 7), message, committedDate: at };
}

function idsOf(prefix: string, id: number) {
  return { id: `${prefix}_${id}`, fullDatabaseId: `${id}` };
}

function placeOf({ path, line, startLine, outdated }: ReviewComment) {
  const current = outdated ? { line: null, startLine: null } : { line, startLine };
  return { path, ...current, originalLine: line, originalStartLine: startLine };
}

/** GraphQL leaves `[bot]` off a bot's login. */
function actor(login: string) {
  return { __typename: isBot(login) ? "Bot" : "User", login: login.replace(/\[bot\]$/, "") };
}

function connection<Item>(list: () => Item[], toNode: (item: Item) => object) {
  return ({ first, last, after }: Paging) => {
    const size = first ?? last;
    if (size === undefined) throw new Problem("MISSING_PAGINATION_BOUNDARIES", "Provide `first` or `last`.");
    if (size > MAX_PAGE)
      throw new Problem("EXCESSIVE_PAGINATION", `${size} records exceed the limit of 100.`);
    const items = list();
    const start = last ? Math.max(items.length - last, 0) : Number(after ? atob(after) : 0);
    const nodes = items.slice(start, start + size).map(toNode);
    const end = start + nodes.length;
    return {
      totalCount: items.length,
      nodes,
      edges: () => nodes.map((node, index) => ({ node, cursor: btoa(`${start + index + 1}`) })),
      pageInfo: { hasNextPage: end < items.length, endCursor: nodes.length > 0 ? btoa(`${end}`) : null },
    };
  };
}

function exists<Thing>(thing: Thing | undefined, what: string): Thing {
  if (thing === undefined) throw new Problem("NOT_FOUND", `Could not resolve to ${what}.`);
  return thing;
}
