// Every delivery leaves dead entries in the queue's indexes. PostgreSQL normally skips them and a vacuum removes them, but
// it can do neither while an older snapshot is open, as during a backup. A search that starts at the beginning of a hook's
// entries would then visit every delivery made since, and get slower by the minute.
//
// So a statement that looks at a hook's deliveries also reports where the live ones begin, and the next starts there. Both
// indexes are ordered by `due_at`, which a delivery gets afresh when it is leased and when it goes back to the queue.
//
// The floor of the leased deliveries is exact, since they are leased under the hook's lock. A sync hook's are the exception:
// one may go uncounted, but its sender does not wait for a free place anyway. A due delivery may be committed
// some time after it got its `due_at`, so that floor stays a second behind. If a commit takes even longer, the sweeper, which
// uses no floors, finds the delivery and lowers the floor.
//
// A line has a floor too: the `seq` of the last delivery that found it empty. Order depends on that one, so it must be exact.
// It is, since deliveries join a line under its lock. But after a failover the numbers may go back, so it holds only on the
// server that gave it.

/** In milliseconds, by the database's clock. */
export type Floors = [leased: number, due: number];

export type FloorsByHook = Record<string, Floors | undefined>;

function floorSql(hookId: string, index: number): string {
  return `timestamptz 'epoch' + coalesce((input->'floors'->(${hookId})->${index})::float8, 0) * interval '1 ms'`;
}

export function millisecondsSql(time: string): string {
  return `floor(extract(epoch FROM ${time}) * 1000)`;
}

/** SQL: the condition for a hook's deliveries that wait for a worker, now or later. It reads `input.floors`. */
export function waitingSql(hookId: string): string {
  return `hook_id = ${hookId} AND lease IS NULL AND due_at >= ${floorSql(hookId, 1)}`;
}

/** The variables that `inspectHookSql` sets. */
export const HOOK_VARIABLES = `
  running int;
  oldest_leased timestamptz;
  oldest_due timestamptz;
  floors jsonb;`;

/** SQL that counts a hook's leases, and finds its first waiting delivery and its new floors. Hold the hook's lock. */
export function inspectHookSql(hookId: string): string {
  return `
    SELECT count(*), min(due_at), (SELECT min(due_at) FROM pending_deliveries WHERE ${waitingSql(hookId)})
    INTO running, oldest_leased, oldest_due FROM pending_deliveries
    WHERE hook_id = ${hookId} AND lease_until IS NOT NULL AND due_at >= ${floorSql(hookId, 0)};
    floors := jsonb_build_array(
      ${millisecondsSql('least(oldest_leased, moment)')}, ${millisecondsSql(`least(oldest_due, moment - interval '1 s')`)});`;
}
