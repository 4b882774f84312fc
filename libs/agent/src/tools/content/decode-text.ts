import { isUtf8 } from 'node:buffer';
import { TextDecoder } from 'node:util';

const SNIFFED_BYTES = 4096;
const BINARY_TYPE = /^(?:image\/(?!svg)|audio\/|video\/|font\/|application\/(?:pdf|zip|gzip|wasm)\b)/i;
// oxlint-disable-next-line no-control-regex -- these are what no text holds
const BINARY_START = /^%PDF-|[\x00-\x06]/;
const MARKS = { '\xef\xbb\xbf': 'utf-8', '\xff\xfe': 'utf-16le', '\xfe\xff': 'utf-16be' };
const IN_HEADER = /charset\s{0,8}=\s{0,8}["']?([\w:.-]+)/i;
const IN_MARKUP = /<(?:meta|\?xml)\s[^<>]{0,200}?(?:charset|encoding)\s{0,8}=\s{0,8}["']?(?!utf-16)([\w:.-]+)/i;

/** The text of a body, in the encoding that its mark, its Content-Type or its markup gives. Undefined if it is binary. */
export function decodeText(body: Buffer, contentType: string): string | undefined {
  if (BINARY_TYPE.test(contentType)) return undefined;
  const start = body.toString('latin1', 0, SNIFFED_BYTES);
  const decoder =
    decoderFor(Object.entries(MARKS).find(([mark]) => start.startsWith(mark))?.[1]) ??
    decoderFor(IN_HEADER.exec(contentType)?.[1]) ??
    decoderFor(/^\s*</.test(start) ? IN_MARKUP.exec(start)?.[1] : undefined) ??
    new TextDecoder(looksLikeUtf8(body) ? 'utf-8' : 'windows-1252');
  // As a stream, a character that the size limit cut in two is dropped, and Node does not read windows-1252 as Latin-1.
  const text = decoder.decode(body, { stream: true });
  return BINARY_START.test(text.slice(0, SNIFFED_BYTES)) ? undefined : text;
}

function looksLikeUtf8(body: Buffer): boolean {
  if (isUtf8(body)) return true;
  // A cut or a stray byte spoils a few characters; another encoding spoils nearly all that are not ASCII.
  const others = body.toString().replaceAll(/[\t-~]+/g, '');
  return others.replaceAll('\ufffd', '').length > others.length / 2;
}

function decoderFor(label: string | undefined): TextDecoder | undefined {
  if (label === undefined) return undefined;
  try {
    const decoder = new TextDecoder(label);
    // Browsers read GBK as its superset, and pages rely on that.
    return decoder.encoding === 'gbk' ? new TextDecoder('gb18030') : decoder;
  } catch {
    return undefined;
  }
}
