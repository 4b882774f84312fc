import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { expect, onTestFinished, test } from 'vitest';
import { LargeBodies } from './large-bodies.js';

const BYTES = 1024 * 1024;
const body = Buffer.from(`[${'0,'.repeat(20_000)}0]`);

/** Pipelined requests on one connection, none of them answered. Only the first one's response has the socket. */
async function pipeline(count: number, { ingests = true } = {}) {
  const routeOptions = { config: { access: { ingests } } };
  const exchanges: [FastifyRequest, FastifyReply][] = [];
  const server = createServer((request: IncomingMessage, response: ServerResponse) => {
    exchanges.push([{ raw: request, body, routeOptions } as FastifyRequest, { raw: response } as FastifyReply]);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const client = connect((server.address() as AddressInfo).port, '127.0.0.1');
  onTestFinished(() => {
    client.destroy();
    server.close();
  });
  client.write('GET / HTTP/1.1\r\nHost: test\r\n\r\n'.repeat(count));
  await expect.poll(() => exchanges.length).toBe(count);
  async function hangUp() {
    client.destroy();
    await once(exchanges[0]![1].raw, 'close');
  }
  return { exchanges, hangUp };
}

test.each(['before', 'after'])(
  'a pipelined request whose caller hangs up %s its admission keeps no bytes',
  async (when) => {
    const bodies = new LargeBodies(BYTES);
    const { exchanges, hangUp } = await pipeline(2);
    if (when === 'before') await hangUp();
    bodies.admit(...exchanges[1]!, BYTES);
    if (when === 'after') await hangUp();
    const next = await pipeline(1);
    expect(() => bodies.admit(...next.exchanges[0]!, BYTES)).not.toThrow();
  },
);

test('a body of many values waits for room, and gets that of pipelined requests whose caller hangs up', async () => {
  const bodies = new LargeBodies(BYTES);
  const { exchanges, hangUp } = await pipeline(3);
  for (const exchange of exchanges.slice(1)) await bodies.beforeParsing(...exchange);
  let hasStarted = false;
  const waiting = await pipeline(1);
  const started = bodies.beforeParsing(...waiting.exchanges[0]!)!.then(() => (hasStarted = true));
  await pipeline(1);
  expect(hasStarted).toBe(false);
  await hangUp();
  await expect(started).resolves.toBe(true);
}, 15_000);

test('a body that is no event counts for its copies', async () => {
  async function admitTwo(ingests: boolean) {
    const bodies = new LargeBodies(BYTES);
    for (const exchange of (await pipeline(2, { ingests })).exchanges) bodies.admit(...exchange, BYTES / 4);
  }
  await expect(admitTwo(true)).resolves.toBeUndefined();
  await expect(admitTwo(false)).rejects.toThrow('too many large requests');
});
