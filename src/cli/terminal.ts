import { printable } from '../internal.js';

/** The command did what was asked. */
export const OK = 0;
/** A file has errors, or its tree reported one. */
export const FAULTY = 1;
/** The command line is wrong, or a file cannot be read. */
export const UNUSABLE = 2;

/** Ends a command with a message and the exit code `UNUSABLE`. */
export class UsageError extends Error {}

/** Where the program's text goes. */
export interface Streams {
  readonly stdout: { write(text: string): unknown };
  readonly stderr: { write(text: string): unknown };
}

/** What a command says, and its exit code. Every line is made safe for a terminal. */
export class Terminal {
  exitCode = OK;

  constructor(readonly streams: Streams) {}

  print(line: string): void {
    this.streams.stdout.write(`${printable(line)}\n`);
  }

  warn(line: string): void {
    this.streams.stderr.write(`${printable(line)}\n`);
  }

  /** The worst exit code so far stands. */
  fail(exitCode: number, line: string): void {
    this.exitCode = Math.max(this.exitCode, exitCode);
    this.warn(line);
  }

  /** Reports a `UsageError`. Anything else is a fault of this program, and is thrown on. */
  report(error: unknown): void {
    if (!(error instanceof UsageError)) throw error;
    this.fail(UNUSABLE, `error: ${error.message}`);
  }
}

/** "1 node", "2 nodes". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
