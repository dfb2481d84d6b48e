// What only GraphQL tells of an issue: its title and body as they were opened, and what it was closed as a
// duplicate of. The lists give today's text, which may hold the answers to the maintainers' questions.

import type { GitHubAccess } from "../local/github.ts";
import type { Progress } from "../local/progress.ts";
import type { PastIssue } from "./history.ts";

interface Edits {
  nodes: ({ diff: string | null; editedAt: string; deletedAt: string | null } | null)[];
}

interface FirstText {
  oneEnd: Edits;
  otherEnd: Edits;
  renamed: { nodes: { previousTitle?: string }[] };
}

/** `diff` is the whole text after an edit. The schema promises no order, so both ends are read. */
const FIRST_TEXT = `
  oneEnd: userContentEdits(first: 1) { nodes { diff editedAt deletedAt } }
  otherEnd: userContentEdits(last: 1) { nodes { diff editedAt deletedAt } }
  renamed: timelineItems(first: 1, itemTypes: RENAMED_TITLE_EVENT) {
    nodes { ... on RenamedTitleEvent { previousTitle } }
  }`;
/** Older Enterprise Servers lack the field, so it has a query of its own. */
const ORIGINAL = "duplicateOf { number repository { nameWithOwner } }";
const ISSUES_PER_QUERY = 50;

/** Gives these issues their first text and their originals. Returns how many keep today's text. */
export async function restore(
  github: GitHubAccess,
  repository: string,
  issues: PastIssue[],
  progress: Progress,
): Promise<number> {
  let restored = 0;
  for await (const [issue, text] of ask<FirstText>(github, repository, issues, FIRST_TEXT)) {
    progress.update(`Reading how each issue was opened: ${restored} of ${issues.length}`);
    const [first] = [...text.otherEnd.nodes, ...text.oneEnd.nodes]
      .filter((edit) => edit !== null)
      .sort((a, b) => a.editedAt.localeCompare(b.editedAt));
    issue.title = text.renamed.nodes[0]?.previousTitle ?? issue.title;
    if (first?.deletedAt) continue;
    if (first) issue.body = first.diff ?? "";
    restored++;
  }
  type Duplicate = { duplicateOf: { number: number; repository: { nameWithOwner: string } } | null };
  const duplicates = issues.filter(({ state_reason }) => state_reason === "duplicate");
  for await (const [issue, { duplicateOf }] of ask<Duplicate>(github, repository, duplicates, ORIGINAL)) {
    if (duplicateOf?.repository.nameWithOwner === repository && duplicateOf.number < issue.number) {
      issue.duplicate_of = duplicateOf.number;
    }
  }
  progress.finish();
  return issues.length - restored;
}

/** Each issue for which GitHub gave the `fields`. */
async function* ask<Answer>(
  github: GitHubAccess,
  repository: string,
  issues: PastIssue[],
  fields: string,
): AsyncGenerator<[PastIssue, Answer]> {
  const [owner, name] = repository.split("/");
  for (let start = 0; start < issues.length; start += ISSUES_PER_QUERY) {
    const some = issues.slice(start, start + ISSUES_PER_QUERY);
    const aliases = some.map(({ number }) => `i${number}: issue(number: ${number}) { ...Fields }`);
    const data = await github.query<{ repository: Record<string, Answer | null> | null }>(
      `{ repository(owner: "${owner}", name: "${name}") { ${aliases.join(" ")} } }
      fragment Fields on Issue { ${fields} }`,
    );
    for (const issue of some) {
      const answer = data?.repository?.[`i${issue.number}`];
      if (answer) yield [issue, answer];
    }
  }
}
