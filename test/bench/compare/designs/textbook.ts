import { randomUUID } from 'node:crypto';
import { type Job, Queue, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import pg from 'pg';
import { type Hook, postSigned, serve } from './api.js';

// The usual design, done well. An event and its deliveries are one transaction, and each delivery is one BullMQ job,
// which reads its row, posts it, and records the attempt. Every step is one prepared statement.

const SCHEMA = `
  CREATE TABLE hooks (id uuid PRIMARY KEY, tenant_id uuid NOT NULL, url text NOT NULL, key bytea NOT NULL);
  CREATE TABLE events (
    id uuid PRIMARY KEY, tenant_id uuid NOT NULL, type text NOT NULL, session_key text, verdict text NOT NULL,
    body text NOT NULL, created_at timestamptz NOT NULL DEFAULT now());
  CREATE TABLE deliveries (
    id uuid PRIMARY KEY, event_id uuid NOT NULL REFERENCES events, hook_id uuid NOT NULL,
    status text NOT NULL DEFAULT 'pending', attempts int NOT NULL DEFAULT 0,
    updated_at timestamptz NOT NULL DEFAULT now());
  CREATE TABLE attempts (
    delivery_id uuid REFERENCES deliveries, number int, status int, answer text, duration_ms real NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(), PRIMARY KEY (delivery_id, number));
  CREATE INDEX events_of_tenant ON events (tenant_id, created_at);
  CREATE INDEX deliveries_of_event ON deliveries (event_id)`;
const MAX_ATTEMPTS = 5;
const ANSWER_KEPT = 1024;

const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL, max: 20 });
const hooks = new Map<string, Hook>();

function prepare<Row extends pg.QueryResultRow>(name: string, text: string) {
  return (...values: unknown[]) => pool.query<Row>({ name, text, values });
}

const insertHook = prepare('hook', 'INSERT INTO hooks VALUES ($1, $2, $3, $4)');
const insertEvent = prepare(
  'event',
  `WITH owed AS (
    INSERT INTO deliveries (event_id, id, hook_id) SELECT $1::uuid, * FROM unnest($7::uuid[], $8::uuid[]))
  INSERT INTO events VALUES ($1, $2, $3, $4, $5, $6)`,
);
const findPending = prepare<{ eventId: string; hookId: string; body: string }>(
  'pending',
  `SELECT event_id AS "eventId", hook_id AS "hookId", body FROM deliveries JOIN events ON events.id = event_id
  WHERE deliveries.id = $1 AND status = 'pending'`,
);
const recordAttempt = prepare(
  'attempt',
  `WITH counted AS (
    UPDATE deliveries SET attempts = attempts + 1, status = $2, updated_at = now() WHERE id = $1 RETURNING attempts)
  INSERT INTO attempts SELECT $1, attempts, $3, $4, $5 FROM counted`,
);

async function attempt({ data: { id }, attemptsMade }: Job<{ id: string }>): Promise<void> {
  const pending = (await findPending(id)).rows[0];
  if (!pending) return;
  const startedAt = performance.now();
  const posting = postSigned(hooks.get(pending.hookId)!, pending.eventId, pending.body);
  const { status, answer } = await posting.catch((error: Error) => ({ status: 0, answer: error.message }));
  const succeeded = Math.floor(status / 100) === 2;
  const afterFailure = attemptsMade + 1 < MAX_ATTEMPTS ? 'pending' : 'failed';
  const durationMs = performance.now() - startedAt;
  await recordAttempt(id, succeeded ? 'succeeded' : afterFailure, status, answer.slice(0, ANSWER_KEPT), durationMs);
  if (!succeeded) throw new Error(`The hook answered ${status}`);
}

const connect = () => new Redis(process.env.REDIS_URL!, { maxRetriesPerRequest: null });
const queue = new Queue('deliveries', {
  connection: connect(),
  defaultJobOptions: { attempts: MAX_ATTEMPTS, backoff: { type: 'exponential', delay: 1000 }, removeOnComplete: true },
});
const worker = new Worker(queue.name, attempt, { connection: connect(), concurrency: 50 }).on('error', console.error);
await Promise.all([pool.query(SCHEMA), queue.waitUntilReady(), worker.waitUntilReady()]);

await serve({
  saveHook(hook) {
    hooks.set(hook.id, hook);
    return insertHook(hook.id, hook.tenantId, hook.url.href, hook.key);
  },
  async accept({ id, tenantId, type, sessionKey, verdict, body }, owed) {
    const [deliveryIds, hookIds] = [owed.map(() => randomUUID()), owed.map((hook) => hook.id)];
    await insertEvent(id, tenantId, type, sessionKey, verdict, body, deliveryIds, hookIds);
    if (owed.length > 0) await queue.addBulk(deliveryIds.map((each) => ({ name: 'attempt', data: { id: each } })));
  },
});
