import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { ToolFailure } from '../tools/tool.js';

/** Text has no NUL, except as half of a UTF-16 character, and UTF-16 is known by its byte-order mark. */
export function isBinary(start: Buffer): boolean {
  return !getBOMEncoding(start) && start.includes(0);
}

/** Decodes, chunk by chunk, the file that begins with `start`. It is UTF-8 unless a byte-order mark says otherwise. */
export function fileDecoder(start: Buffer): (chunk: Buffer, isLast: boolean) => string {
  const decoder = new TextDecoder(getBOMEncoding(start) ?? 'utf-8', { fatal: true });
  return (chunk, isLast) => {
    try {
      return decoder.decode(chunk, { stream: !isLast });
    } catch {
      throw new ToolFailure('invalid_input', `the file is not valid ${decoder.encoding}; save it as UTF-8`);
    }
  };
}

/** Encodes text with the encoding and the byte-order mark of the file that begins with `start`. */
export function encodeLike(start: Buffer, text: string): Buffer {
  const encoding = getBOMEncoding(start);
  if (!encoding) return Buffer.from(text);
  const bytes = Buffer.from(`\uFEFF${text}`, encoding === 'utf-8' ? 'utf8' : 'utf16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}

export function usesCrlf(text: string): boolean {
  return text[text.indexOf('\n') - 1] === '\r';
}
