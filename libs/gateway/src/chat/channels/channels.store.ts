import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { BotIdentity } from '#chat';
import { isId, Json, newId, notFound, parseShape, stringify } from '#contracts';
import { channelKind } from '#hooks';
import { Database, type Reader, type Rows, Vault } from '#platform';
import { DeliveriesStore, DeliveryAnnouncer } from '../../delivery/index.js';
import { newestFirst, type PageQuery, SocketRelay } from '../../infra/index.js';
import {
  changedFields,
  checkCanAdd,
  checkNameIsFree,
  checkUnused,
  type ConfigTransaction,
} from '../../tenancy/index.js';
import { CHANNEL_DEFAULTS, type ChannelSpec, hasBacklog, getPlatform, socketName } from './channel-spec.js';

export const MAX_CHANNELS = 50;
/** How long workers leave a channel alone if the process that is discarding its backlog dies. */
const BACKLOG_WAIT_MS = 10_000;
const SEND_TIMEOUT_MS = 30_000;
/** About 20 minutes in all: long enough for a platform to restart, after which a reply is stale. */
const RETRY_DELAYS_MS = [1, 2, 5, 10, 15, 30, 60, 60, 120, 120, 180, 300, 300].map((seconds) => seconds * 1000);

const MAX_CACHED_BYTES = 8 * 1024 * 1024;
const CACHED_ROW_BYTES = 2048;

/** The columns that change while the configuration stays the same, and that configuration's version. */
const READ_STATE = `SELECT t.config_version AS version, revision, bot, connected, failures, error, error_at AS "errorAt",
    cursor, drop_before AS "dropBefore", caught_up_at AS "caughtUpAt", due_at AS "dueAt", lease, lease_until AS "leaseUntil"
  FROM hookline.channels c JOIN hookline.tenants t ON t.id = c.tenant_id WHERE c.id = $1`;

export interface StoredChannel {
  id: string;
  row: Rows.Channel & {
    hook: { state: Rows.HookState | null };
    tenant: Pick<Rows.Tenant, 'allowLoopback' | 'configVersion'>;
  };
  spec: ChannelSpec;
  bot: BotIdentity | null;
}

type EncryptedSettings = Pick<ChannelSpec, 'config' | 'owners' | 'admins' | 'rateLimit'> &
  Partial<Pick<ChannelSpec, 'toolsFor'>>;

const include = {
  hook: { select: { state: true } },
  tenant: { select: { allowLoopback: true, configVersion: true } },
} as const;

