/** A reason not to start that the operator can fix. Its message is the one line that they see. */
export class StartupError extends Error {
  override readonly name = 'StartupError';

  constructor(message: string, options?: ErrorOptions) {
    super(message.replace(/\s+/g, (gap) => (/[\r\n]/.test(gap) ? ' ' : gap)).trim(), options);
  }
}

/** Turns the error of a parser, which is the rest of a sentence, into one that names the variable. */
export function namingVariable<Result>(variable: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw new StartupError(`${variable} ${(error as Error).message}`);
  }
}
