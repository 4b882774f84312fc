import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { createDatabase, query } from '../../../../test/support/postgres.js';
import { startQueues } from '../../../../test/support/queues.js';
import { createLog } from '../observability/log.js';
import { Queues } from './queues.js';

const READY = Buffer.from('Z\0\0\0\x05I');
const FIELDS = 'SFATAL\0C57P01\0Mterminating connection\0\0';
const TERMINATED = Buffer.from(`E\0\0\0${String.fromCharCode(4 + FIELDS.length)}${FIELDS}`);

/** Ends the next `cuts` connections in the very packet that says they are ready, after the first `spared`. */
async function startProxy(databaseUrl: string) {
  const { hostname, port } = new URL(databaseUrl);
  const server = createServer((client) => {
    const upstream = connect(Number(port), hostname);
    let opening = true;
    for (const socket of [client, upstream]) socket.on('error', () => client.destroy());
    client.on('close', () => upstream.destroy()).pipe(upstream);
    upstream.on('end', () => client.end());
    upstream.on('data', (chunk: Buffer) => {
      const isReady = opening && chunk.subarray(-READY.length).equals(READY);
      if (isReady) opening = false;
      if (!isReady || proxy.spared-- > 0 || proxy.cuts === 0) return void client.write(chunk);
      proxy.cuts--;
      client.end(Buffer.concat([chunk, TERMINATED]));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const url = Object.assign(new URL(databaseUrl), { port: (server.address() as AddressInfo).port }).href;
  const proxy = { url, cuts: 0, spared: 0 };
  return proxy;
}

test('a consumer on PostgreSQL outlives connections that are cut just as they open', async () => {
  const database = await createDatabase();
  onTestFinished(() => database.drop());
  const proxy = await startProxy(database.url);
  const queues = new Queues({ databaseUrl: proxy.url }, createLog('silent'));
  onTestFinished(() => queues.close());
  const received: string[] = [];
  queues.consume<string>('work', (data) => void received.push(data));
  const producer = queues.producer<string>('work');
  const send = (data: string) => producer.send(data).then(() => received);
  await expect.poll(() => send('before')).toContain('before');

  proxy.cuts = 3;
  // BullMQ names its listening connection after the queue.
  await query(
    database.url,
    `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
     WHERE datname = current_database() AND application_name = 'work'`,
  );
  await expect.poll(() => proxy.cuts).toBe(0);
  await expect.poll(() => send('after')).toContain('after');
});

test('a consumer whose first connection fails does not spin, and is opened again', async () => {
  const database = await createDatabase();
  onTestFinished(() => database.drop());
  const proxy = await startProxy(database.url);
  // The first connection only makes the queue's tables.
  Object.assign(proxy, { spared: 1, cuts: 2 });
  await startQueues({ databaseUrl: proxy.url }).expectJobs();
  expect(proxy.cuts).toBe(0);
});

test('the queue works whatever options the URL has, its own search_path too', async () => {
  const database = await createDatabase();
  onTestFinished(() => database.drop());
  const options = encodeURIComponent('-c search_path=public -c statement_timeout=60s');
  const { lines, expectJobs } = startQueues({ databaseUrl: `${database.url}&options=${options}` });
  await expectJobs();
  expect(lines).toEqual([]);
});

test('a queue whose schema was dropped is reported once, and made again', async () => {
  const database = await createDatabase();
  onTestFinished(() => database.drop());
  const { lines, expectJobs } = startQueues({ databaseUrl: database.url });
  await expectJobs();
  await query(database.url, 'ALTER SCHEMA hookline_queues RENAME TO gone');
  await expectJobs();
  await expect
    .poll(() => lines)
    .toMatchObject([{ err: expect.stringContaining('does not exist') }, { msg: 'the queue is back' }]);
});
