import type { FieldError } from '#contracts';

/** The exit codes of a command that fails. docs/cli.md explains each. */
export const EXIT = { refused: 1, access: 2, unavailable: 3, interrupted: 130 } as const;

/** An expected failure. The command prints its message, with no stack trace, and exits with its code. */
export class CommandError extends Error {
  /** The HTTP status, if the error stands for a response. */
  status?: number;
  /** The fields of the request that the server rejected. */
  fieldErrors?: FieldError[];

  constructor(
    message: string,
    readonly exitCode: number = EXIT.refused,
  ) {
    super(message);
  }

  format(): string {
    return `hookline: ${this.message}`;
  }
}

/** Rethrows any other error. It does not call `process.exit`, which would cut piped output short. */
export async function reportError(error: unknown): Promise<void> {
  if (!(error instanceof CommandError)) throw error;
  // The message may quote untrusted text. The import is late so that it does not slow down every command's start.
  const { printable } = await import('#contracts');
  process.stderr.write(`${printable(error.format())}\n`);
  process.exitCode = error.exitCode;
}
