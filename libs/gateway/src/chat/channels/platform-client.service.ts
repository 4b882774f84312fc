import { Injectable } from '@nestjs/common';
import { type BotIdentity, type ChannelContext, type ChatMigration, PlatformError } from '#chat';
import { Json } from '#contracts';
import { RelayError, SocketRelay } from '../../infra/index.js';
import { EgressStore } from '../../tenancy/index.js';
import { getPlatform, socketName, webhookPath } from './channel-spec.js';
import { ChannelStateStore } from './channel-state.store.js';
import type { StoredChannel } from './channels.store.js';

const CONNECT_TIMEOUT_MS = 10_000;
const DISCARD_TIMEOUT_MS = 5000;

/** Calls a channel's platform: over HTTP, or over its socket, whichever process holds that. */
@Injectable()
export class PlatformClientService {
  constructor(
    private readonly egress: EgressStore,
    private readonly relay: SocketRelay,
    private readonly state: ChannelStateStore,
  ) {}

  contextFor({ id, row, spec }: StoredChannel, signal: AbortSignal, timeoutMs: number): ChannelContext<object> {
    const egress = this.egress.ofRow(row.tenant);
    const migrated = (migration: ChatMigration): Promise<void> => this.state.recordMigration(id, migration);
    const context = {
      config: spec.config,
      egress,
      untrustedEgress: this.egress.untrusted,
      signal,
      timeoutMs,
      migrated,
    };
    if (getPlatform(spec).transport(spec.config) !== 'socket') return context;
    const exchange = async (frame: Json): Promise<Json> => {
      try {
        return Json.trusted(await this.relay.call(row.tenantId, socketName(id), frame.text, { timeoutMs, signal }));
      } catch (error) {
        if (!(error instanceof RelayError)) throw error;
        throw new PlatformError(error.message, { uncertain: error.mayHaveActed, final: error.reason === 'too_large' });
      }
    };
    return { ...context, exchange };
  }

  hasSocket({ id, row }: StoredChannel): Promise<boolean> {
    return this.relay.isHeld(row.tenantId, socketName(id));
  }

  /**
   * Asks the platform to drop what was said while the channel was disabled, and then has a worker connect the channel.
   * If the platform does not answer, the inbox drops those messages by their dates instead.
   */
  async discardBacklog(channel: StoredChannel): Promise<void> {
    const context = this.contextFor(channel, AbortSignal.timeout(DISCARD_TIMEOUT_MS), DISCARD_TIMEOUT_MS);
    try {
      await getPlatform(channel.spec).discardBacklog?.(context, webhookPath(channel.id));
      await this.state.markBacklogDiscarded(channel);
    } catch (error) {
      if (!(error instanceof PlatformError)) throw error;
    }
    await this.state.wake(channel.id);
  }

  /** Connects, and stores the bot's identity. Throws a PlatformError if that fails. */
  async connect(channel: StoredChannel, signal: AbortSignal): Promise<BotIdentity> {
    const context = this.contextFor(channel, signal, CONNECT_TIMEOUT_MS);
    const bot = await getPlatform(channel.spec).connect(context, webhookPath(channel.id));
    await this.state.saveBot(channel, bot);
    return bot;
  }
}
