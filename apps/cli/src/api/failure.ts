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
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    process.stderr.write(`${error.report()}\n`);
    process.exitCode = error.exitCode;
  }
}
