import { Injectable } from '@nestjs/common';
import { Envelope } from '#contracts';
import { SESSION_IDLE } from '#hooks';
import { Database, type Transaction } from '#platform';
import { laneKey } from '../../infra/index.js';
import type { HookRef } from '../../tenancy/index.js';
import { DeliveryAnnouncer } from '../queue/delivery-announcer.js';
import { DeliveryQueueStore } from '../queue/delivery-queue.store.js';
import type { Submission } from '../queue/work.js';
import { noticeEvent } from '../notices/notices.store.js';
import { newDelivery } from '../subscription.js';
import { type TakenReminder, takeReminders } from './take-reminders.js';

/** Their lanes are held while the notices are written, so a batch is kept small. */
const BATCH = 100;

/** Tells a hook that asked for it when a session has gone quiet. */
@Injectable()
export class RemindersStore {
  constructor(
    private readonly database: Database,
    private readonly engine: DeliveryQueueStore,
    private readonly announcer: DeliveryAnnouncer,
  ) {}

  /** Does nothing if the hook or the session is gone. */
  async set(tenantId: string, hookId: string, sessionKey: string, afterMs: number): Promise<void> {
    await this.database.query(
      `INSERT INTO hookline.reminders (tenant_id, session_key, hook_id, after_ms, due_at)
       SELECT s.tenant_id, s.key, h.id, $4::int, clock_timestamp() + $4::int * interval '1 ms'
       FROM hookline.hooks h, hookline.sessions s
       WHERE h.tenant_id = $1 AND h.id = $2 AND s.tenant_id = $1 AND s.key = $3 FOR KEY SHARE
       ON CONFLICT (tenant_id, session_key, hook_id) DO UPDATE SET after_ms = excluded.after_ms, due_at = excluded.due_at`,
      [tenantId, hookId, sessionKey, afterMs],
    );
  }

  async clear(tenantId: string, hookId: string, sessionKey: string): Promise<void> {
    await this.database.prisma.reminder.deleteMany({ where: { tenantId, hookId, sessionKey } });
  }

  /** Turns one batch of due reminders into notices, and says whether there may be more. */
  async raiseDue(): Promise<boolean> {
    const due = await this.database.query<{ tenantId: string; sessions: string[] }>(
      `SELECT tenant_id AS "tenantId", array_agg(session_key) AS sessions FROM (
         SELECT tenant_id, session_key FROM hookline.reminders WHERE due_at <= now() ORDER BY due_at LIMIT ${BATCH}
       ) AS due GROUP BY tenant_id`,
    );
    for (const { tenantId, sessions } of due) {
      this.announcer.announce(
        await this.database.transaction((transaction) => this.raise(transaction, tenantId, sessions)),
      );
    }
    return due.flatMap(({ sessions }) => sessions).length === BATCH;
  }

  private async raise(transaction: Transaction, tenantId: string, sessions: string[]): Promise<HookRef[]> {
    const lanes = sessions.map((sessionKey) => laneKey(tenantId, sessionKey));
    const taken = await takeReminders.call(transaction, { tenant: tenantId, sessions, lanes });
    if (taken.length === 0) return [];
    const submissions = taken.map((reminder) => noticeOf(tenantId, reminder));
    await this.engine.accept(submissions, undefined, transaction);
    return submissions.flatMap(({ deliveries }) => deliveries);
  }
}

/** Owed to the hook that asked, whatever it subscribes to, and to no other. */
function noticeOf(tenantId: string, reminder: TakenReminder): Submission {
  const { hookId, sessionKey, afterMs, ordered, configVersion } = reminder;
  const event = noticeEvent({ type: SESSION_IDLE, sessionKey, data: { hookId, idleMs: afterMs } });
  const body = Envelope.of(event).bytes;
  return {
    tenantId,
    configVersion,
    events: [{ id: event.id, type: event.type, sessionKey, verdict: 'allow', body, touchesSession: false }],
    deliveries: [newDelivery({ id: hookId, tenantId, ordered, verdicts: ['allow'] }, event, body.length)],
  };
}