@Injectable()
export class ChannelsStore {
  /** Each as it was read after its tenant's configuration had reached this version. */
  private readonly cache = new LRUCache<string, { channel: StoredChannel; version: number }>({
    maxSize: MAX_CACHED_BYTES,
    sizeCalculation: ({ channel }): number => CACHED_ROW_BYTES + channel.row.settings.length,
  });

  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
    private readonly deliveries: DeliveriesStore,
    private readonly announcer: DeliveryAnnouncer,
    private readonly relay: SocketRelay,
  ) {}

  async list(tenantId: string, query: PageQuery): Promise<StoredChannel[]> {
    const rows = await this.database.prisma.channel.findMany({ ...newestFirst('chn', query, { tenantId }), include });
    return rows.map((row) => this.fromRow(row));
  }

  /** Oldest first. */
  async all(tenantId: string, { prisma }: Reader = this.database): Promise<StoredChannel[]> {
    const rows = await prisma.channel.findMany({ where: { tenantId }, orderBy: { id: 'asc' }, include });
    return rows.map((row) => this.fromRow(row));
  }

  async find(tenantId: string, id: string, { prisma }: Reader = this.database): Promise<StoredChannel> {
    const row = await prisma.channel.findFirst({ where: { tenantId, id }, include });
    if (!row) throw notFound('channel', id);
    return this.fromRow(row);
  }

  /**
   * For a channel's traffic, whose requests name no tenant. Its state is read each time, and its settings when the
   * configuration has changed. The state of its hook may be old.
   */
  async findById(id: string): Promise<StoredChannel> {
    const [read] = isId('chn', id)
      ? await this.database.query<Partial<Rows.Channel> & { version: number }>(READ_STATE, [id], 'channel_state')
      : [];
    if (!read) throw notFound('channel', id);
    const { version, ...state } = read;
    const cached = this.cache.get(id);
    if (cached?.version === version) {
      const row = { ...cached.channel.row, ...state };
      return { ...cached.channel, row, bot: botOf(row) };
    }
    const row = await this.database.prisma.channel.findUnique({ where: { id }, include });
    if (!row) throw notFound('channel', id);
    // Not the version that came with the row, which was read after it.
    const channel = this.fromRow({ ...row, tenant: { ...row.tenant, configVersion: version } });
    this.cache.set(id, { channel, version });
    return channel;
  }

  /** As `findById`, for a caller that acts for a tenant. */
  async findCached(tenantId: string, id: string): Promise<StoredChannel> {
    const channel = await this.findById(id);
    if (channel.row.tenantId !== tenantId) throw notFound('channel', id);
    return channel;
  }

  async insert(transaction: ConfigTransaction, tenantId: string, spec: ChannelSpec): Promise<StoredChannel> {
    const { prisma } = transaction;
    await checkCanAdd(prisma.channel, { noun: 'channel', tenantId, name: spec.name, limit: MAX_CHANNELS });
    const ids = { id: newId('chn'), tenantId, hookId: newId('hk') };
    await prisma.hook.create({ data: managedHook(ids, spec, this.vault) });
    const data = { ...ids, ...this.toColumns(ids.id, spec), dueAt: initialDueAt(spec) };
    const row = await prisma.channel.create({ data, include });
    transaction.changed({ resource: 'channel', action: 'created', id: row.id, name: spec.name });
    return this.fromRow(row);
  }

  /** Call `updated` once the transaction has committed. */
  async update(transaction: ConfigTransaction, stored: StoredChannel, spec: ChannelSpec): Promise<StoredChannel> {
    const { prisma } = transaction;
    const { id, tenantId, hookId, name } = stored.row;
    const fields = changedFields(stored.spec, spec);
    if (fields.length === 0) return stored;
    if (fields.includes('name')) {
      await checkNameIsFree(prisma.channel, { noun: 'channel', tenantId, name: spec.name });
      await checkUnused(transaction, this.vault, tenantId, { resource: 'channel', name, newName: spec.name });
    }
    const revision = { increment: 1 };
    await prisma.hook.update({ where: { id: hookId }, data: { ...hookSettings(spec), revision } });
    const restarts = needsReconnect(stored.spec, spec);
    if (restarts || fields.includes('rateLimit')) {
      const data = { failuresInRow: 0, failingSince: null, probeAt: null, rateAt: null };
      await prisma.hookState.update({ where: { hookId }, data });
    }
    const resetState = {
      revision,
      dueAt: initialDueAt(spec),
      connected: false,
      failures: 0,
      error: null,
      errorAt: null,
    };
    const resumed = { dropBefore: new Date(), dueAt: new Date(Date.now() + BACKLOG_WAIT_MS) };
    const data = {
      ...this.toColumns(id, spec),
      updatedAt: new Date(),
      ...(restarts && resetState),
      ...(hasBacklog(stored.spec, spec) && resumed),
    };
    const row = await prisma.channel.update({ where: { id }, data, include });
    transaction.changed({ resource: 'channel', action: 'updated', id, name: spec.name, fields });
    return this.fromRow(row);
  }

  /** Closes a socket that was authenticated under the old config, so that it has to authenticate again. */
  async updated({ id, row: { tenantId, hookId }, spec: before }: StoredChannel, spec: ChannelSpec): Promise<void> {
    this.announcer.announce([{ tenantId, hookId }]);
    if (needsReconnect(before, spec)) await this.relay.close(tenantId, socketName(id), 'the channel was changed');
  }

  /** Deleting the hook deletes the channel too. Call `removed` once the transaction has committed. */
  async remove(transaction: ConfigTransaction, { id, row }: StoredChannel): Promise<void> {
    await transaction.prisma.hook.delete({ where: { id: row.hookId } });
    transaction.changed({ resource: 'channel', action: 'deleted', id, name: row.name });
  }

  async removed({ id, row: { tenantId, hookId } }: StoredChannel): Promise<void> {
    await this.deliveries.cancelAll(tenantId, { hookId });
    await this.relay.close(tenantId, socketName(id), 'the channel was deleted');
  }

  private toColumns(
    id: string,
    { name, kind, agent, enabled, ...settings }: ChannelSpec,
  ): Pick<Rows.Channel, 'name' | 'kind' | 'agent' | 'enabled' | 'settings'> {
    return { name, kind, agent, enabled, settings: this.vault.encryptText(stringify(settings), id) };
  }

  private fromRow(row: StoredChannel['row']): StoredChannel {
    const { id, name, kind, agent, enabled } = row;
    const settings = Json.trusted(this.vault.decryptText(row.settings, id));
    const config = parseShape(getPlatform(row).config, settings.get('config') as Json);
    const spec = {
      name,
      kind,
      agent,
      enabled,
      toolsFor: CHANNEL_DEFAULTS.toolsFor,
      ...(settings.value as EncryptedSettings),
      config,
    };
    return { id, row, spec, bot: botOf(row) };
  }
}

function botOf({ bot }: Rows.Channel): BotIdentity | null {
  return bot === null ? null : (JSON.parse(bot) as BotIdentity);
}

function needsReconnect(before: ChannelSpec, after: ChannelSpec): boolean {
  return changedFields(before, after).some((field) => field === 'config' || field === 'enabled');
}

/** The epoch, so that it is due whatever this machine's clock says. A socket channel is due once its socket opens. */
function initialDueAt(spec: ChannelSpec): Date | null {
  return spec.enabled && getPlatform(spec).transport(spec.config) !== 'socket' ? new Date(0) : null;
}

/** The settings of the managed hook that follow those of its channel. */
function hookSettings(spec: ChannelSpec): Pick<Rows.Hook, 'paused' | 'rateLimit'> {
  return { paused: !spec.enabled, rateLimit: spec.rateLimit ?? getPlatform(spec).rateLimit };
}

/** The hook whose deliveries are a channel's outgoing messages. It subscribes to nothing: the outbox feeds it. */
function managedHook(
  { id: channelId, tenantId, hookId: id }: Pick<Rows.Channel, 'id' | 'tenantId' | 'hookId'>,
  spec: ChannelSpec,
  vault: Vault,
): Rows.Prisma.HookUncheckedCreateInput {
  return {
    id,
    tenantId,
    // The names that tenants give are trimmed, so none can clash with this one.
    name: `channel ${channelId} `,
    kind: channelKind.name,
    config: vault.encryptText(stringify({ channelId }), id),
    events: [],
    mode: 'async',
    verdicts: ['allow'],
    priority: 100,
    shadow: false,
    enabled: true,
    ordered: true,
    timeoutMs: SEND_TIMEOUT_MS,
    retryDelaysMs: RETRY_DELAYS_MS,
    concurrency: 50,
    state: { create: {} },
    ...hookSettings(spec),
  };
}
