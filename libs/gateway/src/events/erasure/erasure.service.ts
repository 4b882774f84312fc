import { Inject, Injectable } from '@nestjs/common';
import { invalidField, notFound } from '#contracts';
import { NOT_ERASED } from '#contracts/display';
import { DEFAULT_REPLACEMENT } from '#hooks';
import { type Caller, ConfigChangesStore, UsersStore } from '../../tenancy/index.js';
import { EventsStore } from '../history/events.store.js';
import { UserBackfillStore } from '../history/user-backfill.store.js';
import { SessionsStore } from '../sessions/sessions.store.js';
import { DATA_ERASERS, type DataEraser } from './data-eraser.js';
import type { UserErasureDto } from './erasure.dto.js';
import { Erasure } from './erasure.js';
import { ErasureStore } from './erasure.store.js';

const MASKED =
  'This id is masked, so it stands for many people. Events that came in with it stay: erase their sessions, or each event.';

/** Says what belongs to a user, a session or an event. An Erasure removes it. */
@Injectable()
export class ErasureService {
  constructor(
    private readonly store: ErasureStore,
    private readonly changes: ConfigChangesStore,
    private readonly users: UsersStore,
    private readonly backfill: UserBackfillStore,
    private readonly sessions: SessionsStore,
    private readonly events: EventsStore,
    @Inject(DATA_ERASERS) private readonly erasers: DataEraser[],
  ) {}

  async user(caller: Caller, userId: string): Promise<UserErasureDto> {
    if (userId.trim() === '') throw invalidField('userId', 'userId must not be blank');
    const userKey = this.users.keyOf(caller.tenantId, userId);
    const erasure = await this.begin(caller);
    // First, since only the user's own events show that these sessions were theirs.
    for (const sessionKey of await this.store.sessionsOnlyOf(caller.tenantId, userKey))
      await erasure.remove({ sessionKey, userKey: null });
    await erasure.remove({ userKey });
    await erasure.finish(erasure.removed > 0 ? { resource: 'user', id: DEFAULT_REPLACEMENT } : undefined);
    const masked = this.users.isMasked(caller.tenantId, userId) ? [MASKED] : [];
    return { ...erasure.counts, notErased: [...masked, ...NOT_ERASED] };
  }

  /** Memories outlive retention, so a session is known by its key even after its row has gone. */
  async session(caller: Caller, idOrKey: string): Promise<void> {
    const row = await this.sessions.lookUp(caller.tenantId, idOrKey);
    const sessionKey = row?.key ?? idOrKey;
    if (!row && !(await this.store.holdsSession(caller.tenantId, sessionKey))) throw notFound('session', idOrKey);
    const erasure = await this.begin(caller, sessionKey);
    await erasure.remove({ sessionKey });
    await erasure.finish({ resource: 'session', id: row?.id ?? DEFAULT_REPLACEMENT });
  }

  async event(caller: Caller, id: string): Promise<void> {
    if (!(await this.events.exists(caller.tenantId, id))) throw notFound('event', id);
    const erasure = await this.begin(caller);
    await erasure.remove({ id });
    await erasure.finish({ resource: 'event', id });
  }

  /** Raises no notice, and passes over sessions that hold nothing. For sessions that go with something else. */
  async sessionsQuietly(caller: Caller, sessionKeys: string[]): Promise<void> {
    for (const sessionKey of sessionKeys) {
      if (!(await this.store.holdsSession(caller.tenantId, sessionKey))) continue;
      const erasure = await this.begin(caller, sessionKey);
      await erasure.remove({ sessionKey });
      await erasure.finish();
    }
  }

  private async begin(caller: Caller, namedSession?: string): Promise<Erasure> {
    await this.backfill.identifyAll(caller.tenantId);
    return new Erasure(caller, this.store, this.erasers, this.changes, namedSession);
  }
}
