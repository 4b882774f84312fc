import type { Transform } from 'node:stream';
import { constants, createBrotliDecompress, createInflateRaw, createUnzip } from 'node:zlib';

export interface Content {
  body: Buffer;
  /** `body` is only the start of the content. */
  truncated: boolean;
}

/** Decodes up to `maxBytes` of a body. One that cannot be decoded is returned as it came. */
export async function decompress(content: Content, encoding: string, maxBytes: number): Promise<Content> {
  const decoder = decoderFor(encoding.trim().toLowerCase(), content);
  if (!decoder) return content;
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of decoder.end(content.body) as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > maxBytes) return { body: Buffer.concat(chunks, maxBytes), truncated: true };
    }
  } catch {
    return content;
  }
  return { body: Buffer.concat(chunks, size), truncated: content.truncated };
}

// An incomplete stream is accepted only if we truncated it. Otherwise half a response would pass for a whole one.
function decoderFor(encoding: string, { body, truncated }: Content): Transform | undefined {
  if (encoding === 'br') {
    return createBrotliDecompress(truncated ? { finishFlush: constants.BROTLI_OPERATION_FLUSH } : {});
  }
  const options = truncated ? { finishFlush: constants.Z_SYNC_FLUSH } : {};
  if (encoding === 'gzip' || encoding === 'x-gzip') return createUnzip(options);
  if (encoding !== 'deflate') return undefined;
  // Some servers leave out the zlib wrapper that "deflate" calls for.
  const wrapped = ((body[0] ?? 0) & 0x0f) === 8;
  return wrapped ? createUnzip(options) : createInflateRaw(options);
}
