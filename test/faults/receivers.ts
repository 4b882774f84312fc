import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Ledger } from './ledger.js';
import type { Random } from './random.js';

/** `slow` is still healthy: it keeps attempts in flight long enough for a fault to meet them. */
export type Behaviour = 'healthy' | 'slow' | 'hang' | 'reset' | 'flap';

const SLOW_MS = 250;
const FLAP_MS = 300;

/** Every hook's endpoint, told apart by path. Each request goes into the ledger as it arrives. */
export async function startReceivers(ledger: Ledger, random: Random) {
  async function receive(request: IncomingMessage, response: ServerResponse) {
    // A sender that was killed may leave half a request.
    const event: any = await json(request).catch(() => undefined);
    if (!event) return void response.destroy();
    const at = Date.now();
    const { behaviour } = receivers;
    const flapsDown = behaviour === 'flap' && Math.floor(at / FLAP_MS) % 2 === 0;
    const accepted = behaviour !== 'hang' && behaviour !== 'reset' && !flapsDown;
    ledger.arrivals.push({ hook: request.url!.slice(1), key: event.data.key, eventId: event.id, at, accepted });
    if (behaviour === 'reset') response.socket?.resetAndDestroy();
    if (flapsDown) response.writeHead(random.pick([500, 502, 503])).end();
    if (!accepted) return;
    await sleep(behaviour === 'slow' ? SLOW_MS : random.between(0, 20));
    response.end();
  }
  const server = createServer((request, response) => void receive(request, response));
  await once(server.listen({ port: 0, host: '127.0.0.1' }), 'listening');
  const receivers = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    behaviour: 'healthy' as Behaviour,
    close: () => server.close().closeAllConnections(),
  };
  return receivers;
}

export type Receivers = Awaited<ReturnType<typeof startReceivers>>;
