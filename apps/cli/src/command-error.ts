/** The exit codes of a command that fails. docs/cli.md explains each. */
export const EXIT = { refused: 1, access: 2, unavailable: 3, interrupted: 130 } as const;

/** An expected failure. The command prints its message, with no stack trace, and exits with its code. */
export class CommandError extends Error {
  /** The HTTP status, if the error stands for a response. */
  status?: number;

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

/** Runs a command, and prints any CommandError. It does not call `process.exit`, which would cut piped output short. */
export async function reportErrors(work: () => Promise<void>): Promise<void> {
  // A reader such as `head` may close the pipe early.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'EPIPE') throw error;
    });
  }
  try {
    await work();
  } catch (error) {
    if (!(error instanceof CommandError)) throw error;
    // The message may quote untrusted text. The import is late so that it does not slow down every command's start.
    const { printable } = await import('#contracts');
    process.stderr.write(`${printable(error.format())}\n`);
    process.exitCode = error.exitCode;
  }
}
