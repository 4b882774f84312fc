import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable } from '@nestjs/common';
import type { PlatformRequest } from '#chat';
import { Json, Problem } from '#contracts';
import { Database, type Settings } from '#platform';
import { databaseUnavailable, SETTINGS } from '../../../infra/index.js';
import { ChannelsStore, type StoredChannel } from '../channels.store.js';
import { ChannelInboxService, verifyPlatformRequest } from './channel-inbox.service.js';

const MAX_CONNECT_CHECKS = 10;
const CONNECT_CHECK_MS = 100;

/** Receives the updates that platforms post to a channel's webhook. */
@Injectable()
export class ChannelWebhookService {
  constructor(
    private readonly database: Database,
    private readonly channels: ChannelsStore,
    private readonly inbox: ChannelInboxService,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  async receive(id: string, request: PlatformRequest): Promise<void> {
    if (this.database.isUnavailable) throw databaseUnavailable();
    const channel = await this.channels.findById(id);
    verifyPlatformRequest(channel, 'webhook', request);
    let update: Json;
    try {
      update = Json.parse(request.body, this.settings.limits.jsonDepth);
    } catch (error) {
      return this.inbox.drop(channel, error);
    }
    try {
      await this.inbox.receive(await this.awaitConnect(channel), update);
    } catch (error) {
      if (!(error instanceof Problem) || error.status !== 429) throw error;
      throw new Problem('unavailable', error.message, { retryAfterSeconds: error.retryAfterSeconds ?? 1 });
    }
  }

  /**
   * Waits briefly for a `connect` that is under way. A platform sends its backlog before that call has ended, and a
   * mention cannot be recognised until the bot's name is stored.
   */
  private async awaitConnect(channel: StoredChannel): Promise<StoredChannel> {
    const isConnecting = ({ row }: StoredChannel): boolean => row.lease !== null && !row.connected;
    let current = channel;
    for (let checks = 0; checks < MAX_CONNECT_CHECKS && isConnecting(current); checks++) {
      await sleep(CONNECT_CHECK_MS);
      current = await this.channels.findById(channel.id);
    }
    return current;
  }
}
