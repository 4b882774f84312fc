import { Injectable } from '@nestjs/common';
import { invalidField, quoteName } from '#contracts';
import {
  CHANNEL_DEFAULTS,
  channelFrom,
  PlatformClientService,
  type ChannelSpec,
  ChannelsStore,
  CreateChannelDto,
  hasBacklog,
  hiddenChannel,
  MAX_CHANNELS,
  inboundPath,
  type StoredChannel,
  channelWarnings,
} from '../../chat/index.js';
import { HookStatesStore } from '../../delivery/index.js';
import { pickChanged, type ConfigTransaction, EgressStore } from '../../tenancy/index.js';
import type { PlannedState } from '../planning/planned-state.js';
import { type CheckedEntry, type CreatedResource, StoreSection, type Writes } from './section.js';

@Injectable()
export class ChannelsSection extends StoreSection<StoredChannel> {
  static readonly key = 'channels';
  static readonly resource = 'channel';
  static readonly shape = CreateChannelDto;
  readonly limit = MAX_CHANNELS;
  protected override readonly hideSecrets = hiddenChannel;

  constructor(
    private readonly channels: ChannelsStore,
    private readonly platforms: PlatformClientService,
    private readonly states: HookStatesStore,
    private readonly egress: EgressStore,
  ) {
    super(channels);
  }

  export({ spec }: StoredChannel): object {
    const { name, kind, config } = hiddenChannel(spec);
    return { name, kind, ...pickChanged<ChannelSpec>({ ...spec, ...CHANNEL_DEFAULTS }, spec), config };
  }

  check(entry: CreateChannelDto, state: PlannedState, stored?: StoredChannel): CheckedEntry<ChannelSpec> {
    const spec = channelFrom(entry, this.egress.of(state.tenantId), stored?.spec);
    if (spec.agent !== null && !state.find('agent', spec.agent))
      throw invalidField('agent', `agent ${quoteName(spec.agent)} does not exist; list it under agents`);
    const reportsTo = (stored && inboundPath({ id: stored.id, spec })) ?? undefined;
    return { spec, warnings: channelWarnings(spec), reportsTo };
  }

  override async write(
    transaction: ConfigTransaction,
    tenantId: string,
    writes: Writes<StoredChannel>,
  ): Promise<CreatedResource[]> {
    const hookIds = [...writes.remove, ...writes.update.map(({ stored }) => stored)].map(({ row }) => row.hookId);
    await this.states.lockAgainstClaims(transaction, hookIds);
    const created = await super.write(transaction, tenantId, writes);
    return writes.create.map(({ spec }, index) => {
      const { id } = created[index] as CreatedResource;
      return { id, reportsTo: inboundPath({ id, spec }) ?? undefined };
    });
  }

  override async afterCommit(tenantId: string, { remove, update }: Writes<StoredChannel>): Promise<void> {
    for (const stored of remove) await this.channels.removed(stored);
    for (const { stored, wanted } of update) await this.channels.updated(stored, wanted.spec);
    const enabled = update.filter(({ stored, wanted }) => hasBacklog(stored.spec, wanted.spec));
    await Promise.all(
      enabled.map(async ({ stored }) => this.platforms.discardBacklog(await this.channels.find(tenantId, stored.id))),
    );
  }
}
