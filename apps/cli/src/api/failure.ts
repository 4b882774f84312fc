/** What a command that calls the API exits with. */
export const EXIT = { refused: 1, access: 2, unavailable: 3, interrupted: 130 } as const;

/** Ends a command with this message and no stack. */
export class Failure extends Error {
  /** Of the server's answer, if that is what this is. */
  status?: number;

  constructor(
    message: string,
    readonly exitCode: number = EXIT.refused,
  ) {
    super(message);
  }

  /** What is printed. */
  report(): string {
    return `hookline: ${this.message}`;
  }
}

/** Runs a command's work. The process is left to end by itself, so that piped output is not cut short. */
export async function reportingFailure(work: () => Promise<void>): Promise<void> {
  // A reader such as `head` may leave early.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'EPIPE') throw error;
    });
  }
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    // It may quote a user's text. Imported late, so that no command's start waits for it.
    const { printable } = await import('#contracts');
    process.stderr.write(`${printable(error.report())}\n`);
    process.exitCode = error.exitCode;
  }
}
