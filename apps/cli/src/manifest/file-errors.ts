import { CommandError } from '#contracts/command';

export interface FilePosition {
  line: number;
  column: number;
}

export interface FileError extends FilePosition {
  message: string;
  /** Where in the manifest, if the server reported it. */
  path?: string;
}

export const FILE_START: FilePosition = { line: 1, column: 1 };

export function formatFileError(file: string, { line, column, message }: FileError): string {
  return `${file}:${line}:${column}: ${message}`;
}

/** Every error in a file, in the order of their positions. */
export class FileErrors extends CommandError {
  readonly errors: FileError[];

  constructor(
    readonly file: string,
    errors: FileError[],
  ) {
    // A mistake under a YAML anchor is found again for each alias of it.
    const distinct = [...new Map(errors.map((error) => [formatFileError(file, error), error])).values()];
    distinct.sort((a, b) => a.line - b.line || a.column - b.column);
    super(distinct.map((error) => formatFileError(file, error)).join('\n'));
    this.errors = distinct;
  }

  override format(): string {
    return this.message;
  }
}
