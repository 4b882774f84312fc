import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect } from 'vitest';
import { createDatabase } from '../support/postgres.js';
import { startGateway } from '../support/gateway.js';
import { listenAsReceiver } from '../support/receiver.js';
import { removeScratch, scratchFolder } from '../support/scratch.js';

/** A gateway that can reach its database, `sink`, what `allow` is told of, and nothing else. */
export async function startFencedGateway() {
  const folder = scratchFolder('fence');
  const file = join(folder, 'listeners');
  const allow = (url: string) => appendFileSync(file, `${new URL(url).hostname}:${new URL(url).port || 5432}\n`);
  const server = createServer((request, response) => request.resume().on('end', () => response.end('{}')));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const sink = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const database = await createDatabase();
  [sink, database.url].forEach(allow);
  const fence = new URL('fence.mjs', import.meta.url).href;
  const gateway = await startGateway({
    env: { DATABASE_URL: database.url, NODE_OPTIONS: `--import ${fence}`, FUZZ_LISTENERS: file },
  });
  let seen = 0;
  return {
    ...gateway,
    sink,
    allow,
    /** Those logged since the last call. */
    errors(): string[] {
      const output = gateway.processes[0]!.output();
      const lines = output.slice(seen).split('\n');
      seen = output.length;
      return lines
        .filter((line) => /"level":"?(error|fatal|[56]0)|^ERROR/.test(line))
        .map((line) => line.slice(0, 900));
    },
    async stop() {
      await gateway.stop();
      server.close().closeAllConnections();
      await database.drop();
      removeScratch(folder);
    },
  };
}

export type FencedGateway = Awaited<ReturnType<typeof startFencedGateway>>;

/** Fails unless the fence holds. It tries only a listener of its own that the gateway was not given, and its name. */
export async function proveFence(gateway: FencedGateway) {
  expect(gateway.processes[0]!.output()).toContain('The fence is up.');
  const [tenant, receiver] = await Promise.all([gateway.addTenant(), listenAsReceiver()]);
  try {
    const { port } = new URL(receiver.url);
    const hosts = [`127.0.0.1:${port}`, `localhost:${port}`];
    for (const host of hosts) await tenant.addHook({ url: `http://${host}`, mode: 'blocking', onFailure: 'allow' });
    await tenant.send();
    const stopped: string[] = [];
    const expected = hosts.map((host) => `ERROR: the fence stopped a connection to ${host}`);
    await expect.poll(() => (stopped.push(...gateway.errors()), stopped)).toEqual(expect.arrayContaining(expected));
    expect(receiver.requests).toEqual([]);
  } finally {
    receiver.close();
  }
}
