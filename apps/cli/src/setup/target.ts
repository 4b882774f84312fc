export const MAX_FILE_BYTES = 1024 * 1024;

/** The file that connects one coding agent. */
export interface Target {
  title: string;
  /** Within the project. */
  path: string;
  /** The file as it should be, from what it holds now. */
  merge(text: string | undefined, url: string): { text: string; warnings: string[] };
}

/** Something in the file that its owner has to put right. */
export class FileFault extends Error {
  constructor(
    message: string,
    readonly line?: number,
  ) {
    super(message);
  }
}
