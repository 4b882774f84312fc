import { Injectable } from '@nestjs/common';
import type { Json } from '#contracts';
import { type Caller, ConfigChangesStore } from '../configuration/config-changes.store.js';
import { eventPage } from '../events/event-page.js';
import { EventsStore } from '../events/events.store.js';
import { HistoryStore } from '../events/history.store.js';
import { HookStatesStore } from '../hooks/hook-states.store.js';
import { type Page, pageOf, type PageQuery } from '../http/paging.js';
import { type SessionDto, sessionDto } from './sessions.dto.js';
import { sessionCursor, SessionsStore } from './sessions.store.js';

@Injectable()
export class SessionsService {
  constructor(
    private readonly sessions: SessionsStore,
    private readonly events: EventsStore,
    private readonly history: HistoryStore,
    private readonly hookStates: HookStatesStore,
    private readonly changes: ConfigChangesStore,
  ) {}

  async list({ tenantId }: Caller, query: PageQuery): Promise<Page<SessionDto>> {
    return pageOf(await this.sessions.list(tenantId, query), query, sessionDto, sessionCursor);
  }

  async find({ tenantId }: Caller, name: string): Promise<SessionDto> {
    return sessionDto(await this.sessions.find(tenantId, name));
  }

  async listEvents({ tenantId }: Caller, name: string, query: PageQuery): Promise<Page<Json>> {
    const { key } = await this.sessions.find(tenantId, name);
    return eventPage(await this.events.ofSession(tenantId, key, query), 'seq');
  }

  /** The session's own row goes last, so that an erasure which was cut off can be asked for again. */
  async erase(caller: Caller, name: string): Promise<void> {
    const { tenantId } = caller;
    const { id, key } = await this.sessions.find(tenantId, name);
    await this.history.eraseSession(tenantId, key);
    await this.changes.change(caller, async (transaction) => {
      const { event, session } = transaction.prisma;
      const newer = await event.findFirst({
        where: { tenantId, sessionKey: key },
        orderBy: { seq: 'desc' },
        select: { id: true },
      });
      if (!newer) await session.deleteMany({ where: { tenantId, key } });
      await this.hookStates.eraseErrors(transaction, tenantId);
      transaction.changed({ resource: 'session', action: 'deleted', id });
    });
  }
}
