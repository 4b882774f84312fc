import { Inject, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { type Album, initialProgress, type MessageProgress, type StageWait } from '#chat';
import { Json, Problem } from '#contracts';
import { Database, type Settings, Vault } from '#platform';
import { SETTINGS } from '../../../infra/index.js';
import type { LeasedMessage } from '../../messages/message-queue.store.js';
import { getPlatform } from '../channel-spec.js';
import { ChannelsStore, type StoredChannel } from '../channels.store.js';
import { MessageBuilderService } from './message-builder.service.js';

/** How long an album stays open after its latest part. */
export const ALBUM_QUIET_MS = 2500;
/** Telegram's own limit. */
const MAX_ALBUM_PARTS = 10;
const RECHECK_MS = 200;
/** How long an album waits for a poller that is not heard from, beyond the lease after which another takes over. */
const MAX_POLLER_WAIT_MS = 15_000;

interface StoredAlbum extends Album {
  /** This and `now` are by the database's clock. */
  lastAt: number;
  now: number;
}

/**
 * Joins the parts of an album into one message.
 *
 * An album arrives as several updates, with no sign of which is the last. The first is committed as a message, which
 * holds the album's place in its session, and any process adds the others to that message's progress. So a part is as
 * durable as a message, and is erased with it. When no more have come for a while, the album is closed.
 */
@Injectable()
export class AlbumsService implements OnApplicationBootstrap {
  private startedAt = performance.now();

  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
    private readonly channels: ChannelsStore,
    private readonly builder: MessageBuilderService,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  onApplicationBootstrap(): void {
    this.startedAt = performance.now();
  }

  /** Returns false if the part could not be added: the album is closed or full, or its message has been erased. */
  async addPart(messageId: string, key: string, part: string): Promise<boolean> {
    const album = await this.change(messageId, ({ keys, parts = [], open, now }) =>
      open && !keys.includes(key) && keys.length < MAX_ALBUM_PARTS
        ? { keys: [...keys, key], parts: [...parts, part], open, lastAt: now }
        : undefined,
    );
    return album?.keys.includes(key) ?? false;
  }

  /** Closes the album and builds its message, or says how long to wait for more parts. */
  async assemble(
    { id, tenantId, ownerId }: LeasedMessage,
    progress: MessageProgress,
  ): Promise<MessageProgress | StageWait> {
    const channel = await this.channels.find(tenantId, ownerId);
    const album = await this.change(id, (stored) =>
      stored.open && this.waitMs(stored, channel) <= 0
        ? { keys: stored.keys, parts: stored.parts, open: false }
        : undefined,
    );
    if (album?.open) return { on: 'parts', afterMs: Math.max(this.waitMs(album, channel), 0) };
    const updates = album?.parts?.map((part) => Json.trusted(part));
    const inbound = updates && getPlatform(channel.spec).readAlbum?.(updates, channel.bot);
    if (!album || !inbound) throw new Problem('wrong_state', 'its album could not be read');
    // The parts are not enriched as they arrive, because the album's pictures share one limit.
    const enriched = await this.builder.enrich(channel, inbound);
    const originalId = await this.builder.originalId(channel, inbound.address);
    const message = await this.builder.build(channel, enriched, originalId);
    return { ...progress, ...initialProgress(message), sessionKey: progress.sessionKey, album: { keys: album.keys } };
  }

  /**
   * How much longer to wait for parts. Time in which Hookline was down or behind in polling does not count as quiet.
   */
  private waitMs({ lastAt, now }: StoredAlbum, { spec, row: { caughtUpAt } }: StoredChannel): number {
    const upMs = performance.now() - this.startedAt;
    // After a restart, the platform needs a moment to send again what was refused.
    const quietMs = now - lastAt > upMs ? upMs - ALBUM_QUIET_MS : now - lastAt;
    if (quietMs < ALBUM_QUIET_MS) return ALBUM_QUIET_MS - quietMs;
    const isPolled = spec.enabled && getPlatform(spec).transport(spec.config) === 'polling';
    const isBehind = isPolled && (caughtUpAt?.getTime() ?? 0) < lastAt + ALBUM_QUIET_MS;
    return isBehind && quietMs < this.settings.leaseMs + MAX_POLLER_WAIT_MS ? RECHECK_MS : 0;
  }

  /**
   * Applies `edit` by compare-and-swap, so that no lock is held while decrypting. Undefined if the message is erased.
   */
  private async change(id: string, edit: (album: StoredAlbum) => Album | undefined): Promise<StoredAlbum | undefined> {
    for (;;) {
      const [row] = await this.database.query<{ encrypted: Buffer; createdAt: Date; now: Date }>(
        'SELECT progress AS encrypted, created_at AS "createdAt", now() FROM hookline.messages WHERE id = $1',
        [id],
      );
      if (!row) return undefined;
      const progress = this.vault.decrypt<MessageProgress>(row.encrypted, id);
      const stored = { keys: [], lastAt: row.createdAt.getTime(), ...progress.album, now: row.now.getTime() };
      const album = edit(stored);
      if (!album) return stored;
      const written = await this.database.query(
        'UPDATE hookline.messages SET progress = $3 WHERE id = $1 AND progress = $2 RETURNING 1',
        [id, row.encrypted, this.vault.encrypt({ ...progress, album }, id)],
      );
      if (written.length > 0) return { ...stored, ...album };
    }
  }
}
