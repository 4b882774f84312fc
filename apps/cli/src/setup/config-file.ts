export const MAX_FILE_BYTES = 1024 * 1024;

/** The file that `hookline setup` writes to connect one coding agent. */
export interface AgentConfigFile {
  /** Relative to the project's folder. */
  path: string;
  /** Returns the file's new text, given its present text if it exists. */
  merge(text: string | undefined, url: string): { text: string; warnings: string[] };
}

/** A mistake in a coding agent's file that the user has to correct. */
export class ConfigFileError extends Error {
  readonly line?: number;

  constructor(
    readonly reason: string,
    { advice, line }: { advice?: string; line?: number } = {},
  ) {
    super(advice ? `${reason}; ${advice}` : reason);
    this.line = line;
  }
}
