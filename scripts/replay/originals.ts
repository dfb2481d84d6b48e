// What only GraphQL tells of an issue: its title and body as they were opened, and what it was closed as a
// duplicate of. The lists give today's text, which may hold the answers to the maintainers' questions.

import type { GitHubAccess } from "../local/github.ts";
import { counted, type Progress } from "../local/progress.ts";
import { CommandError } from "../system.js";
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
const FEWEST_PER_QUERY = 10;

/** Gives these issues their first text and their originals. */
export async function restore(
  github: GitHubAccess,
  repository: string,
  issues: PastIssue[],
  progress: Progress,
): Promise<void> {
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
  if (restored < issues.length) {
    const others = counted(issues.length - restored, "issue");
    console.error(`warning: GitHub did not give the first text of ${others}. Today's is used.`);
  }
}

/** Each issue for which GitHub gave the `fields`. A query that times out is asked for smaller. */
async function* ask<Answer>(
  github: GitHubAccess,
  repository: string,
  issues: PastIssue[],
  fields: string,
): AsyncGenerator<[PastIssue, Answer]> {
  const [owner, name] = repository.split("/");
  for (let start = 0, size = ISSUES_PER_QUERY; start < issues.length && size >= FEWEST_PER_QUERY; ) {
    const some = issues.slice(start, start + size);
    const aliases = some.map(({ number }) => `i${number}: issue(number: ${number}) { ...Fields }`);
    const data = await github
      .query<{ repository: Record<string, Answer | null> | null }>(
        `{ repository(owner: "${owner}", name: "${name}") { ${aliases.join(" ")} } }
        fragment Fields on Issue { ${fields} }`,
      )
      .catch((error) => (error instanceof CommandError ? error : Promise.reject(error)));
    if (data instanceof CommandError) {
      size = Math.floor(size / 2);
      continue;
    }
    start += size;
    for (const issue of some) {
      const answer = data?.repository?.[`i${issue.number}`];
      if (answer) yield [issue, answer];
    }
  }
}
