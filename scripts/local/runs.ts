// What the Worker says of its work: an issue's records of triage, and the jobs that failed.

import type { LocalWorker } from "./worker.ts";

export interface Run {
  mode: string;
  outcome: string;
  reason: string;
  asked: string[];
  comment?: string | null;
  labels_added?: string[];
  labels_removed?: string[];
  type_set?: string | null;
  suggestions?: Suggestion[];
  notes: string[];
  agents: {
    problem?: string | null;
    usage: { input_tokens: number; output_tokens: number; cost: number | null };
  }[];
}

/** A label that was learned, with the older issues that speak for it. */
export interface Suggestion {
  name: string;
  confidence: number;
  because: number[];
}

const DRY_NOTE = "DRY_RUN";
/** How the notes start that tell of no problem. */
const ROUTINE_NOTES = [DRY_NOTE, "The kind is learned"];

export async function runsOf(worker: LocalWorker, issuePath: string): Promise<Run[]> {
  return (await worker.json<{ runs: Run[] }>(`${issuePath}/runs`)).runs;
}

/** Why the unfinished jobs of an issue or a repository have failed. */
export async function failuresOf(worker: LocalWorker, path: string): Promise<string[]> {
  const { events } = await worker.json<{ events: { cause: string | null }[] }>(`${path}/events`);
  return events.flatMap(({ cause }) => cause ?? []);
}

/** What the turn says on the issue. In `labels-only` mode, its record holds a draft that is never posted. */
export function commentOf({ mode, comment }: Run): string | null {
  return comment && mode !== "labels-only" ? visible(comment) : null;
}

/** What went wrong, or why a model went unused. */
export function notesOf({ notes, agents }: Run): string[] {
  const all = [...notes, ...agents.flatMap(({ problem }) => problem ?? [])];
  return [...new Set(all)].filter((note) => !ROUTINE_NOTES.some((start) => note.startsWith(start)));
}

export function isDry({ notes }: Run): boolean {
  return notes.some((note) => note.startsWith(DRY_NOTE));
}

/** A comment as people see it, without its hidden markers. */
export function visible(comment: string): string {
  return comment.replace(/^<!--.*?-->/gms, "").trim();
}
