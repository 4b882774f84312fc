import { Injectable } from '@nestjs/common';
import { newId, Problem } from '#contracts';
import { Database, type Reader, type Rows, Vault } from '#platform';
import { ADMIN, ConfigChangesStore, type KeyHolder, KeysStore, type Scope } from '../tenancy/index.js';
import type { CreatePairingDto, PairDto, PairedDto, PairingDto } from './devices.dto.js';
import { newPairingCode, normalizePairingCode, PairingRateLimiter } from './pairing-code.js';

const VALID_MS = 600_000;
const MAX_UNUSED = 100;

function unknownCode(): Problem {
  return new Problem(
    'unauthorized',
    'this pairing code is wrong, used or more than ten minutes old; ask for a new one',
  );
}

/** Pairing: a one-time code, typed on a device, is exchanged for that device's own key. */
@Injectable()
export class PairingsService {
  private readonly rateLimiter = new PairingRateLimiter();

  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
    private readonly keys: KeysStore,
    private readonly changes: ConfigChangesStore,
  ) {}

  async create(caller: KeyHolder, { name, scopes: asked = [] }: CreatePairingDto): Promise<PairingDto> {
    const { tenantId, actor } = caller;
    const added = asked.filter((scope) => scope !== 'device');
    const lacking = added.filter((scope) => !caller.scopes.includes(scope));
    if (lacking.length > 0)
      throw new Problem('forbidden', `this key lacks ${lacking.join(' and ')}, so it cannot give that to a device`);
    const [code, expiresAt] = [newPairingCode(), new Date(Date.now() + VALID_MS)];
    const scopes: Scope[] = ['device', ...added];
    const hash = this.hashCode(code);
    await this.changes.change(caller, async (transaction) => {
      const { devicePairing } = transaction.prisma;
      await devicePairing.deleteMany({ where: { tenantId, expiresAt: { lte: new Date() } } });
      if ((await devicePairing.count({ where: { tenantId, keyId: null } })) >= MAX_UNUSED) {
        throw new Problem(
          'limit_reached',
          `a tenant may have ${MAX_UNUSED} unused pairing codes; use one, or let it expire`,
        );
      }
      const offeredBy = actor === ADMIN ? null : (await this.keys.find(tenantId, actor.id, transaction)).id;
      transaction.changed({ resource: 'pairing', action: 'created', id: newId('pair'), name });
      await devicePairing.create({ data: { hash, tenantId, name: name ?? null, scopes, expiresAt, offeredBy } });
    });
    return { id: hash, code, scopes, expiresAt: expiresAt.toISOString() };
  }

  async pair({ code, name: ownName = 'device' }: PairDto, address: string): Promise<PairedDto> {
    const refund = this.rateLimiter.count(address);
    const pairing = await this.findUnused(code);
    if (!pairing) throw unknownCode();
    refund();
    const { tenantId } = pairing;
    const scopes = pairing.scopes as Scope[];
    const name = pairing.name ?? ownName;
    const actor = { type: 'device', id: 'pairing', name };
    return this.changes.change({ tenantId, actor }, async (transaction) => {
      // Changes run one at a time, so only one use of a code gets past this.
      if (!(await this.findUnused(code, transaction))) throw unknownCode();
      const { row, apiKey } = await this.keys.insert(transaction, tenantId, { name, scopes });
      const data = { keyId: row.id, expiresAt: null, offeredBy: null };
      await transaction.prisma.devicePairing.update({ where: { hash: pairing.hash }, data });
      return { apiKey, scopes };
    });
  }

  private findUnused(code: string, { prisma }: Reader = this.database): Promise<Rows.DevicePairing | null> {
    return prisma.devicePairing.findFirst({ where: { hash: this.hashCode(code), expiresAt: { gt: new Date() } } });
  }

  /** A keyed hash, since a code is short enough to be recovered from a plain one. It is also the pairing's id. */
  private hashCode(code: string): string {
    return this.vault.digest(`pairing ${normalizePairingCode(code)}`).toString('base64url');
  }
}
