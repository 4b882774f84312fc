import { createHmac } from 'node:crypto';

/** Whether a delivery bears its hook's signature. The body has one character for each byte. */
export type Verify = (head: string, body: string) => boolean;

export function headerReader(name: string): (head: string) => string {
  const pattern = new RegExp(`\\r\\n${name}: *([^\\r]*)`, 'i');
  return (head) => pattern.exec(head)?.[1] ?? '';
}

export function hmac(key: Buffer | string, signed: string, encoding: 'base64' | 'hex'): string {
  return createHmac('sha256', key).update(signed, 'latin1').digest(encoding);
}

const idOf = headerReader('webhook-id');
const timestampOf = headerReader('webhook-timestamp');
const signatureOf = headerReader('webhook-signature');

/** The check of Standard Webhooks. Its own library hashes in JavaScript, which would slow every contestant. */
export function standardSignature(secret: string): Verify {
  const key = Buffer.from(secret.replace('whsec_', ''), 'base64');
  return (head, body) =>
    signatureOf(head) === `v1,${hmac(key, `${idOf(head)}.${timestampOf(head)}.${body}`, 'base64')}`;
}
