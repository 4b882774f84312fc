import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable } from '@nestjs/common';
import type { Report } from '#chat';
import { Json, Problem } from '#contracts';
import { Database, type Settings } from '#platform';
import { databaseUnavailable, SETTINGS } from '../../infra/index.js';
import { admitReport } from './admit-report.js';
import { ChannelInboxService } from './channel-inbox.service.js';
import { ChannelsStore, type StoredChannel } from './channels.store.js';

const IDENTITY_LOOKS = 10;
const IDENTITY_PAUSE_MS = 100;

/** Takes the reports that platforms post. */
@Injectable()
export class ChannelWebhookService {
  constructor(
    private readonly database: Database,
    private readonly channels: ChannelsStore,
    private readonly inbox: ChannelInboxService,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  async take(id: string, report: Report): Promise<void> {
    if (this.database.isAway) throw databaseUnavailable();
    const channel = await this.channels.addressed(id);
    admitReport(channel, 'webhook', report);
    let update: Json;
    try {
      update = Json.parse(report.body, this.settings.limits.jsonDepth);
    } catch (error) {
      return this.inbox.drop(channel, error);
    }
    try {
      await this.inbox.receive(await this.identified(channel), update);
    } catch (error) {
      if (!(error instanceof Problem) || error.status !== 429) throw error;
      throw new Problem('unavailable', error.message, { retryAfterSeconds: error.retryAfterSeconds ?? 1 });
    }
  }

  /** A platform sends its backlog while `connect` is still under way, and a mention needs the bot's name. */
  private async identified(channel: StoredChannel): Promise<StoredChannel> {
    const isConnecting = ({ row }: StoredChannel): boolean => row.lease !== null && !row.connected;
    let current = channel;
    for (let looks = 0; looks < IDENTITY_LOOKS && isConnecting(current); looks++) {
      await sleep(IDENTITY_PAUSE_MS);
      current = await this.channels.addressed(channel.id);
    }
    return current;
  }
}
