import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable } from '@nestjs/common';
import { newId } from '#contracts';
import { type Backoff, backoffMs } from '#contracts/backoff';
import type { TokenGrant, TokenRefusal, TokenRequest } from '#hooks';
import { Database, isDatabaseUnavailable, type Log, Routine, type Sql } from '#platform';
import { BUDGET_LOCK, Housekeeping, LOG } from '../../infra/index.js';
import { TOKEN_BUDGET_SQL } from '../tenants/tenant-limits.js';
import { TODAY, UsageStore } from './usage.store.js';

interface Balance {
  /** Null: there is no budget. */
  left: number | null;
  held: number;
  msToTomorrow: number;
}

const SPENT = "the tenant's daily token budget is spent; raise dailyTokenBudget, or wait for the next day in UTC";
const BUSY = "timed out waiting for other calls, which may use the rest of the tenant's daily token budget";
const UNREADABLE = "the tenant's daily token budget cannot be read while the database is away";

const POLL_BACKOFF: Backoff = { firstMs: 20, maxMs: 500, jitter: [0.5, 1] };
/**
 * A hold reserves tokens for a running call. It lasts this much longer than the call's timeout, so that the usage can
 * be written first. The holds of a process that died then expire.
 */
const HOLD_GRACE_MS = 5000;
const WAKE_BATCH = 1000;

/** SQL for the tokens that the row `t` of `tenants` has left today. */
const LEFT = `${TOKEN_BUDGET_SQL} - (SELECT coalesce(sum(input_tokens + output_tokens), 0)
  FROM hookline.token_usage WHERE tenant_id = t.id AND day = ${TODAY})`;

export const wakePostponed = Routine.ofRows(
  'wake_postponed',
  `WITH RECURSIVE waiting AS (
     SELECT min(tenant_id) AS id FROM hookline.pending_deliveries WHERE postponed
     UNION ALL
     SELECT (SELECT min(tenant_id) FROM hookline.pending_deliveries WHERE postponed AND tenant_id > waiting.id)
     FROM waiting WHERE id IS NOT NULL
   )
   UPDATE hookline.pending_deliveries SET postponed = false, due_at = least(due_at, now())
   WHERE id = ANY (ARRAY(
     SELECT id FROM hookline.pending_deliveries WHERE postponed AND lease IS NULL AND tenant_id = ANY (ARRAY(
       SELECT t.id FROM hookline.tenants t WHERE t.id IN (SELECT id FROM waiting) AND coalesce(${LEFT}, 1) > 0))
     ORDER BY tenant_id, seq LIMIT ${WAKE_BATCH} FOR UPDATE SKIP LOCKED))
   RETURNING 1`,
);

/**
 * Keeps each tenant within its daily token budget. A call starts only while the tokens used, plus those that running
 * calls have reserved, are below the budget. So however many processes call at once, only the last call can overshoot.
 */
@Injectable()
export class TokenBudgetStore {
  constructor(
    private readonly database: Database,
    private readonly usage: UsageStore,
    @Inject(LOG) private readonly log: Log,
  ) {}

  async request(tenantId: string, request: TokenRequest): Promise<TokenGrant | TokenRefusal> {
    try {
      return await this.waitForRoom(tenantId, request);
    } catch (error) {
      if (!isDatabaseUnavailable(error)) throw error;
      return { refused: UNREADABLE, afterMs: POLL_BACKOFF.maxMs };
    }
  }

  /** Makes due the deliveries that wait for tokens, where there are some again. True if more remain. */
  @Housekeeping('resume what waited for tokens', { duty: 0.25, workKind: 'postponed' })
  async wakePostponed(): Promise<boolean> {
    const woken = await wakePostponed.call(this.database, null);
    return woken.length === WAKE_BATCH;
  }

  private async waitForRoom(tenantId: string, request: TokenRequest): Promise<TokenGrant | TokenRefusal> {
    const deadline = performance.now() + request.timeoutMs;
    for (let retries = 0; ; retries++) {
      const { left, held, msToTomorrow } = await balanceOf(this.database, tenantId);
      if (left === null) return this.grant(tenantId, request);
      if (left <= 0) return { refused: SPENT, afterMs: msToTomorrow };
      const holdId = left > held && (await this.hold(tenantId, request.tokens, deadline - performance.now()));
      if (holdId) return this.grant(tenantId, request, holdId);
      const pauseMs = backoffMs(POLL_BACKOFF, retries);
      if (performance.now() + pauseMs >= deadline || request.signal?.aborted)
        return { refused: BUSY, afterMs: POLL_BACKOFF.maxMs };
      await sleep(pauseMs);
    }
  }

  private hold(tenantId: string, tokens: number, forMs: number): Promise<string | undefined> {
    return this.database.transaction(async (transaction) => {
      await transaction.query(`SELECT pg_advisory_xact_lock(${BUDGET_LOCK}, hashtext($1))::text`, [tenantId]);
      const { left, held } = await balanceOf(transaction, tenantId);
      if (left !== null && left <= held) return undefined;
      const id = newId('hold');
      await transaction.query(
        `INSERT INTO hookline.token_holds (id, tenant_id, tokens, expires_at)
         VALUES ($1, $2, $3, now() + $4::float8 * interval '1 ms')`,
        [id, tenantId, tokens, forMs + HOLD_GRACE_MS],
      );
      return id;
    });
  }

  private grant(tenantId: string, { hookId }: TokenRequest, holdId?: string): TokenGrant {
    return {
      settle: async (usage): Promise<void> => {
        try {
          if (usage) await this.usage.record(tenantId, hookId, usage, holdId);
          else if (holdId) await this.database.query('DELETE FROM hookline.token_holds WHERE id = $1', [holdId]);
        } catch (error) {
          // The model's answer is already paid for, so failing to count it must not lose it.
          this.log.warn({ err: error, tenantId, hookId, usage }, "could not record a call's tokens");
        }
      },
    };
  }
}

async function balanceOf(sql: Sql, tenantId: string): Promise<Balance> {
  const [balance] = await sql.query<Balance>(
    `SELECT (${LEFT})::float8 AS left,
       (SELECT coalesce(sum(tokens), 0) FROM hookline.token_holds WHERE tenant_id = t.id AND expires_at > now())::float8 AS held,
       ceil(extract(epoch FROM (${TODAY} + 1) - (now() AT TIME ZONE 'UTC')) * 1000)::float8 AS "msToTomorrow"
     FROM hookline.tenants t WHERE t.id = $1`,
    [tenantId],
  );
  // A tenant that has just been deleted has nothing to spend.
  return balance ?? { left: 0, held: 0, msToTomorrow: 0 };
}
