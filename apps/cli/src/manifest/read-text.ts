import { createReadStream } from 'node:fs';
import { getBOMEncoding, legacyHookDecode, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { attempt, errorMessage, readAtMost } from '#contracts';
import { CommandError } from '#contracts/command';
import { FILE_START, FileErrors } from './file-errors.js';

export const MAX_BYTES = 8 * 1024 * 1024;
export const NOT_TEXT = 'this is not UTF-8, or UTF-16 with a byte-order mark; save the file as UTF-8';

const READ_ERRORS: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder; name a file in it',
  EACCES: 'permission is denied',
};

/** `-` is standard input. */
export async function readBytes(path: string): Promise<Buffer> {
  try {
    const bytes = await readAtMost(path === '-' ? process.stdin : createReadStream(path), MAX_BYTES);
    if (!bytes) throw new Error('it is larger than 8 MiB; split it');
    return bytes;
  } catch (error) {
    throw readError(path, error);
  }
}

export function readError(path: string, error: unknown): CommandError {
  const reason = READ_ERRORS[(error as NodeJS.ErrnoException).code ?? ''] ?? errorMessage(error);
  return new CommandError(`cannot read ${path}: ${reason}`);
}

/** The text with no byte-order mark, and `\n` for every line ending. */
export function decodeText(file: string, bytes: Buffer): string {
  const text = legacyHookDecode(bytes)
    .replace(/^\uFEFF+/, '')
    .replaceAll(/\r+\n|\r/g, '\n');
  // Invalid bytes have become U+FFFD, which shows where they are. A valid file may hold that character too.
  const strict = attempt(() => new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes));
  const badAt = text.indexOf(strict === undefined ? '\uFFFD' : '\0');
  // DOS tools end a file with Ctrl-Z.
  if (badAt < 0) return text.endsWith('\u001A') ? text.slice(0, -1) : text;
  const lines = text.slice(0, badAt).split('\n');
  const position = { line: lines.length, column: FILE_START.column + (lines.at(-1)?.length ?? 0) };
  throw new FileErrors(file, [{ ...position, message: NOT_TEXT }]);
}
