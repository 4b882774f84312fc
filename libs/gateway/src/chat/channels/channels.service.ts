import { Injectable } from '@nestjs/common';
import { PlatformError } from '#chat';
import { Json } from '#contracts';
import { ShutdownController } from '#platform';
import { AgentsStore } from '../../agents/index.js';
import type { ConnectionTestDto } from '../../hooks/index.js';
import { type Page, pageOf, type PageQuery } from '../../infra/index.js';
import {
  type Caller,
  checkVersion,
  ConfigChangesStore,
  type ConfigTransaction,
  EgressStore,
} from '../../tenancy/index.js';
import {
  changedChannel,
  channelFrom,
  type ChannelSpec,
  hasBacklog,
  hiddenChannel,
  getPlatform,
  inboundPath,
  channelWarnings,
} from './channel-spec.js';
import { ChannelStateStore } from './channel-state.store.js';
import type {
  ChannelDto,
  ChannelStateDto,
  CreateChannelDto,
  SavedChannelDto,
  UpdateChannelDto,
} from './channels.dto.js';
import { ChannelsStore, type StoredChannel } from './channels.store.js';
import { PlatformClientService } from './platform-client.service.js';

@Injectable()
export class ChannelsService {
  constructor(
    private readonly channels: ChannelsStore,
    private readonly state: ChannelStateStore,
    private readonly platforms: PlatformClientService,
    private readonly agents: AgentsStore,
    private readonly changes: ConfigChangesStore,
    private readonly egress: EgressStore,
    private readonly stopping: ShutdownController,
  ) {}

  async create(caller: Caller, request: CreateChannelDto): Promise<SavedChannelDto> {
    const { tenantId } = caller;
    const spec = channelFrom(request, this.egress.of(tenantId));
    const channel = await this.changes.change(caller, async (transaction) =>
      this.channels.insert(transaction, tenantId, await this.withAgent(transaction, tenantId, spec)),
    );
    return { ...(await this.toDto(channel)), warnings: channelWarnings(spec) };
  }

  async list({ tenantId }: Caller, query: PageQuery): Promise<Page<ChannelDto>> {
    const channels = await this.channels.list(tenantId, query);
    return pageOf(await Promise.all(channels.map((channel) => this.toDto(channel))), query, (dto) => dto);
  }

  async find({ tenantId }: Caller, id: string): Promise<ChannelDto> {
    return this.toDto(await this.channels.find(tenantId, id));
  }

  async update(caller: Caller, id: string, request: UpdateChannelDto): Promise<SavedChannelDto> {
    const { tenantId } = caller;
    const [before, after] = await this.changes.change(caller, async (transaction) => {
      const stored = await this.channels.find(tenantId, id, transaction);
      checkVersion(caller, 'channel', stored.row);
      const changed = changedChannel(stored.spec, request, this.egress.of(tenantId));
      const spec = await this.withAgent(transaction, tenantId, changed);
      return [stored, await this.channels.update(transaction, stored, spec)] as const;
    });
    await this.channels.updated(before, after.spec);
    if (hasBacklog(before.spec, after.spec)) await this.platforms.discardBacklog(after);
    return { ...(await this.toDto(after)), warnings: channelWarnings(after.spec) };
  }

  async remove(caller: Caller, id: string): Promise<void> {
    const channel = await this.changes.change(caller, async (transaction) => {
      const stored = await this.channels.find(caller.tenantId, id, transaction);
      await this.channels.remove(transaction, stored);
      return stored;
    });
    await this.channels.removed(channel);
  }

  async test({ tenantId }: Caller, id: string): Promise<ConnectionTestDto> {
    const channel = await this.channels.find(tenantId, id);
    const began = performance.now();
    const found = await this.tryConnect(channel);
    return { ...found, durationMs: Math.round(performance.now() - began) };
  }

  private async tryConnect(channel: StoredChannel): Promise<{ ok: boolean; detail: string }> {
    // Connecting would take the bot's messages away from wherever they go now.
    if (!channel.spec.enabled) return { ok: false, detail: 'the channel is disabled; enable it first' };
    try {
      const bot = await this.platforms.connect(channel, this.stopping.signal);
      await this.state.markConnected(channel, false);
      if (!channel.row.connected) await this.state.wake(channel.id);
      return { ok: true, detail: `connected as ${bot.username ?? bot.id}` };
    } catch (error) {
      if (!(error instanceof PlatformError)) throw error;
      return { ok: false, detail: error.message };
    }
  }

  /** Resolves the agent's name. It runs in the transaction, so that the agent cannot be deleted meanwhile. */
  private async withAgent(transaction: ConfigTransaction, tenantId: string, spec: ChannelSpec): Promise<ChannelSpec> {
    if (spec.agent === null) return spec;
    return { ...spec, agent: (await this.agents.findReferenced(tenantId, spec.agent, 'agent', transaction)).spec.name };
  }

  private async toDto(channel: StoredChannel): Promise<ChannelDto> {
    const { id, row, spec, bot } = channel;
    const platform = getPlatform(spec);
    const transport = platform.transport(spec.config);
    const connected =
      spec.enabled && (transport === 'socket' ? await this.platforms.hasSocket(channel) : row.connected);
    return {
      id,
      ...spec,
      config: Json.of(hiddenChannel(spec).config),
      hookId: row.hookId,
      state: {
        transport,
        path: inboundPath(channel),
        connected,
        failing: spec.enabled && ((!connected && row.error !== null) || Boolean(row.hook.state?.failingSince)),
        verified: platform.isVerified(spec.config),
        bot,
        ...latestError(row),
      },
      createdAt: row.createdAt.toISOString(),
      updatedAt: row.updatedAt.toISOString(),
    };
  }
}

/** The channel's last error, or that of its outgoing deliveries if they are still failing and it is newer. */
function latestError({
  error,
  errorAt,
  hook,
}: StoredChannel['row']): Pick<ChannelStateDto, 'lastError' | 'lastErrorAt'> {
  const { failingSince, lastFailureAt, lastError = null } = hook.state ?? {};
  if (failingSince && lastFailureAt && (!errorAt || lastFailureAt > errorAt))
    return { lastError, lastErrorAt: lastFailureAt.toISOString() };
  return { lastError: error, lastErrorAt: errorAt?.toISOString() ?? null };
}
