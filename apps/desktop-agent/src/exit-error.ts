/** The first three codes mean the same as in the other `hookline` commands. */
export const EXIT = { refused: 1, access: 2, unavailable: 3, replaced: 4, unsupported: 5 } as const;

/** An expected failure. The command prints its message, without a stack trace, and exits with its code. */
export class ExitError extends Error {
  constructor(
    message: string,
    readonly exitCode: number = EXIT.refused,
  ) {
    super(message);
  }
}

export async function handleExitErrors(work: () => Promise<void>): Promise<void> {
  // A terminal or pipe that has closed must not end the agent before it has cleaned up.
  process.stdout.on('error', () => {});
  process.stderr.on('error', () => {});
  try {
    await work();
  } catch (error) {
    if (!(error instanceof ExitError)) throw error;
    const { printable } = await import('#contracts');
    console.error(`hookline: ${printable(error.message)}`);
    process.exitCode = error.exitCode;
  }
}
