// The list of commands. Plain JavaScript, so that help and a mistyped name are answered before anything is
// installed or compiled.

import { isCheckout } from "./system.js";

/**
 * @typedef {object} Group
 * @property {string} title
 * @property {number} errorStatus The exit status on an error. It is 2 where 1 is an answer, such as "not done".
 * @property {boolean} [needsSource]
 * @property {Record<string, string>} commands Each one's summary, by name.
 */

/** @type {Group[]} */
export const GROUPS = [
  {
    title: "On this computer, with no server",
    errorStatus: 2,
    commands: {
      replay: "Show what the bot would have done on a repository's last issues",
      prompt: "Print a pull request's findings as a prompt for a coding agent",
      skeleton: "Print a responses.json to fill in",
      respond: "Check a responses.json, and post its replies",
      status: "Say whether a pull request's review is done",
      ask: "Ask reviewers to look again",
      mcp: "Serve the review tools over stdio",
      triage: "Play a saved webhook",
    },
  },
  {
    title: "The Worker",
    errorStatus: 1,
    commands: {
      start: "Try it out, with no account and no key",
      setup: "Create the GitHub App and store its secrets",
      dev: "Run `wrangler dev` on your own settings",
      deploy: "Deploy the Worker to Cloudflare",
    },
  },
  {
    title: "Development",
    errorStatus: 1,
    needsSource: true,
    commands: {
      build: "Compile the Worker into build/",
      test: "Run every check",
      lint: "Check format, lints and types",
      eval: "Measure the quality of the answers",
      bench: "Measure speed against the baselines",
      soak: "Run under faults, and check that nothing is lost or doubled",
      reference: "Write docs/reference.md from the code",
      bundle: "Make what `npm pack` ships",
    },
  },
];

const available = GROUPS.filter(({ needsSource }) => isCheckout || !needsSource);

/** @param {string} name */
export function findCommand(name) {
  return available.find(({ commands }) => Object.hasOwn(commands, name));
}

export function usage() {
  const groups = available.map(({ title, commands }) => {
    const lines = Object.entries(commands).map(([name, summary]) => `  ${name.padEnd(10)}${summary}`);
    return [`${title}:`, ...lines].join("\n");
  });
  return ["Usage: concierge COMMAND [OPTIONS]", ...groups].join("\n\n");
}
