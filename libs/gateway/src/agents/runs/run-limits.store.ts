import { Inject, Injectable } from '@nestjs/common';
import { newId, Problem } from '#contracts';
import { Database, Routine, type Settings, storableText, Vault } from '#platform';
import { RUN_LIMITS_LOCK, SETTINGS } from '../../infra/index.js';

/** The session whose limit a run counts against: its own, or for a hook's run that of the event which started it. */
export type LimitedSession = { sessionKey: string } | { originKey: string } | undefined;

interface ReservationRequest {
  id: string;
  tenant: string;
  sessionKey?: string;
  originKey?: string;
  share?: string;
  perTenant: number;
  perShare: number;
  holdMs: number;
}

/** How long a reservation outlasts the time that the hooks may take. It only ever expires if its process died. */
const SPARE_HOLD_MS = 30_000;

export const reserveRun = new Routine<ReservationRequest, 'reserved' | 'tenant full' | 'share full'>(
  'reserve_run',
  `
DECLARE
  tenant text := input->>'tenant';
  total bigint;
  own bigint;
BEGIN
  PERFORM pg_advisory_xact_lock(${RUN_LIMITS_LOCK}, hashtext(tenant));
  DELETE FROM run_reservations WHERE tenant_id = tenant AND expires_at <= now();
  IF EXISTS (SELECT FROM run_reservations WHERE id = input->>'id') THEN RETURN '"reserved"'; END IF;
  -- In one statement, so that a reservation which is just becoming a run is counted once.
  SELECT count(*), count(*) FILTER (WHERE same) INTO total, own FROM (
    SELECT session_key = input->>'sessionKey' OR (origin_key = input->>'originKey' AND NOT judging) AS same
    FROM runs WHERE tenant_id = tenant AND finished_at IS NULL
    UNION ALL SELECT share = input->>'share' FROM run_reservations WHERE tenant_id = tenant) AS taken;
  IF own >= (input->'perShare')::bigint THEN RETURN '"share full"'; END IF;
  IF total >= (input->'perTenant')::bigint THEN RETURN '"tenant full"'; END IF;
  INSERT INTO run_reservations (id, tenant_id, share, expires_at)
  SELECT input->>'id', id, input->>'share', now() + (input->'holdMs')::float8 * interval '1 ms'
  FROM tenants WHERE id = tenant;
  RETURN '"reserved"';
END`,
);

/**
 * Enforces the limits on unfinished runs, per tenant and per session. A place is reserved before the input goes to the
 * hooks, so that the limits hold under concurrent requests and no hook sees an input that is refused.
 */
@Injectable()
export class RunLimitsStore {
  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  /**
   * Throws a 429 if a limit is reached. `work` must either insert its run with the reservation or release it. Requests
   * with the same `repeatKey` create one run, and so share one reservation.
   */
  async withReservation<Result>(
    tenantId: string,
    { share, repeatKey }: { share: LimitedSession; repeatKey?: object },
    work: (reservationId: string) => Promise<Result>,
  ): Promise<Result> {
    const id = repeatKey ? this.digest(tenantId, repeatKey) : newId('rsv');
    await this.reserve(id, tenantId, share);
    try {
      return await work(id);
    } catch (error) {
      // If this fails too, the reservation expires.
      await this.release(id).catch(() => {});
      throw error;
    }
  }

  async release(reservationId: string): Promise<void> {
    await this.database.prisma.runReservation.deleteMany({ where: { id: reservationId } });
  }

  private digest(tenantId: string, value: object): string {
    return this.vault.digest(JSON.stringify([tenantId, value])).toString('base64url');
  }

  private async reserve(id: string, tenantId: string, share: LimitedSession): Promise<void> {
    const { unfinishedRuns, sessionRuns, chainMs } = this.settings.limits;
    // The runs that hooks start work in parallel, while a session's own runs take turns, so they get a higher limit.
    const byHooks = share !== undefined && 'originKey' in share;
    const perShare = byHooks ? Math.max(sessionRuns, Math.floor(unfinishedRuns / 2)) : sessionRuns;
    const outcome = await reserveRun.call(this.database, {
      // A session key that cannot be stored is rejected later, with a message that says why.
      ...(share && 'sessionKey' in share ? { sessionKey: storableText(share.sessionKey, Infinity) } : share),
      id,
      tenant: tenantId,
      share: share && this.digest(tenantId, share),
      perTenant: unfinishedRuns,
      perShare,
      holdMs: 2 * chainMs + SPARE_HOLD_MS,
    });
    if (outcome === 'reserved') return;
    const holder = byHooks ? "the hooks of one session's events" : 'a session';
    const limit = outcome === 'tenant full' ? `a tenant may have ${unfinishedRuns}` : `${holder} may have ${perShare}`;
    throw new Problem('rate_limited', `${limit} unfinished runs; wait for some to end, or cancel them`, {
      retryAfterSeconds: 5,
    });
  }
}
