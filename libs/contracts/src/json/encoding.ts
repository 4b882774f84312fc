import { Problem } from '../problem.js';
import { isSpace, skipSpace } from './scan.js';

const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
const LONE_SURROGATE = /\p{Surrogate}/gu;

/** The input as text, without any byte-order mark. */
export function decodeInput(input: string | Uint8Array): string {
  const text = typeof input === 'string' ? input : decodeBytes(input);
  return text.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
}

function decodeBytes(bytes: Uint8Array): string {
  const [first, second] = bytes;
  const marked = (first === 0xff && second === 0xfe) || (first === 0xfe && second === 0xff);
  if (marked || (bytes.length >= 2 && (first === 0) !== (second === 0))) {
    throw new Problem('invalid_json', 'the JSON is encoded as UTF-16; send it as UTF-8');
  }
  try {
    return utf8.decode(bytes);
  } catch {
    throw new Problem('invalid_json', 'the JSON is not valid UTF-8; send it as UTF-8');
  }
}

export function trimSpace(text: string): string {
  const start = skipSpace(text, 0);
  let end = text.length;
  while (end > start && isSpace(text.charCodeAt(end - 1))) end--;
  return text.slice(start, end);
}

/** UTF-8 cannot carry half a surrogate pair, but a JSON escape can. */
export function escapeLoneSurrogates(text: string): string {
  return text.isWellFormed() ? text : text.replace(LONE_SURROGATE, (half) => `\\u${half.charCodeAt(0).toString(16)}`);
}
