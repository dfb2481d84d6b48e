// What every eval hands back, and the small tools that they share for input and output.

import { readFileSync } from "node:fs";

export interface Report {
  json: unknown;
  markdown: string;
  /** What went against an expectation. Any makes the run fail. */
  failures?: string[];
}

export type Progress = (done: number, total: number) => void;

/** A mistake in what the user gave us, to be shown without a stack trace. */
export class InputError extends Error {}

export function readText(file: string): string {
  try {
    return readFileSync(file, "utf8").replace(/^\uFEFF/, "");
  } catch (error) {
    throw new InputError(`Cannot read ${file}: ${(error as Error).message}`);
  }
}

/** The objects of a JSON Lines file. */
export function readRows(file: string): Record<string, unknown>[] {
  return readText(file)
    .split("\n")
    .flatMap((line, index) => {
      if (!line.trim()) return [];
      try {
        const row: unknown = JSON.parse(line);
        if (typeof row !== "object" || row === null || Array.isArray(row)) throw new Error("not an object");
        return [row as Record<string, unknown>];
      } catch (error) {
        throw new InputError(`${file}, line ${index + 1}: ${(error as Error).message}`);
      }
    });
}

export function table(head: string[], rows: (string | number)[][]): string {
  const line = (cells: (string | number)[]) =>
    `| ${cells.map((cell) => `${cell}`.replaceAll("|", "\\|").replaceAll("\n", " ")).join(" | ")} |`;
  return [line(head), `|${"---|".repeat(head.length)}`, ...rows.map(line)].join("\n");
}

/** "3 of 12 (25%)" */
export function share(part: number, whole: number): string {
  return whole === 0 ? "none to count" : `${part} of ${whole} (${Math.round((100 * part) / whole)}%)`;
}

export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / (values.length || 1);
}
