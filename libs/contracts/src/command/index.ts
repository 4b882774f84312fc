// What the `hookline` command and the desktop agent's command share. Every start loads this, even for `--help`, so it
// must import little.
import { accessSync, constants, existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { escapeControls } from '../printable.js';
import { type FieldError, errorMessage } from '../problem.js';

export const DEFAULT_URL = 'http://127.0.0.1:4665';

/** The exit codes of a command that fails. `replaced` and `unsupported` are only the desktop agent's. */
export const EXIT = { refused: 1, access: 2, unavailable: 3, replaced: 4, unsupported: 5, interrupted: 130 } as const;

/** An expected failure. The command prints its message, with no stack trace, and exits with its code. */
export class CommandError extends Error {
  /** The HTTP status, if the error stands for a response. */
  status?: number;
  /** The fields of the request that the server rejected. */
  fieldErrors?: FieldError[];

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

/** Rethrows any other error. It does not call `process.exit`, which would cut piped output short. */
export function reportError(error: unknown): void {
  if (!(error instanceof CommandError)) throw error;
  // The message may quote untrusted text.
  process.stderr.write(`${escapeControls(error.format())}\n`);
  process.exitCode = error.exitCode;
}

/** Why a request failed, such as `ECONNREFUSED`. */
export function networkErrorReason(error: unknown): string {
  const cause = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
  return typeof cause.code === 'string' ? cause.code : errorMessage(cause);
}

/** The version of the package that is running: either Hookline or the desktop agent's own. */
export function version(): string {
  for (let folder = dirname(fileURLToPath(import.meta.url)); folder !== dirname(folder); folder = dirname(folder)) {
    const file = join(folder, 'package.json');
    const manifest = existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as { version?: string }) : {};
    if (manifest.version) return manifest.version;
  }
  return 'unknown';
}

export function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
