import { createHmac, hkdfSync, randomBytes } from 'node:crypto';
import type { Database } from '../database/database.js';
import { StartupError } from '../settings/startup-error.js';
import { seal, unseal } from './cipher.js';

const OWNER = 'installation';

function deriveKey(secret: string | Buffer, purpose: string): Buffer {
  return Buffer.from(hkdfSync('sha256', secret, 'hookline', purpose, 32));
}

/** Encrypts what is stored. Its key lies in the database, wrapped by the secret key, so that one can be changed. */
export class Vault {
  private readonly encryptionKey: Buffer;
  private readonly digestKey: Buffer;

  constructor(dataKey: Buffer) {
    this.encryptionKey = deriveKey(dataKey, 'encryption');
    this.digestKey = deriveKey(dataKey, 'digest');
  }

  static async open(database: Database, secretKey: string): Promise<Vault> {
    const { installation } = database.prisma;
    const wrappingKey = deriveKey(secretKey, 'wrapping');
    const data = { id: 1, wrappedKey: seal(wrappingKey, randomBytes(32), OWNER) };
    await installation.createMany({ data, skipDuplicates: true });
    const { wrappedKey } = await installation.findUniqueOrThrow({ where: { id: 1 } });
    try {
      return new Vault(unseal(wrappingKey, wrappedKey, OWNER));
    } catch {
      throw new StartupError(
        'HOOKLINE_SECRET_KEY does not fit this database: set it to the key that the database was first started with',
      );
    }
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
