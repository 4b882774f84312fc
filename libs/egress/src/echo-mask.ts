import { HIDDEN } from '#contracts';

/** A longer secret is searched for by this many leading characters, which keeps the search linear. */
const PROBE_LENGTH = 32;
/** A shorter secret, such as "1", is masked only as a whole word. Otherwise little of a response would stay legible. */
const SHORT_LENGTH = 8;
const MIN_CUT_LENGTH = 4;

/**
 * Masks the secrets that a receiver echoes in its response. It works on bytes, as Latin-1, since a body may be binary.
 */
export class EchoMask {
  readonly #encodedSecrets: string[];

  constructor(secrets: readonly string[]) {
    this.#encodedSecrets = [...new Set(secrets.filter(Boolean).flatMap(encodedForms))];
  }

  /** `truncated` says that the bytes were cut, perhaps in the middle of a secret. */
  apply(bytes: Buffer, truncated: boolean): Buffer {
    if (this.#encodedSecrets.length === 0 || bytes.length === 0) return bytes;
    const text = bytes.toString('latin1');
    const spans = this.#encodedSecrets.flatMap((secret) => findSpans(secret, text, truncated));
    if (spans.length === 0) return bytes;
    let masked = '';
    let position = 0;
    for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
      if (start >= position) masked += text.slice(position, start) + HIDDEN;
      position = Math.max(position, end);
    }
    return Buffer.from(masked + text.slice(position), 'latin1');
  }
}

/** The secret as it was sent, and as common JSON, URL and HTML encoders write it. */
function encodedForms(secret: string): string[] {
  const json = JSON.stringify(secret).slice(1, -1);
  const escaped = (pattern: RegExp): string =>
    json.replace(pattern, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const html = secret.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  const texts = [
    secret,
    json,
    json.replaceAll('/', '\\/'),
    escaped(/[^ -~]/g),
    escaped(/[<>&]/g),
    html.replaceAll('"', '&quot;'),
    encodeURIComponent(secret),
  ];
  return [secret, ...texts.map((text) => Buffer.from(text).toString('latin1'))];
}

function findSpans(secret: string, text: string, truncated: boolean): [start: number, end: number][] {
  const spans: [number, number][] = [];
  const probe = secret.slice(0, PROBE_LENGTH);
  for (let start = text.indexOf(probe); start !== -1;) {
    let end = start + probe.length;
    while (end < text.length && text[end] === secret[end - start]) end++;
    const insideWord = /[a-z\d]/i.test(text.charAt(start - 1) + text.charAt(end));
    if (secret.length >= SHORT_LENGTH || !insideWord) spans.push([start, end]);
    start = text.indexOf(probe, end);
  }
  for (let length = probe.length - 1; truncated && length >= MIN_CUT_LENGTH; length--) {
    if (text.endsWith(probe.slice(0, length))) spans.push([text.length - length, text.length]);
  }
  return spans;
}
