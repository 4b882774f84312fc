import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import { attempt } from '#contracts';

const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** AES-256-GCM. `owner` is authenticated, so a value copied to another row does not open. */
export function seal(key: Buffer, plain: string | Buffer, owner: string): Buffer<ArrayBuffer> {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv('aes-256-gcm', key, nonce).setAAD(Buffer.from(owner));
  return Buffer.concat([nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
}

/** Throws when the key or the owner is not the one that sealed it. */
export function unseal(key: Buffer, sealed: Uint8Array, owner: string): Buffer {
  const decipher = createDecipheriv('aes-256-gcm', key, sealed.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
  decipher.setAAD(Buffer.from(owner)).setAuthTag(sealed.subarray(-TAG_BYTES));
  return Buffer.concat([decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
}

const OWNER = 'installation';

export function deriveKey(secret: string | Buffer, purpose: string): Buffer {
  return Buffer.from(hkdfSync('sha256', secret, 'hookline', purpose, 32));
}

export function wrapDataKey(secretKey: string, dataKey: Buffer): Buffer<ArrayBuffer> {
  return seal(deriveKey(secretKey, 'wrapping'), dataKey, OWNER);
}

/** Undefined if the secret key opens none of them. */
export function unwrapDataKey(secretKey: string, wrapped: (Uint8Array | null | undefined)[]): Buffer | undefined {
  for (const each of wrapped) {
    const dataKey = each && attempt(() => unseal(deriveKey(secretKey, 'wrapping'), each, OWNER));
    if (dataKey) return dataKey;
  }
  return undefined;
}
