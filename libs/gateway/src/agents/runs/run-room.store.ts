import { Inject, Injectable } from '@nestjs/common';
import { newId, Problem } from '#contracts';
import { Database, Routine, type Settings, storableText, Vault } from '#platform';
import { RUN_ROOM_LOCK, SETTINGS } from '../../infra/index.js';

/** The session that a run counts against: its own, or for a hook's run that of the event which started it. */
export type RunShare = { sessionKey: string } | { originKey: string } | undefined;

interface Reserving {
  id: string;
  tenant: string;
  sessionKey?: string;
  originKey?: string;
  share?: string;
  perTenant: number;
  perShare: number;
  holdMs: number;
}

/** Beyond the time that the hooks may take. It matters only if the process dies meanwhile. */
const SPARE_HOLD_MS = 30_000;

export const reserveRun = new Routine<Reserving, 'reserved' | 'tenant full' | 'share full'>(
  'reserve_run',
  `
DECLARE
  tenant text := input->>'tenant';
  total bigint;
  own bigint;
BEGIN
  PERFORM pg_advisory_xact_lock(${RUN_ROOM_LOCK}, hashtext(tenant));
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

/** The limits on unfinished runs. A place is reserved first, so that they are exact and no hook sees a refused input. */
@Injectable()
export class RunRoomStore {
  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  /**
   * Throws a 429 if there is no room. The work must store its run with the reservation, or else release that.
   * Requests with the same `repeatKey` make one run, and so share a place.
   */
  async withPlace<Result>(
    tenantId: string,
    { share, repeatKey }: { share: RunShare; repeatKey?: object },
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

  private async reserve(id: string, tenantId: string, share: RunShare): Promise<void> {
    const { unfinishedRuns, sessionRuns, chainMs } = this.settings.limits;
    // Hooks' runs work side by side, so a session has use for more of them than of its own, which take turns.
    const byHooks = share !== undefined && 'originKey' in share;
    const perShare = byHooks ? Math.max(sessionRuns, Math.floor(unfinishedRuns / 2)) : sessionRuns;
    const outcome = await reserveRun.call(this.database, {
      // A key that cannot be stored is refused later, with the cause.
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
