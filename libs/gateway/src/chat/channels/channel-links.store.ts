import { Injectable } from '@nestjs/common';
import { type BotIdentity, type Link, type Migration, PlatformError } from '#chat';
import { Json } from '#contracts';
import { RelayError, SocketRelay } from '../../infra/index.js';
import { EgressStore } from '../../tenancy/index.js';
import { socketName, webhookPath } from './channel-paths.js';
import { platformOf } from './channel-spec.js';
import { ChannelStateStore } from './channel-state.store.js';
import type { StoredChannel } from './channels.store.js';
import { ChatMigrationsStore } from './chat-migrations.store.js';

const CONNECT_TIMEOUT_MS = 10_000;
const DISCARD_TIMEOUT_MS = 5000;

/** How this process reaches a channel's platform, whichever process holds its socket. */
@Injectable()
export class ChannelLinksStore {
  constructor(
    private readonly egress: EgressStore,
    private readonly relay: SocketRelay,
    private readonly state: ChannelStateStore,
    private readonly migrations: ChatMigrationsStore,
  ) {}

  of({ id, row, spec }: StoredChannel, signal: AbortSignal, timeoutMs: number): Link<object> {
    const egress = this.egress.ofRow(row.tenant);
    const migrated = (migration: Migration): Promise<void> => this.migrations.record(id, migration);
    const link = { config: spec.config, egress, untrustedEgress: this.egress.untrusted, signal, timeoutMs, migrated };
    if (platformOf(spec).transport(spec.config) !== 'socket') return link;
    const exchange = async (frame: Json): Promise<Json> => {
      try {
        return Json.trusted(await this.relay.call(row.tenantId, socketName(id), frame.text, { timeoutMs, signal }));
      } catch (error) {
        if (!(error instanceof RelayError)) throw error;
        throw new PlatformError(error.message, { uncertain: error.mayHaveActed, final: error.reason === 'too_large' });
      }
    };
    return { ...link, exchange };
  }

  hasSocket({ id, row }: StoredChannel): Promise<boolean> {
    return this.relay.isHeld(row.tenantId, socketName(id));
  }

  /** Then has a worker connect the channel. If the platform does not answer, the backlog is dropped by its dates. */
  async discardBacklog(channel: StoredChannel): Promise<void> {
    const link = this.of(channel, AbortSignal.timeout(DISCARD_TIMEOUT_MS), DISCARD_TIMEOUT_MS);
    try {
      await platformOf(channel.spec).discardBacklog?.(link, webhookPath(channel.id));
      await this.state.backlogDiscarded(channel);
    } catch (error) {
      if (!(error instanceof PlatformError)) throw error;
    }
    await this.state.wake(channel.id);
  }

  /** Keeps who the bot is, or throws a PlatformError. */
  async connect(channel: StoredChannel, signal: AbortSignal): Promise<BotIdentity> {
    const link = this.of(channel, signal, CONNECT_TIMEOUT_MS);
    const bot = await platformOf(channel.spec).connect(link, webhookPath(channel.id));
    await this.state.identified(channel, bot);
    return bot;
  }
}
