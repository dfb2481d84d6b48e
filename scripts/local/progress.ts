// Progress on stderr: one line that changes on a terminal, and a line now and then in a log.

const TERMINAL_GAP_MS = 100;
const LOG_GAP_MS = 5000;

export class Progress {
  #shown = "";
  #shownAt = Number.NEGATIVE_INFINITY;

  update(line: string): void {
    const { isTTY, columns } = process.stderr;
    const isTooSoon = performance.now() - this.#shownAt < (isTTY ? TERMINAL_GAP_MS : LOG_GAP_MS);
    if (line === this.#shown || isTooSoon) return;
    [this.#shown, this.#shownAt] = [line, performance.now()];
    process.stderr.write(isTTY ? `\r\x1b[K${line.slice(0, (columns || 80) - 1)}` : `${line}\n`);
  }

  /** Ends the changing line, with one that stays if it is given. */
  finish(line?: string): void {
    if (process.stderr.isTTY && this.#shown) process.stderr.write("\r\x1b[K");
    [this.#shown, this.#shownAt] = ["", Number.NEGATIVE_INFINITY];
    if (line) console.error(line);
  }
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
