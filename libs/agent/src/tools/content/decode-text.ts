import { TextDecoder } from '@exodus/bytes/encoding.js';
import sniffEncoding from 'html-encoding-sniffer';

const SNIFFED_BYTES = 4096;
const BINARY_TYPE = /^(?:image\/(?!svg)|audio\/|video\/|font\/|application\/(?:pdf|zip|gzip|wasm)\b)/i;
// oxlint-disable-next-line no-control-regex -- these are what no text holds
const BINARY_START = /^%PDF-|[\x00-\x06]/;
const LONGEST_BOM = 3;
const CHARSET = /charset\s{0,8}=\s{0,8}["']?([\w:.-]+)/i;

/**
 * The text of a body, in the encoding that its byte-order mark, its Content-Type or a page's `<meta>` declares.
 * Undefined if it is binary, or declares no encoding and is not UTF-8.
 */
export function decodeText(body: Buffer, contentType: string): string | undefined {
  if (BINARY_TYPE.test(contentType)) return undefined;
  // Only a page is searched for `<meta>`, since other text may be quoting one.
  const mayBePage = contentType === '' || /html/i.test(contentType);
  const declared = sniffEncoding(mayBePage ? body : body.subarray(0, LONGEST_BOM), {
    transportLayerEncodingLabel: CHARSET.exec(contentType)?.[1],
    defaultEncoding: '',
  });
  try {
    // Decoding as a stream drops a last character that the size limit cut in two.
    const text = new TextDecoder(declared || 'utf-8', { fatal: !declared }).decode(body, { stream: true });
    return BINARY_START.test(text.slice(0, SNIFFED_BYTES)) ? undefined : text;
  } catch {
    return undefined;
  }
}
