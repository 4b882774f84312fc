import { Injectable } from '@nestjs/common';
import { newId, Problem } from '#contracts';
import { ADMIN, ConfigChangesStore, type KeyHolder, KeysStore, type Scope } from '../tenancy/index.js';
import { Guesses } from './guesses.js';
import { newPairingCode } from './pairing-code.js';
import type { CreatePairingDto, PairDto, PairedDto, PairingDto } from './pairings.dto.js';
import { PairingsStore } from './pairings.store.js';

const VALID_MS = 600_000;
const MAX_OPEN = 100;

function unknownCode(): Problem {
  return new Problem(
    'unauthorized',
    'this pairing code is wrong, used or more than ten minutes old; ask for a new one',
  );
}

@Injectable()
export class PairingsService {
  private readonly guesses = new Guesses();

  constructor(
    private readonly pairings: PairingsStore,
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
    const id = await this.changes.change(caller, async (transaction) => {
      if ((await this.pairings.countOpen(transaction, tenantId)) >= MAX_OPEN) {
        throw new Problem(
          'limit_reached',
          `a tenant may have ${MAX_OPEN} unused pairing codes; use one, or let it expire`,
        );
      }
      const offeredBy = actor === ADMIN ? null : (await this.keys.find(tenantId, actor.id, transaction)).id;
      transaction.changed({ resource: 'pairing', action: 'created', id: newId('pair'), name });
      return this.pairings.create(transaction, code, { tenantId, name: name ?? null, scopes, expiresAt, offeredBy });
    });
    return { id, code, scopes, expiresAt: expiresAt.toISOString() };
  }

  async pair({ code, name: ownName = 'device' }: PairDto, address: string): Promise<PairedDto> {
    const forgive = this.guesses.count(address);
    const pairing = await this.pairings.findOpen(code);
    if (!pairing) throw unknownCode();
    forgive();
    const { tenantId } = pairing;
    const scopes = pairing.scopes as Scope[];
    const name = pairing.name ?? ownName;
    const actor = { type: 'device', id: 'pairing', name };
    return this.changes.change({ tenantId, actor }, async (transaction) => {
      // Changes run one at a time, so only one use of a code gets past this.
      if (!(await this.pairings.findOpen(code, transaction))) throw unknownCode();
      const { row, apiKey } = await this.keys.insert(transaction, tenantId, { name, scopes });
      await this.pairings.use(transaction, pairing, row.id);
      return { apiKey, scopes };
    });
  }
}
