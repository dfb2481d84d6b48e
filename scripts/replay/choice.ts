// Chooses the issues that the bot meets. All others only enter the history.

import { createHash } from "node:crypto";
import { CommandError } from "../system.js";
import type { PastIssue } from "./history.ts";

export interface Stretch {
  /** The numbers of its first and its last issue. */
  from?: number;
  to?: number;
  /** How many of the newest issues in it. */
  last?: number;
  /** How many of those to draw. */
  sample?: number;
  seed: number;
}

export const USUAL_LAST = 500;

/** In the order of their numbers. The history's first issue is never chosen: it has no past. */
export function choose(issues: PastIssue[], { from, to, last, sample, seed }: Stretch): PastIssue[] {
  const within = issues.slice(1).filter(({ number }) => number >= (from ?? 0) && number <= (to ?? Infinity));
  if (within.length === 0) {
    const [second, newest] = [issues[1]?.number, issues.at(-1)?.number];
    throw new CommandError(`No issue is in that stretch. This history can replay #${second} to #${newest}.`);
  }
  const usual = from ? within.length : Math.min(USUAL_LAST, Math.ceil(within.length / 2));
  const stretch = within.slice(-(last ?? Math.max(usual, sample ?? 0)));
  // By lots, so that a larger sample with the same seed holds the smaller one.
  const lot = ({ number }: PastIssue) => createHash("sha256").update(`${seed} ${number}`).digest("hex");
  const drawn = new Set(stretch.map(lot).sort().slice(0, sample));
  return stretch.filter((issue) => drawn.has(lot(issue)));
}
