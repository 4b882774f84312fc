import { createHmac, randomBytes } from 'node:crypto';

const PREFIX = 'whsec_';
const MIN_KEY_BYTES = 24;
const MAX_KEY_BYTES = 64;

const B64 = '[A-Za-z0-9+/]';
/** What `decodeSecret` takes, for the API's document. The last letter before padding has bits that must be zero. */
export const SECRET_PATTERN = new RegExp(
  `${PREFIX}(?:${B64}{4}){8,20}(?:${B64}{4}|(?:${B64}{4})?${B64}[AQgw]==|${B64}{2}[AEIMQUYcgkosw048]=)?`,
);
/** Also accepts HIDDEN, which keeps the stored secret. */
export const SECRET_OR_HIDDEN_PATTERN = new RegExp(`${SECRET_PATTERN.source}|\\[hidden\\]`);

export type SignatureHeaders = Record<'webhook-id' | 'webhook-timestamp' | 'webhook-signature', string>;

export function newSecret(): string {
  return PREFIX + randomBytes(32).toString('base64');
}

/** The key in a secret, unless the secret is anything but `whsec_` and the base64 of 24 to 64 bytes. */
export function decodeSecret(secret: string): Buffer | undefined {
  const key = Buffer.from(secret.slice(PREFIX.length), 'base64');
  // Node ignores invalid base64 characters, and a receiver's library might decode them to a different key.
  if (PREFIX + key.toString('base64') !== secret) return undefined;
  if (key.length < MIN_KEY_BYTES || key.length > MAX_KEY_BYTES) return undefined;
  // A copy, since a key is kept for long and a slice of Node's pool would keep all 8 KiB of it alive.
  return Buffer.alloc(key.length, key);
}

/** The Standard Webhooks headers of one attempt, with a signature by each key. */
export function signatureHeaders(id: string, body: Buffer, keys: readonly Buffer[], nowMs: number): SignatureHeaders {
  const timestamp = String(Math.floor(nowMs / 1000));
  const head = `${id}.${timestamp}.`;
  const signatures = keys.map((key) => `v1,${createHmac('sha256', key).update(head).update(body).digest('base64')}`);
  return { 'webhook-id': id, 'webhook-timestamp': timestamp, 'webhook-signature': signatures.join(' ') };
}
