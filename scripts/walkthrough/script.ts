// What the people, the review bot and the coding agent say in the walk-through. Concierge's part is not here:
// it comes from the Worker.

import type { PullOptions, ReviewOptions } from "../../stand-ins/github/pull.ts";
import type { RepoOptions } from "../../stand-ins/github/repo.ts";

export const REPO: RepoOptions = {
  files: {
    ".github/concierge.yml": "notify:\n  - to: slack\n    on: [actionable]\n",
    "README.md": "# Widgets\n\nA command-line tool that keeps a list of widgets.\n",
    "src/export.js": 'export const toCsv = (rows) => rows.map((row) => row.join(",")).join("\\n");\n',
  },
};

export const ISSUE = { title: "Export crashes", body: "It crashes when I export.\nIt worked last week." };

export const ANSWER = `Version 2.4.1, with Node.js 22.11.0 on Ubuntu 24.04.

\`\`\`
TypeError: Cannot read properties of null (reading 'join')
    at toCsv (src/export.js:1:52)
\`\`\`

Steps to reproduce:
1. Run \`widgets add --name ""\`
2. Run \`widgets export out.csv\``;

export const GRAVE_ISSUE = {
  title: "Data loss: import empties the list",
  body: `Version 2.4.1 on macOS 15. All my data is lost after an import that failed.

Steps to reproduce:
1. Run \`widgets import missing.csv\`
2. Run \`widgets list\`, which now prints nothing`,
};

export const PULL: PullOptions = {
  title: "Skip empty rows when exporting",
  body: "An empty row no longer ends the export.",
  branch: "skip-empty-rows",
  files: {
    "src/export.js":
      'export const toCsv = (r) => r.filter(Boolean).map((row) => row.join(",")).join("\\n");\n',
  },
};

export const REVIEW: ReviewOptions = {
  body: `**Actionable comments posted: 1**

<details>
<summary>🧹 Nitpick comments (1)</summary><blockquote>

<details>
<summary>src/export.js (1)</summary><blockquote>

\`1-1\`: **End the file with a newline.**

Some tools drop a last line that has none.

</blockquote></details>

</blockquote></details>`,
  comments: [
    {
      path: "src/export.js",
      line: 1,
      body: `_⚠️ Potential issue_ | _🟠 Major_

**Quote cells that contain commas.**

A name such as \`bolt, small\` becomes two cells, and shifts the rest of its row.

\`\`\`diff
-row.join(",")
+row.map(quote).join(",")
\`\`\`

<!-- This is an auto-generated comment by CodeRabbit -->`,
    },
  ],
};

export const FIX = {
  "src/export.js": `const quote = (cell) => '"' + String(cell).replaceAll('"', '""') + '"';
export const toCsv = (r) => r.filter(Boolean).map((row) => row.map(quote).join(",")).join("\\n");
`,
};

export interface Finding {
  comment_id: string;
  key: string;
  type: string;
}

/** The agent fixes what is actionable, and declines the nitpick. */
export function responsesTo(findings: Finding[], commit: string) {
  const fixed = {
    category: "IMPORTANT",
    response: "FIXED",
    action_taken: "Quoted every cell, doubling any quotes inside it",
    files_modified: ["src/export.js:1"],
    commit,
    verification: "Exported a widget named `bolt, small` and read it back",
    tracking_reason: "A comma in a name split its cell in two. Every cell is now quoted.",
    reply_text: `Fixed in ${commit}: every cell is now quoted.`,
  };
  const declined = {
    category: "ROUTINE",
    response: "NOT_DONE",
    reason: "The importer reads a final newline as an empty row.",
  };
  const responses = findings.map(({ comment_id, key, type }) =>
    type === "Actionable"
      ? { comment_id, ...fixed }
      : {
          comment_id,
          ...declined,
          issues: [{ number: 1, key, ...declined }],
          tracking_reason: `${declined.reason} The format stays as it is.`,
          reply_text: `Left as it is. ${declined.reason}`,
        },
  );
  return { response_protocol: "ACTION_ACCOUNTABILITY", responses };
}
