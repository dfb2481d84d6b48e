// What a replay scores, and how a share of it is written.

import type { PastIssue } from "./history.ts";
import type { Reaction } from "./reaction.ts";

export interface Case {
  issue: PastIssue;
  bot: Reaction;
}

export interface Share {
  count: number;
  of: number;
  /** Null if there is nothing to count. */
  share: number | null;
}

/** With fewer cases, chance alone moves a share by twenty points or more. */
export const ENOUGH_CASES = 20;

export function shareOf(count: number, of: number): Share {
  return { count, of, share: of > 0 ? Number((count / of).toFixed(4)) : null };
}

/** Nothing where it would rest on too few cases. */
export function percent({ share, of }: Share): string | undefined {
  if (share === null || of < ENOUGH_CASES) return undefined;
  return `${(share * 100).toFixed(share > 0 && share < 0.1 ? 1 : 0)}%`;
}

export function inWords(share: Share): string {
  if (share.of === 0) return "no cases";
  return `${share.count} of ${share.of} (${percent(share) ?? "too few to judge"})`;
}
