import type { Account } from './ledger.js';
import type { Rig } from './rig.js';

/** A tenant's past. Its events are numbered from 0, evenly spaced in time. */
export interface History {
  /** Its first hook got the deliveries. */
  account: Account;
  startMs: number;
  stepMs: number;
  /** If set, it is still owed every event of BACKLOG_TYPE: a tenth of them all. */
  deadHookId?: string;
  /** PostgreSQL has not analysed it yet. */
  isNew?: boolean;
}

export const DAY_MS = 86_400_000;
export const BACKLOG_TYPE = 'tool.post_execute';
export const SEEDED_TABLES = ['events', 'sessions', 'settled_deliveries', 'attempts', 'pending_deliveries'];
const CHUNK = 50_000;

/** SQL for the ten characters of time that open an id. */
const ID_TIME = Array.from(
  { length: 10 },
  (_, place) => `chr(get_byte('0123456789abcdefghjkmnpqrstvwxyz', ((ms >> ${45 - 5 * place}) & 31)::int))`,
).join(' || ');

// Each list filter has common and rare values to find, and one type was common only long ago.
// Sessions hold up to 20 events, and 50 run side by side.
const SEED = `
WITH timed AS (
  SELECT n, $4::bigint + n * $5::bigint AS ms FROM generate_series($6::bigint, $7::bigint - 1) AS n
), past AS MATERIALIZED (
  SELECT n, to_timestamp(ms / 1000.0) AS at, ${ID_TIME} || lpad(to_hex(n), 15, '0') AS stem,
    CASE WHEN n % 10 = 0 THEN '${BACKLOG_TYPE}' WHEN n % 1000 = 1 THEN 'cron.execute'
         WHEN n % 1000 = 3 THEN 'hookline.delivery.failed' WHEN n % 4 = 2 AND n < 50000 THEN 'agent.think'
         WHEN n % 2 = 0 THEN 'message.receive'
         ELSE 'message.generate' END AS type,
    CASE WHEN n % 500 = 5 THEN 'block' WHEN n % 200 = 7 THEN 'mute' ELSE 'allow' END AS verdict,
    CASE WHEN n % 1000 <> 3 THEN 'past:' || (n / 1000 * 50 + n % 50) END AS session,
    n % 500 = 9 AS failed
  FROM timed
), stored AS (
  INSERT INTO events (tenant_id, id, type, notice, session_key, user_key, verdict, body)
  SELECT $1, 'evt_' || stem || '0', type, starts_with(type, 'hookline.'), session, NULL, verdict, convert_to(concat(
    '{"id":"evt_', stem, '0","type":"', type,
    '","timestamp":"', to_char(at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"'),
    '","sessionKey":', coalesce('"' || session || '"', 'null'),
    ',"actor":', $8::text, ',"metadata":{},"data":{},"verdict":"', verdict, '"}'), 'UTF8')
  FROM past RETURNING id, type, octet_length(body) AS size
), touched AS (
  INSERT INTO sessions (tenant_id, key, id, active_at)
  SELECT $1, session, 'ses_' || min(stem COLLATE "C") || '0', max(at) FROM past WHERE session IS NOT NULL GROUP BY session
  ON CONFLICT (tenant_id, key) DO UPDATE SET active_at = excluded.active_at
), delivered AS (
  SELECT * FROM past WHERE verdict <> 'block' AND session IS NOT NULL
), settled AS (
  INSERT INTO settled_deliveries (tenant_id, id, hook_id, event_id, status, attempts, settled_at)
  SELECT $1, 'dlv_' || stem || '0', $2, 'evt_' || stem || '0', CASE WHEN failed THEN 'failed' ELSE 'delivered' END, 1, at
  FROM delivered
), attempted AS (
  INSERT INTO attempts (delivery_id, number, started_at, duration_ms, status_code, error, response)
  SELECT 'dlv_' || stem || '0', 1, at, 3, CASE WHEN failed THEN 500 ELSE 200 END,
         CASE WHEN failed THEN 'the receiver answered 500 Internal Server Error' END, ''
  FROM delivered
)
INSERT INTO pending_deliveries (id, tenant_id, hook_id, event_id, status, size, due_at, attempts, step, owed, uncertain)
SELECT 'dlv_' || substr(id, 5, 25) || '1', $1, $3, id, 'pending', size, now(), 0, 0, 0, false
FROM stored WHERE type = '${BACKLOG_TYPE}' AND $3::text IS NOT NULL`;

/** Writes the events from `from` up to `to` as Hookline would have, with sessions, deliveries and attempts. */
export async function seed(rig: Rig, history: History, from: number, to: number): Promise<void> {
  const { account, deadHookId, startMs, stepMs } = history;
  const [key] = (await rig.call(account, 'GET', '/v1/keys')).items;
  const actor = JSON.stringify({ type: 'key', id: key.id, name: key.name });
  await rig.sql(`SET work_mem = '64MB'`);
  for (let first = from; first < to; first += CHUNK) {
    const range = [first, Math.min(first + CHUNK, to)];
    await rig.sql(SEED, [account.id, account.hooks[0]!.id, deadHookId, startMs, stepMs, ...range, actor]);
  }
  // Real history was vacuumed and flushed long ago; that work must not fall into a measurement.
  await rig.sql(`VACUUM ${history.isNew ? '' : 'ANALYZE'} ${SEEDED_TABLES.join()}`);
  await rig.sql('CHECKPOINT');
}
