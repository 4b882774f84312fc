import { Injectable } from '@nestjs/common';
import type { Migration } from '#chat';
import { Database } from '#platform';

/**
 * The chats that got a new id. Such a chat keeps its original id inside Hookline. Rewriting what names it could not
 * reach scripts, receivers or memory services, and the next `hookline apply` would undo it.
 */
@Injectable()
export class ChatMigrationsStore {
  constructor(private readonly database: Database) {}

  /** The platform tells of one in several ways, so a repeat does nothing. */
  async record(channelId: string, { from, to }: Migration): Promise<void> {
    const data = { channelId, chatId: to, originalId: await this.originalId(channelId, from) };
    await this.database.prisma.chatMigration.createMany({ data, skipDuplicates: true });
  }

  async originalId(channelId: string, chatId: string): Promise<string> {
    const [row] = await this.database.query<{ id: string }>(
      'SELECT original_id AS id FROM hookline.chat_migrations WHERE channel_id = $1 AND chat_id = $2',
      [channelId, chatId],
      'original_chat_id',
    );
    return row?.id ?? chatId;
  }
}
