const SECRET_PATTERN = /^whsec_((?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?)$/;

export type HeaderSource = { get(name: string): string | null } | Record<string, string | string[] | undefined>;

export interface VerifyOptions {
  /** The hook's `whsec_…`, or several, of which any may have signed. Undefined items in a list are ignored. */
  secret: string | undefined | readonly (string | undefined)[];
  /** How far a request's timestamp may be from this clock, either way. 300 by default. */
  toleranceSeconds?: number;
}

export class SignatureError extends Error {
  override readonly name = 'SignatureError';
}

/** Throws a SignatureError unless the body is signed as Standard Webhooks says. */
export async function verifyWebhook(
  body: Uint8Array | string,
  headers: HeaderSource,
  options: VerifyOptions,
): Promise<void> {
  if (typeof body !== 'string' && !ArrayBuffer.isView(body))
    throw new TypeError('verifyWebhook takes the raw body, as bytes or text, before any JSON parser');
  await createVerifier(options)(headers)(typeof body === 'string' ? new TextEncoder().encode(body) : body);
}

/** Checks the options, then the headers, then the body, so that no body is read for a request with bad headers. */
export function createVerifier({
  secret,
  toleranceSeconds = 300,
}: VerifyOptions): (headers: HeaderSource) => (body: Uint8Array) => Promise<void> {
  const secrets = [secret].flat().flatMap((each) => (each ? [decodeSecret(each)] : []));
  if (secrets.length === 0) throw new TypeError("secret is not set; give the hook's secret, which starts with whsec_");
  if (!(toleranceSeconds >= 0)) throw new TypeError('toleranceSeconds must be a number, 0 or more');
  return (headers) => {
    const [id, timestamp, signatures] = ['id', 'timestamp', 'signature'].map((name) =>
      requireHeader(headers, `webhook-${name}`),
    ) as [string, string, string];
    if (!/^\d{1,15}$/.test(timestamp)) throw new SignatureError('webhook-timestamp must be a number of seconds');
    if (Math.abs(Math.floor(Date.now() / 1000) - Number(timestamp)) > toleranceSeconds)
      throw new SignatureError(`webhook-timestamp is over ${toleranceSeconds} s from now; check both clocks`);
    return async (body) => {
      const prefix = new TextEncoder().encode(`${id}.${timestamp}.`);
      const signed = concatBytes([prefix, body]);
      for (const each of secrets) {
        const expected = await sign(each, signed);
        if (signatures.split(' ').some((given) => timingSafeEqual(given, expected))) return;
      }
      throw new SignatureError("no signature matches; check that the secret is this hook's, and the body unchanged");
    };
  };
}

export function concatBytes(chunks: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const all = new Uint8Array(chunks.reduce((size, { length }) => size + length, 0));
  let at = 0;
  for (const chunk of chunks) {
    all.set(chunk, at);
    at += chunk.length;
  }
  return all;
}

function decodeSecret(secret: string): Uint8Array<ArrayBuffer> {
  const bytes = atob(SECRET_PATTERN.exec(secret.trim())?.[1] ?? '');
  if (bytes.length < 24 || bytes.length > 64)
    throw new TypeError('secret must be whsec_ and the base64 of 24 to 64 bytes, as Hookline gave it');
  return Uint8Array.from(bytes, (character) => character.charCodeAt(0));
}

function requireHeader(headers: HeaderSource, name: string): string {
  const value =
    typeof headers.get === 'function'
      ? headers.get(name)
      : Object.entries(headers as Record<string, string | string[]>).find(([key]) => key.toLowerCase() === name)?.[1];
  if (!value) throw new SignatureError(`the header ${name} is missing`);
  return [value].flat().join(' ');
}

async function sign(secret: Uint8Array<ArrayBuffer>, content: Uint8Array<ArrayBuffer>): Promise<string> {
  const key = await crypto.subtle.importKey('raw', secret, { name: 'HMAC', hash: 'SHA-256' }, false, ['sign']);
  return `v1,${btoa(String.fromCharCode(...new Uint8Array(await crypto.subtle.sign('HMAC', key, content))))}`;
}

/** Takes the same time wherever the two differ. */
function timingSafeEqual(given: string, expected: string): boolean {
  let difference = given.length ^ expected.length;
  for (let at = 0; at < expected.length; at++) difference |= given.charCodeAt(at) ^ expected.charCodeAt(at);
  return difference === 0;
}
