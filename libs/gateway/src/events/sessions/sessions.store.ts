import { Injectable } from '@nestjs/common';
import { isId, notFound } from '#contracts';
import type { NamedChannel } from '#contracts/display';
import { Database, type Rows } from '#platform';
import { badCursor, type PageQuery, rowsToRead } from '../../infra/index.js';

/** The cursor from which the list starts at its top. */
export const FIRST_CURSOR = '9999999999999.ses_0';

export function sessionCursor({ activeAt, id }: Rows.Session): string {
  return `${activeAt.getTime()}.${id}`;
}

@Injectable()
export class SessionsStore {
  constructor(private readonly database: Database) {}

  /** The most lately active first. */
  list(tenantId: string, query: PageQuery): Promise<Rows.Session[]> {
    const where = { tenantId, ...(query.cursor !== undefined && after(query.cursor)) };
    return this.database.prisma.session.findMany({
      where,
      orderBy: [{ activeAt: 'desc' }, { id: 'desc' }],
      take: rowsToRead(query),
    });
  }

  /** Those after which sessions are named. */
  channels(tenantId: string): Promise<NamedChannel[]> {
    return this.database.prisma.channel.findMany({ where: { tenantId }, select: { id: true, name: true } });
  }

  /** The `seq` of the last event before the session's history was reset. */
  async historyAfter(tenantId: string, key: string): Promise<bigint> {
    const row = await this.database.prisma.session.findUnique({ where: { tenantId_key: { tenantId, key } } });
    return row?.historyAfter ?? 0n;
  }

  async find(tenantId: string, idOrKey: string): Promise<Rows.Session> {
    const row = await this.lookUp(tenantId, idOrKey);
    if (!row) throw notFound('session', idOrKey);
    return row;
  }

  async lookUp(tenantId: string, idOrKey: string): Promise<Rows.Session | null> {
    const { session } = this.database.prisma;
    const byId = isId('ses', idOrKey) ? await session.findFirst({ where: { tenantId, id: idOrKey } }) : null;
    return byId ?? (await session.findUnique({ where: { tenantId_key: { tenantId, key: idOrKey } } }));
  }
}

function after(cursor: string): Rows.Prisma.SessionWhereInput {
  const [, ms, id] = /^(\d{1,13})\.(ses_\w+)$/.exec(cursor) ?? [];
  if (!ms) throw badCursor();
  const activeAt = new Date(Number(ms));
  return { activeAt: { lte: activeAt }, OR: [{ activeAt: { lt: activeAt } }, { id: { lt: id } }] };
}
