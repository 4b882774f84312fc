import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { CommandError } from '#contracts/command';

const [LF, CR] = [0x0a, 0x0d];

export interface Line {
  number: number;
  /** UTF-8, if the input is text. Undefined for a line that is too long to keep. */
  bytes: Buffer | undefined;
}

/** Yields the lines that each chunk completes, so that a slow pipe is not held back. LF, CRLF or CR ends a line. */
export async function* splitLines(chunks: AsyncIterable<Buffer>, maxBytes: number): AsyncGenerator<Line[]> {
  let parts: Buffer[] = [];
  let size = 0;
  let number = 0;
  let afterCr = false;
  const keep = (part: Buffer): void => {
    size += part.length;
    if (size <= maxBytes) parts.push(part);
  };
  const end = (): Line => {
    const bytes = size > maxBytes ? undefined : Buffer.concat(parts);
    [parts, size] = [[], 0];
    return { number: ++number, bytes };
  };
  for await (const chunk of asUtf8(chunks)) {
    const found: Line[] = [];
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at];
      if (byte === CR || byte === LF) {
        keep(chunk.subarray(start, at));
        if (byte === CR || !afterCr) found.push(end());
        start = at + 1;
      }
      afterCr = byte === CR;
    }
    keep(chunk.subarray(start));
    yield found;
  }
  if (size > 0) yield [end()];
}

/** Converts UTF-16 with a byte-order mark, which Windows PowerShell writes. */
async function* asUtf8(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let head: Buffer | undefined = Buffer.alloc(0);
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  const decode = (chunk?: Buffer): Buffer => {
    try {
      return Buffer.from(decoder?.decode(chunk, { stream: chunk !== undefined }) ?? '');
    } catch {
      throw new CommandError('the input is not valid UTF-16; save it as UTF-8');
    }
  };
  for await (let chunk of chunks) {
    if (head) {
      chunk = head = Buffer.concat([head, chunk]);
      if (chunk.length < 2) continue;
      head = undefined;
      const encoding = getBOMEncoding(chunk);
      if (encoding?.startsWith('utf-16')) decoder = new TextDecoder(encoding, { fatal: true });
    }
    yield decoder ? decode(chunk) : chunk;
  }
  yield head ?? decode();
}
