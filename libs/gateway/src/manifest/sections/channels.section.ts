import { Injectable } from '@nestjs/common';
import { invalidField, quoteName } from '#contracts';
import type { Transaction } from '#platform';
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
  reportPath,
  type StoredChannel,
  warningsOf,
} from '../../chat/index.js';
import { HookStatesStore } from '../../delivery/index.js';
import { changedPart, type ConfigTransaction, EgressStore } from '../../tenancy/index.js';
import type { Outlook } from '../outlook.js';
import type { Checked, Created, Section, View, Writes } from '../section.js';
import { checkSameKind } from './same-kind.js';

@Injectable()
export class ChannelsSection implements Section<CreateChannelDto, StoredChannel, ChannelSpec> {
  static readonly key = 'channels';
  static readonly resource = 'channel';
  static readonly shape = CreateChannelDto;
  readonly limit = MAX_CHANNELS;

  constructor(
    private readonly channels: ChannelsStore,
    private readonly platforms: PlatformClientService,
    private readonly states: HookStatesStore,
    private readonly egress: EgressStore,
  ) {}

  load(transaction: Transaction, tenantId: string): Promise<StoredChannel[]> {
    return this.channels.all(tenantId, transaction);
  }

  nameOf({ spec }: StoredChannel): string {
    return spec.name;
  }

  view({ spec }: StoredChannel): View {
    return { clear: spec, shown: hiddenChannel(spec) };
  }

  export({ spec }: StoredChannel): object {
    const { name, kind, config } = hiddenChannel(spec);
    return { name, kind, ...changedPart<ChannelSpec>({ ...spec, ...CHANNEL_DEFAULTS }, spec), config };
  }

  check(entry: CreateChannelDto, stored: StoredChannel | undefined, outlook: Outlook): Checked<ChannelSpec> {
    checkSameKind(entry, stored?.spec);
    const wanted = channelFrom(entry, this.egress.of(outlook.tenantId), stored?.spec);
    if (wanted.agent !== null && !outlook.find('agent', wanted.agent))
      throw invalidField('agent', `agent ${quoteName(wanted.agent)} does not exist; list it under agents`);
    return {
      wanted,
      view: { clear: wanted, shown: hiddenChannel(wanted) },
      warnings: warningsOf(wanted),
      reportsTo: (stored && reportPath({ id: stored.id, spec: wanted })) ?? undefined,
    };
  }

  async write(
    transaction: ConfigTransaction,
    tenantId: string,
    { remove, update, create }: Writes<StoredChannel, ChannelSpec>,
  ): Promise<Created[]> {
    const touched = [...remove, ...update.map(({ stored }) => stored)].map(({ row }) => row.hookId);
    await this.states.lockAgainstClaims(transaction, touched);
    for (const stored of remove) await this.channels.remove(transaction, stored);
    for (const { stored, wanted } of update) await this.channels.update(transaction, stored, wanted);
    const created: Created[] = [];
    for (const wanted of create) {
      const channel = await this.channels.insert(transaction, tenantId, wanted);
      created.push({ id: channel.id, reportsTo: reportPath(channel) ?? undefined });
    }
    return created;
  }

  async committed(tenantId: string, { remove, update }: Writes<StoredChannel, ChannelSpec>): Promise<void> {
    for (const stored of remove) await this.channels.removed(stored);
    for (const { stored, wanted } of update) await this.channels.updated(stored, wanted);
    const enabled = update.filter(({ stored, wanted }) => hasBacklog(stored.spec, wanted));
    await Promise.all(
      enabled.map(async ({ stored }) => this.platforms.discardBacklog(await this.channels.find(tenantId, stored.id))),
    );
  }
}
