import { Injectable } from '@nestjs/common';
import { notFound } from '#contracts';
import { Database, type Rows } from '#platform';
import { newestFirst } from '../../infra/index.js';
import { WAITING_HEAD } from './held-up.store.js';
import type { MessageHead } from './message-record.js';
import type { MessageQuery } from './messages.dto.js';

@Injectable()
export class MessagesStore {
  constructor(private readonly database: Database) {}

  list(tenantId: string, query: MessageQuery): Promise<MessageHead[]> {
    const { status, sessionKey, channelId: ownerId } = query;
    const page = newestFirst('msg', query, { tenantId, status, sessionKey, ownerId });
    return this.database.prisma.message.findMany({ ...page, omit: { progress: true } });
  }

  /** One whose approval has been decided is running, though no process may have noticed yet. */
  async find(tenantId: string, id: string): Promise<Rows.Message> {
    const row = await this.database.prisma.message.findFirst({ where: { tenantId, id } });
    if (!row) throw notFound('message', id);
    const isDecided = row.approvalId !== null && (await this.moving([id])).length > 0;
    return isDecided ? { ...row, status: 'running', approvalId: null } : row;
  }

  /** Those that have neither ended nor wait for a person: themselves, or with `orAhead` also in line behind one. */
  async moving(ids: string[], { orAhead = false } = {}): Promise<string[]> {
    const rows = await this.database.query<{ id: string }>(
      `SELECT id FROM hookline.messages m WHERE id = ANY ($1) AND finished_at IS NULL AND NOT EXISTS (
         SELECT FROM hookline.approvals WHERE id = m.approval_id AND status = 'pending' AND expires_at > now())
       ${orAhead ? `AND NOT EXISTS (SELECT FROM ${WAITING_HEAD})` : ''}`,
      [ids],
    );
    return rows.map(({ id }) => id);
  }
}
