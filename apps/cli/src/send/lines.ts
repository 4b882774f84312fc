import { encodingOf } from '../manifest/read-text.js';

const [LF, CR] = [0x0a, 0x0d];

export interface Line {
  number: number;
  /** UTF-8, if the input is text. Undefined for a line that is too long to keep. */
  bytes: Buffer | undefined;
}

/** The lines that each chunk completes, so that a slow writer's are not held back. LF, CRLF and CR end a line. */
export async function* lines(chunks: AsyncIterable<Buffer>, maxBytes: number): AsyncGenerator<Line[]> {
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

/** Windows PowerShell writes UTF-16. */
async function* asUtf8(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let head: Buffer | undefined = Buffer.alloc(0);
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (let chunk of chunks) {
    if (head) {
      chunk = head = Buffer.concat([head, chunk]);
      if (chunk.length < 2) continue;
      head = undefined;
      const encoding = encodingOf(chunk);
      if (encoding !== 'utf-8') decoder = new TextDecoder(encoding);
    }
    yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
  }
  yield head ?? Buffer.from(decoder?.decode() ?? '');
}
