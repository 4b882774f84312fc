import { Injectable } from '@nestjs/common';
import type { BotIdentity } from '#chat';
import { isId, Json, newId, notFound, parseShape, stringify } from '#contracts';
import { Database, type Reader, type Rows, Vault } from '#platform';
import { DeliveryAnnouncer, DeliveriesStore } from '../../delivery/index.js';
import { newestFirst, type PageQuery, SocketRelay } from '../../infra/index.js';
import {
  changedFields,
  checkCanAdd,
  checkNameIsFree,
  checkUnused,
  type ConfigTransaction,
} from '../../tenancy/index.js';
import { socketName } from './channel-paths.js';
import { CHANNEL_DEFAULTS, type ChannelSpec, hasBacklog, platformOf } from './channel-spec.js';
import { hookSettings, managedHook } from './managed-hook.js';

export const MAX_CHANNELS = 50;
/** Workers leave a channel alone while its backlog is discarded, or this long if the process that does so dies. */
const BACKLOG_WAIT_MS = 10_000;

export interface StoredChannel {
  id: string;
  row: Rows.Channel & {
    hook: { state: Rows.HookState | null };
    tenant: Pick<Rows.Tenant, 'allowLoopback' | 'configVersion'>;
  };
  spec: ChannelSpec;
  bot: BotIdentity | null;
}

type Sealed = Pick<ChannelSpec, 'config' | 'owners' | 'admins' | 'rateLimit'> & Partial<Pick<ChannelSpec, 'toolsFor'>>;

const include = {
  hook: { select: { state: true } },
  tenant: { select: { allowLoopback: true, configVersion: true } },
} as const;

@Injectable()
export class ChannelsStore {
  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
    private readonly deliveries: DeliveriesStore,
    private readonly announcer: DeliveryAnnouncer,
    private readonly relay: SocketRelay,
  ) {}

  async list(tenantId: string, query: PageQuery): Promise<StoredChannel[]> {
    const rows = await this.database.prisma.channel.findMany({ ...newestFirst('chn', query, { tenantId }), include });
    return rows.map((row) => this.open(row));
  }

  /** Oldest first. */
  async all(tenantId: string, { prisma }: Reader = this.database): Promise<StoredChannel[]> {
    const rows = await prisma.channel.findMany({ where: { tenantId }, orderBy: { id: 'asc' }, include });
    return rows.map((row) => this.open(row));
  }

  async find(tenantId: string, id: string, { prisma }: Reader = this.database): Promise<StoredChannel> {
    const row = await prisma.channel.findFirst({ where: { tenantId, id }, include });
    if (!row) throw notFound('channel', id);
    return this.open(row);
  }

  /** For a platform, which knows the channel and no tenant. */
  async addressed(id: string): Promise<StoredChannel> {
    const row = isId('chn', id) ? await this.database.prisma.channel.findUnique({ where: { id }, include }) : null;
    if (!row) throw notFound('channel', id);
    return this.open(row);
  }

  async insert(transaction: ConfigTransaction, tenantId: string, spec: ChannelSpec): Promise<StoredChannel> {
    const { prisma } = transaction;
    await checkCanAdd(prisma.channel, { noun: 'channel', tenantId, name: spec.name, limit: MAX_CHANNELS });
    const ids = { id: newId('chn'), tenantId, hookId: newId('hk') };
    await prisma.hook.create({ data: managedHook(ids, spec, this.vault) });
    const data = { ...ids, ...this.columns(ids.id, spec), dueAt: dueAtOnce(spec) };
    const row = await prisma.channel.create({ data, include });
    transaction.changed({ resource: 'channel', action: 'created', id: row.id, name: spec.name });
    return this.open(row);
  }

  /** Call `updated` once the transaction has committed. */
  async update(transaction: ConfigTransaction, stored: StoredChannel, spec: ChannelSpec): Promise<StoredChannel> {
    const { prisma } = transaction;
    const { id, tenantId, hookId } = stored.row;
    const fields = changedFields(stored.spec, spec);
    if (fields.length === 0) return stored;
    if (fields.includes('name')) {
      await checkNameIsFree(prisma.channel, { noun: 'channel', tenantId, name: spec.name });
      await checkUnused(transaction, this.vault, tenantId, {
        resource: 'channel',
        name: stored.row.name,
        newName: spec.name,
      });
    }
    const revision = { increment: 1 };
    await prisma.hook.update({ where: { id: hookId }, data: { ...hookSettings(spec), revision } });
    const restarts = reconnects(stored.spec, spec);
    if (restarts || fields.includes('rateLimit')) {
      const data = { failuresInRow: 0, failingSince: null, probeAt: null, rateAt: null };
      await prisma.hookState.update({ where: { hookId }, data });
    }
    const afresh = { revision, dueAt: dueAtOnce(spec), connected: false, failures: 0, error: null, errorAt: null };
    const resumed = { dropBefore: new Date(), dueAt: new Date(Date.now() + BACKLOG_WAIT_MS) };
    const data = {
      ...this.columns(id, spec),
      updatedAt: new Date(),
      ...(restarts && afresh),
      ...(hasBacklog(stored.spec, spec) && resumed),
    };
    const row = await prisma.channel.update({ where: { id }, data, include });
    transaction.changed({ resource: 'channel', action: 'updated', id, name: spec.name, fields });
    return this.open(row);
  }

  /** A socket that was let in under the old config has to prove itself again. */
  async updated({ id, row: { tenantId, hookId }, spec: before }: StoredChannel, spec: ChannelSpec): Promise<void> {
    this.announcer.announce([{ tenantId, hookId }]);
    if (reconnects(before, spec)) await this.relay.close(tenantId, socketName(id), 'the channel was changed');
  }

  /** The channel goes with its hook. Call `removed` once the transaction has committed. */
  async remove(transaction: ConfigTransaction, { id, row }: StoredChannel): Promise<void> {
    await transaction.prisma.hook.delete({ where: { id: row.hookId } });
    transaction.changed({ resource: 'channel', action: 'deleted', id, name: row.name });
  }

  async removed({ id, row: { tenantId, hookId } }: StoredChannel): Promise<void> {
    await this.deliveries.cancelAll(tenantId, { hookId });
    await this.relay.close(tenantId, socketName(id), 'the channel was deleted');
  }

  private columns(
    id: string,
    { name, kind, agent, enabled, ...sealed }: ChannelSpec,
  ): Pick<Rows.Channel, 'name' | 'kind' | 'agent' | 'enabled' | 'settings'> {
    return { name, kind, agent, enabled, settings: this.vault.encryptText(stringify(sealed), id) };
  }

  private open(row: StoredChannel['row']): StoredChannel {
    const { id, name, kind, agent, enabled } = row;
    const sealed = Json.trusted(this.vault.decryptText(row.settings, id));
    const config = parseShape(platformOf(row).config, sealed.get('config') as Json);
    const spec = {
      name,
      kind,
      agent,
      enabled,
      toolsFor: CHANNEL_DEFAULTS.toolsFor,
      ...(sealed.value as Sealed),
      config,
    };
    return { id, row, spec, bot: row.bot === null ? null : (JSON.parse(row.bot) as BotIdentity) };
  }
}

function reconnects(before: ChannelSpec, after: ChannelSpec): boolean {
  return changedFields(before, after).some((field) => field === 'config' || field === 'enabled');
}

/** Whatever this machine's clock says. A channel with a socket is due once that has opened. */
function dueAtOnce(spec: ChannelSpec): Date | null {
  return spec.enabled && platformOf(spec).transport(spec.config) !== 'socket' ? new Date(0) : null;
}
