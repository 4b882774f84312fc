/** A text that is redacted as it arrives. All that `push` and `end` return, joined, is the whole text redacted. */
export interface TextStream {
  /** False if the text passes as it is, so that `push` returns its chunk. */
  readonly changes: boolean;
  /** Returns what can be released now, which may be nothing. */
  push(chunk: string): string;
  /** Returns the rest. */
  end(): string | Promise<string>;
}

export const UNCHANGED_STREAM: TextStream = { changes: false, push: (chunk) => chunk, end: () => '' };
