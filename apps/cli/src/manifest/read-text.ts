import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { messageOf } from '#contracts';
import { Failure } from '../api/failure.js';
import { FileErrors, START } from './file-errors.js';

export const MAX_BYTES = 8 * 1024 * 1024;

const UNREADABLE: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder; name a file in it',
  EACCES: 'permission is denied',
};

/** `-` is standard input. */
export async function readBytes(path: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of (path === '-' ? process.stdin : createReadStream(path)) as AsyncIterable<Buffer>) {
      if ((size += chunk.length) > MAX_BYTES) throw new Error('it is larger than 8 MiB; split it');
      chunks.push(chunk);
    }
  } catch (error) {
    throw unreadable(path, error);
  }
  return Buffer.concat(chunks);
}

export function unreadable(path: string, error: unknown): Failure {
  const reason = UNREADABLE[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
  return new Failure(`cannot read ${path}: ${reason}`);
}

/** The text with no byte-order mark, and `\n` for every line ending. */
export function decodeText(file: string, bytes: Buffer): string {
  const encoding = encodingOf(bytes);
  const text = new TextDecoder(encoding)
    .decode(bytes)
    .replace(/^\uFEFF+/, '')
    .replaceAll(/\r+\n|\r/g, '\n');
  const undecoded = encoding === 'utf-8' ? !isUtf8(bytes) : bytes.length % 2 === 1;
  const fault = undecoded ? text.indexOf('\uFFFD') : text.indexOf('\0');
  // DOS tools end a file with Ctrl-Z.
  if (fault < 0) return text.endsWith('\u001A') ? text.slice(0, -1) : text;
  const lines = text.slice(0, fault).split('\n');
  const place = { line: lines.length, column: START.column + (lines.at(-1)?.length ?? 0) };
  throw new FileErrors(file, [{ ...place, message: 'this is not UTF-8 or UTF-16 text; save the file as UTF-8' }]);
}

/** Without a mark, UTF-16 still shows in the zero byte of the first character, which is ASCII. */
export function encodingOf([first, second]: Buffer): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  return (first === 0xfe && second === 0xff) || (first === 0 && second !== 0) ? 'utf-16be' : 'utf-8';
}
