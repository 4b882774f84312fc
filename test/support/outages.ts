import { Redis } from 'ioredis';
import { query, type TestPostgres } from './postgres.js';

/** Stops processes that the test started, and returns what lets them go on. */
export function freeze(...pids: number[]): () => void {
  const signal = (name: NodeJS.Signals) => {
    for (const pid of pids) {
      try {
        process.kill(pid, name);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
      }
    }
  };
  const thaw = () => {
    process.off('exit', thaw);
    signal('SIGCONT');
  };
  // A stopped process does not act on the signal that would end it.
  process.prependOnceListener('exit', thaw);
  signal('SIGSTOP');
  return thaw;
}

/** Freezes a server of the test's own, with every connection that it has. */
export async function freezePostgres({ url, pid }: TestPostgres): Promise<() => void> {
  const backends = await query<{ pid: number }>(
    url,
    `SELECT pid FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()`,
  );
  return freeze(pid, ...backends.map((backend) => backend.pid));
}

export async function cutConnections({ url }: TestPostgres): Promise<void> {
  await query(
    url,
    `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
     WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()`,
  );
}

export async function flushRedis({ url }: { url: string }): Promise<void> {
  const client = new Redis(url);
  try {
    await client.flushall();
    await client.script('FLUSH');
  } finally {
    client.disconnect();
  }
}

/** Has a server whose disk is full need another segment of its write-ahead log, for want of which it crashes. */
export async function crashOnFullDisk(url: string): Promise<void> {
  await query(url, `SELECT pg_logical_emit_message(true, '', repeat('x', 17000000))`).catch(() => {});
}
