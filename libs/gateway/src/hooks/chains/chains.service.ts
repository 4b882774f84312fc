import { Injectable } from '@nestjs/common';
import { type HookMode, invalidField, isNotice, isTypeName, Problem } from '#contracts';
import type { Reader } from '#platform';
import { type Caller, checkVersion, ConfigChangesStore } from '../../tenancy/index.js';
import type { StoredHook } from '../hook-row.js';
import { hookDto } from '../hooks.service.js';
import { HooksStore } from '../hooks.store.js';
import type { ChainDto, ReorderChainDto } from './chains.dto.js';
import { assignPriorities } from './priorities.js';

type Chain = Record<HookMode, StoredHook[]>;

@Injectable()
export class ChainsService {
  constructor(
    private readonly hooks: HooksStore,
    private readonly changes: ConfigChangesStore,
  ) {}

  async find({ tenantId }: Caller, type: string): Promise<ChainDto> {
    const chain = await this.read(tenantId, type);
    const { blocking, sync, async } = chain;
    const updatedAt = lastUpdatedAt(chain)?.toISOString() ?? null;
    return { blocking: blocking.map(hookDto), sync: sync.map(hookDto), async: async.map(hookDto), updatedAt };
  }

  /** Saves all priorities in one change, so that an event sees either the old order or the new. */
  async reorder(caller: Caller, { type, hookIds }: ReorderChainDto): Promise<ChainDto> {
    await this.changes.change(caller, async (transaction) => {
      const chain = await this.read(caller.tenantId, type, transaction);
      checkVersion(caller, 'chain', { updatedAt: lastUpdatedAt(chain) });
      const updates = requestedOrders(chain, hookIds).flatMap((order) =>
        assignPriorities(order.map(({ row }) => row)).map((priority, at) => {
          const stored = order[at] as StoredHook;
          return { stored, wanted: { spec: { ...stored.spec, priority }, warnings: [] } };
        }),
      );
      await this.hooks.updateMany(transaction, updates);
    });
    return this.find(caller, type);
  }

  private async read(tenantId: string, type: string, reader?: Reader): Promise<Chain> {
    if (!isTypeName(type)) throw invalidField('type', 'type must be one event type, such as "message.receive"');
    const hooks = (await this.hooks.subscribedTo(tenantId, type, reader)).toSorted(
      (a, b) => a.spec.priority - b.spec.priority,
    );
    const of = (mode: HookMode): StoredHook[] => hooks.filter(({ spec }) => spec.mode === mode);
    return { blocking: isNotice(type) ? [] : of('blocking'), sync: of('sync'), async: of('async') };
  }
}

function lastUpdatedAt({ blocking, sync }: Chain): Date | null {
  const times = [...blocking, ...sync].map(({ row }) => row.updatedAt.getTime());
  return times.length > 0 ? new Date(Math.max(...times)) : null;
}

/** The hooks of each mode that the ids name, in the order of the ids. */
function requestedOrders({ blocking, sync }: Chain, hookIds: string[]): StoredHook[][] {
  const places = new Map(hookIds.map((id, at) => [id, at]));
  if (places.size < hookIds.length) throw invalidField('hookIds', 'hookIds must name each hook once');
  const named = [blocking, sync].filter((hooks) => hooks.some(({ id }) => places.has(id)));
  const all = named.flat();
  if (all.length !== places.size || all.some(({ id }) => !places.has(id))) {
    throw new Problem(
      'wrong_state',
      'these are not all the blocking or all the sync hooks that this type has now; read the chain again',
    );
  }
  return named.map((hooks) => hooks.toSorted((a, b) => Number(places.get(a.id)) - Number(places.get(b.id))));
}
