import { Failure } from '../api/failure.js';

export interface Place {
  line: number;
  column: number;
}

export interface FileError extends Place {
  message: string;
  /** Where in the manifest, if the server reported it. */
  path?: string;
}

export const START: Place = { line: 1, column: 1 };

export function placed(file: string, { line, column, message }: FileError): string {
  return `${file}:${line}:${column}: ${message}`;
}

/** All that is wrong with a file, from top to bottom. */
export class FileErrors extends Failure {
  readonly errors: FileError[];

  constructor(
    readonly file: string,
    errors: FileError[],
  ) {
    // A mistake under an anchor is met once for each alias.
    const distinct = [...new Map(errors.map((error) => [placed(file, error), error])).values()];
    distinct.sort((a, b) => a.line - b.line || a.column - b.column);
    super(distinct.map((error) => placed(file, error)).join('\n'));
    this.errors = distinct;
  }

  override report(): string {
    return this.message;
  }
}
