// An album reaches Hookline as several reports, with no sign of which is the last. The first is committed as a message,
// which holds the album's place in its session, and any process adds the others to that message's progress. So a part
// is as durable as a message, and is erased with it. When no more have come for a while, the album is closed.
import { Injectable } from '@nestjs/common';
import type { Album, MessageProgress } from '#chat';
import { Database, Vault } from '#platform';

/** How long an album stays open after its latest part. */
export const ALBUM_QUIET_MS = 2500;
/** Telegram's own limit. */
export const MAX_ALBUM_PARTS = 10;

export interface StoredAlbum extends Album {
  /** By the database's clock, as is the next. */
  lastAt: number;
  now: number;
}

@Injectable()
export class AlbumsStore {
  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
  ) {}

  /** Whether the message has the part now. It has not if it was closed first, is full, or has been erased. */
  async add(messageId: string, key: string, part: string): Promise<boolean> {
    const album = await this.change(messageId, ({ keys, parts = [], open, now }) =>
      open && !keys.includes(key) && keys.length < MAX_ALBUM_PARTS
        ? { keys: [...keys, key], parts: [...parts, part], open, lastAt: now }
        : undefined,
    );
    return album?.keys.includes(key) ?? false;
  }

  /** Gives the album as it then stands, or nothing if its message has been erased. */
  closeIf(messageId: string, isComplete: (album: StoredAlbum) => boolean): Promise<StoredAlbum | undefined> {
    return this.change(messageId, (album) =>
      album.open && isComplete(album) ? { keys: album.keys, parts: album.parts, open: false } : undefined,
    );
  }

  /** Writes only over what it has read, and so holds no lock while this process decrypts. */
  private async change(id: string, edit: (album: StoredAlbum) => Album | undefined): Promise<StoredAlbum | undefined> {
    for (;;) {
      const [row] = await this.database.query<{ sealed: Buffer; createdAt: Date; now: Date }>(
        'SELECT progress AS sealed, created_at AS "createdAt", now() FROM hookline.messages WHERE id = $1',
        [id],
      );
      if (!row) return undefined;
      const progress = this.vault.decrypt<MessageProgress>(row.sealed, id);
      const stored = { keys: [], lastAt: row.createdAt.getTime(), ...progress.album, now: row.now.getTime() };
      const album = edit(stored);
      if (!album) return stored;
      const written = await this.database.query(
        'UPDATE hookline.messages SET progress = $3 WHERE id = $1 AND progress = $2 RETURNING 1',
        [id, row.sealed, this.vault.encrypt({ ...progress, album }, id)],
      );
      if (written.length > 0) return { ...stored, ...album };
    }
  }
}
