import { Injectable } from '@nestjs/common';
import { Database, type Reader, type Rows, type Transaction, Vault } from '#platform';
import { plainCode } from './pairing-code.js';

type Offer = Pick<Rows.DevicePairing, 'tenantId' | 'name' | 'scopes' | 'expiresAt' | 'offeredBy'>;

@Injectable()
export class PairingsStore {
  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
  ) {}

  /** Removes the codes that have expired, and counts the rest. */
  async countOpen({ prisma }: Transaction, tenantId: string): Promise<number> {
    await prisma.devicePairing.deleteMany({ where: { tenantId, expiresAt: { lte: new Date() } } });
    return prisma.devicePairing.count({ where: { tenantId, keyId: null } });
  }

  /** Gives its id, which is the code's digest. */
  async create({ prisma }: Transaction, code: string, offer: Offer): Promise<string> {
    return (await prisma.devicePairing.create({ data: { ...offer, hash: this.hashOf(code) } })).hash;
  }

  findOpen(code: string, { prisma }: Reader = this.database): Promise<Rows.DevicePairing | null> {
    return prisma.devicePairing.findFirst({ where: { hash: this.hashOf(code), expiresAt: { gt: new Date() } } });
  }

  async use({ prisma }: Transaction, { hash }: Rows.DevicePairing, keyId: string): Promise<void> {
    await prisma.devicePairing.update({ where: { hash }, data: { keyId, expiresAt: null, offeredBy: null } });
  }

  /** Keyed, since a code is short enough to be found from a plain hash. */
  private hashOf(code: string): string {
    return this.vault.digest(`pairing ${plainCode(code)}`).toString('base64url');
  }
}
