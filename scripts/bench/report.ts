// A typical bug report, a repository for it, and a model that answers it.

import type { Repo, RepoOptions } from "../../stand-ins/github/repo.ts";
import { approval, type Script } from "../../stand-ins/model.ts";
import type { World } from "../../tests/harness/index.ts";

const ERROR = "TypeError: Cannot read properties of null (reading 'join')";
/** About 1,140 bytes, the median of the public issues that the evals use. */
export const ISSUE = {
  title: "Export to CSV crashes when a widget has no name",
  body: `I keep an inventory of about four thousand widgets and export it every Friday for our accounts. Since I updated last week the export stops part of the way through, and the file that it leaves is empty. Nothing else seems to be affected: I can still add, list and remove widgets, and the JSON export works as before.

I looked through the list and noticed that two of the widgets have no name, because they came from an import of an old spreadsheet. I have not tried to remove them, since other records refer to them and I would rather not lose that history. A colleague with a smaller inventory has no trouble at all.

This is what the terminal shows:

\`\`\`
${ERROR}
    at toCsv (src/export.js:1:52)
    at exportAll (src/commands.js:88:17)
    at main (src/cli.js:24:9)
\`\`\`

For now I export to JSON and convert that by hand, which takes me most of an hour each week. I am glad to try a patch, or to send more details if you tell me which would help. Thank you for the tool, which has otherwise served us very well for two years.`,
};

const DIAGNOSTIC = "Does the export finish if you give those two widgets a name?";

const REPO: RepoOptions = {
  files: {
    // The report is enough to start on, so it gets questions only where the repository insists.
    ".github/concierge.yml": "fields:\n  version:\n    need: required\n",
    "README.md":
      "# Widgets\n\n## Export to CSV\n\n`widgets export out.csv` writes one row for each widget.\n",
    "src/export.js": 'export const toCsv = (rows) => rows.map((row) => row.join(",")).join("\\n");\n',
  },
};

/** Answers as a sound model would: it asks for a missing version, and then finds the report enough. */
export const agreeable: Script = (asked) => {
  if (asked.name !== "triage") return approval(asked);
  const reading = { category: "runtime_error", category_quote: ERROR, disputes_match: false };
  if ("message" in asked.blank) return { ...reading, step: "ready", summary: ISSUE.title };
  if (/^Version: /m.test(asked.text)) return { ...reading, step: "ready" };
  const version = { field: "version", text: "Which version do you export with?" };
  return { ...reading, step: "ask", questions: [version, { field: "", text: DIAGNOSTIC }] };
};

/** A repository that the bot already knows, with an older report of the same crash for research to find. */
export async function knownRepo(world: World, name: string): Promise<Repo> {
  const repo = world.addRepo(`acme/${name}`, REPO);
  const { delayMs } = world.model;
  world.model.delayMs = 0;
  repo.openIssue({
    ...ISSUE,
    title: "CSV export crashes on a widget with no name",
    author: "earlier-reporter",
  });
  await world.idle();
  world.model.delayMs = delayMs;
  return repo;
}
