// Plays each part of Concierge against a running Worker, and prints what the bot wrote.

import { styleText } from "node:util";
import { type Answer, type Api, until } from "../../stand-ins/api.ts";
import type { GitHub } from "../../stand-ins/github/index.ts";
import type { Issue } from "../../stand-ins/github/issue.ts";
import type { Pull } from "../../stand-ins/github/pull.ts";
import type { Slack } from "../../stand-ins/services/chats.ts";
import { ANSWER, FIX, type Finding, GRAVE_ISSUE, ISSUE, PULL, REPO, REVIEW, responsesTo } from "./script.ts";

interface Stage {
  issue: Issue;
  pull: Pull;
}

export async function play(github: GitHub, api: Api, slack: Slack): Promise<Stage> {
  const repo = github.repo("acme/widgets", REPO);
  heading("1. Triage: a thin issue becomes a brief");
  const issue = repo.openIssue(ISSUE);
  await triage(issue);
  show(
    "Slack, because of `notify` in the configuration",
    await until(() => slack.messages[0], "Slack's message"),
  );

  heading("2. Review prompt: a review's findings become one prompt for a coding agent");
  const pull = repo.openPull(PULL);
  pull.review(REVIEW);
  show(`GET ${pull.path}/prompt, its summary and findings`, await promptExcerpt(pull, api));

  heading("3. Responses: the agent's claims are checked, then posted once");
  await respond(pull, api);

  heading("4. Inbox: what needs a maintainer waits on the dashboard's first page");
  await showInbox(repo.openIssue(GRAVE_ISSUE), api);
  return { issue, pull };
}

async function triage(issue: Issue): Promise<void> {
  const bot = issue.repo.github.auth.botLogin;
  const showReply = async (index: number) => {
    const reply = await until(() => issue.commentsBy(bot)[index], "the bot's reply");
    show(bot, reply.body);
  };
  show(`${issue.author} opens #${issue.number}: ${issue.title}`, `${issue.body}`);
  await showReply(0);
  show(issue.author, issue.comment(ANSWER).body);
  await showReply(1);
}

async function showInbox(issue: Issue, api: Api): Promise<void> {
  show(`${issue.author} opens #${issue.number}: ${issue.title}`, `${issue.body}`);
  const path = `${issue.repo.path}/inbox`;
  const entry = await until(async () => (await ok(api.get(path))).json.entries[0], "the inbox's entry");
  show(`GET ${path}`, `#${entry.number} is critical. ${entry.needs.critical.why}`);
}

async function respond(pull: Pull, api: Api): Promise<void> {
  const { github } = pull.repo;
  const bot = github.auth.botLogin;
  const path = `${pull.path}/responses`;
  const findings: Finding[] = (await ok(api.get(`${pull.path}/prompt?format=json`))).json.findings;

  const { status, json, text } = await api.post(path, responsesTo(findings, "abc1234"));
  if (status !== 422) throw new Error(`A false claim got ${status}: ${text}`);
  const errors = json.errors.map((error: Record<string, string>) => `${error.pointer}: ${error.message}`);
  show(`The agent claims a commit that it never pushed, and gets ${status}`, errors.join("\n"));

  const responses = responsesTo(findings, pull.push(FIX).sha.slice(0, 7));
  await ok(api.post(path, responses));
  console.log(`\nIt pushes the fix, and posts its responses.json again to ${path}.`);
  for (const reply of pull.reviewComments.filter(({ author }) => author === bot)) {
    show(`${bot}, in the thread on ${reply.path}`, reply.body);
  }
  for (const comment of pull.commentsBy(bot)) show(`${bot}, on the pull request`, comment.body);
  show("The pull request's description", `${pull.body}`);

  const writes = github.writes.length;
  await ok(api.post(path, responses));
  console.log(`\nIt posts the same file once more. Writes to GitHub: ${github.writes.length - writes}.`);
  show("The prompt again: what has been answered is gone", await promptExcerpt(pull, api));
}

async function promptExcerpt(pull: Pull, api: Api): Promise<string> {
  const { text } = await ok(api.get(`${pull.path}/prompt`));
  const summary = text.match(/^## CodeRabbit Review Summary\n\n(.*?)\n\n/ms)?.[1];
  const findings = text.match(/^<review_comments>.*?<\/review_comments>$/ms)?.[0];
  return [summary, findings].filter(Boolean).join("\n\n");
}

/** Prints where things are, and commands to try. */
export function invite(api: Api, { issue, pull }: Stage): void {
  const { github } = issue.repo;
  const curl = `curl -H "Authorization: Bearer ${api.token}"`;
  heading("Your turn");
  console.log(`
Dashboard: ${api.url}/dashboard (sign in with the API token; the runs above are in it)
API token: ${api.token}

  # Triage any text
  ${curl} ${api.url}/triage -d '{"title": "Build fails", "body": "npm install stops with ERESOLVE"}'

  # Why the bot said what it said
  ${curl} ${api.url}${issue.path}/runs

  # The whole prompt, answered findings included
  ${curl} "${api.url}${pull.path}/prompt?include=all"

  # Open an issue on the stand-in for GitHub; the bot's reply appears here
  curl -H "Authorization: Bearer ${github.auth.tokenFor("reporter")}" ${github.url}${issue.repo.path}/issues -d '{"title": "Import fails", "body": "It does not work."}'
`);
}

/** From now on, prints each new comment of the bot's. */
export function follow({ issue: { repo } }: Stage): void {
  const seen = new Set(repo.comments.keys());
  setInterval(() => {
    for (const { id, issue, author, body } of repo.comments.values()) {
      if (!seen.has(id) && author === repo.github.auth.botLogin) show(`${author}, on #${issue.number}`, body);
      seen.add(id);
    }
  }, 200).unref();
}

async function ok(request: Promise<Answer>): Promise<Answer> {
  const answer = await request;
  if (answer.status !== 200) throw new Error(`The Worker answered ${answer.status}: ${answer.text}`);
  return answer;
}

function heading(text: string): void {
  console.log(`\n${styleText(["bold", "underline"], text)}`);
}

/** Shows Markdown as GitHub would: without its hidden comments, or the tags for small print. */
function show(title: string, markdown: string): void {
  const visible = markdown.replace(/<!--.*?-->\n?|<\/?sub>/gs, "").trim();
  console.log(`\n${styleText("cyan", title)}\n${visible.replace(/^/gm, styleText("dim", "  │ "))}`);
}
