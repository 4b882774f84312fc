import { createHmac, randomBytes } from 'node:crypto';
import type { Database } from '../database/database.js';
import { StartupError } from '../settings/startup-error.js';
import { deriveKey, seal, unseal, unwrapDataKey, wrapDataKey } from './cipher.js';

/** Encrypts what is stored. Its data key is in the database, wrapped by the secret key, which can thus be rotated. */
export class Vault {
  private readonly encryptionKey: Buffer;
  private readonly digestKey: Buffer;

  constructor(dataKey: Buffer) {
    this.encryptionKey = deriveKey(dataKey, 'encryption');
    this.digestKey = deriveKey(dataKey, 'digest');
  }

  static async open(database: Database, secretKey: string): Promise<Vault> {
    const { installation } = database.prisma;
    const data = { id: 1, wrappedKey: wrapDataKey(secretKey, randomBytes(32)) };
    await installation.createMany({ data, skipDuplicates: true });
    const { wrappedKey, nextWrappedKey } = await installation.findUniqueOrThrow({ where: { id: 1 } });
    const dataKey = unwrapDataKey(secretKey, [wrappedKey, nextWrappedKey]);
    if (dataKey) return new Vault(dataKey);
    throw new StartupError(
      'HOOKLINE_SECRET_KEY does not fit this database: set it to the key that the database was first started with, ' +
        'or last rotated to',
    );
  }

  encrypt(value: unknown, owner: string): Buffer<ArrayBuffer> {
    return this.encryptText(JSON.stringify(value), owner);
  }

  encryptText(text: string, owner: string): Buffer<ArrayBuffer> {
    return seal(this.encryptionKey, text, owner);
  }

  decryptText(sealed: Uint8Array, owner: string): string {
    return unseal(this.encryptionKey, sealed, owner).toString();
  }

  decrypt<Value>(sealed: Uint8Array, owner: string): Value {
    return JSON.parse(this.decryptText(sealed, owner)) as Value;
  }

  /** 64 bytes that depend on the text and cannot be used to guess it. */
  digest(text: string): Buffer {
    return createHmac('sha512', this.digestKey).update(text).digest();
  }
}
