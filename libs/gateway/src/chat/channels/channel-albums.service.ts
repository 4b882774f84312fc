import { Inject, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { firstProgress, type MessageProgress, type Wait } from '#chat';
import { Json, Problem } from '#contracts';
import type { Settings } from '#platform';
import { SETTINGS } from '../../infra/index.js';
import { ALBUM_QUIET_MS, AlbumsStore, type StoredAlbum } from '../messages/albums.store.js';
import type { HeldMessage } from '../messages/message-queue.store.js';
import { ChannelReaderService } from './channel-reader.service.js';
import { platformOf } from './channel-spec.js';
import { ChannelsStore, type StoredChannel } from './channels.store.js';

const LOOK_MS = 200;
/** How long an album waits for a poller that is not heard from, beyond the lease after which another takes over. */
const POLLER_PATIENCE_MS = 15_000;

/** Makes one message of an album, once its parts have stopped coming. */
@Injectable()
export class ChannelAlbumsService implements OnApplicationBootstrap {
  private startedAt = performance.now();

  constructor(
    private readonly albums: AlbumsStore,
    private readonly channels: ChannelsStore,
    private readonly reader: ChannelReaderService,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  onApplicationBootstrap(): void {
    this.startedAt = performance.now();
  }

  async assemble({ id, tenantId, ownerId }: HeldMessage, progress: MessageProgress): Promise<MessageProgress | Wait> {
    const channel = await this.channels.find(tenantId, ownerId);
    const album = await this.albums.closeIf(id, (stored) => this.waitMs(stored, channel) <= 0);
    if (album?.open) return { on: 'parts', afterMs: Math.max(this.waitMs(album, channel), 0) };
    const updates = album?.parts?.map((part) => Json.trusted(part));
    const incoming = updates && platformOf(channel.spec).readAlbum?.(updates, channel.bot);
    if (!album || !incoming) throw new Problem('wrong_state', 'its album could not be read');
    // Only now, since its pictures share one limit.
    const completed = await this.reader.complete(channel, incoming);
    const message = await this.reader.messageOf(
      channel,
      completed,
      await this.reader.originalId(channel, incoming.address),
    );
    return { ...progress, ...firstProgress(message), sessionKey: progress.sessionKey, album: { keys: album.keys } };
  }

  /** Silence says nothing for the time in which Hookline could not have heard. */
  private waitMs({ lastAt, now }: StoredAlbum, { spec, row: { caughtUpAt } }: StoredChannel): number {
    const upMs = performance.now() - this.startedAt;
    // After a restart, the platform needs a moment to send again what was refused.
    const quietMs = now - lastAt > upMs ? upMs - ALBUM_QUIET_MS : now - lastAt;
    if (quietMs < ALBUM_QUIET_MS) return ALBUM_QUIET_MS - quietMs;
    const isPolled = spec.enabled && platformOf(spec).transport(spec.config) === 'polling';
    const isBehind = isPolled && (caughtUpAt?.getTime() ?? 0) < lastAt + ALBUM_QUIET_MS;
    return isBehind && quietMs < this.settings.leaseMs + POLLER_PATIENCE_MS ? LOOK_MS : 0;
  }
}
