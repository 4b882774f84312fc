import { hkdfSync } from 'node:crypto';
import { seal, unseal } from './cipher.js';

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
    try {
      if (each) return unseal(deriveKey(secretKey, 'wrapping'), each, OWNER);
    } catch {
      // It is wrapped by another key.
    }
  }
  return undefined;
}
