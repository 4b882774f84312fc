import { randomBytes, randomUUID } from 'node:crypto';
import fastify, { type FastifyRequest } from 'fastify';
import { Agent } from 'undici';
import { decodeSecret, newSecret, signatureHeaders } from '../../../../libs/hooks/src/signing.js';

// What the relay and the textbook design share: as much of Hookline's API as the comparison calls, and the signed POST.
// Tenants and hooks are read from memory, as they would be from a warm cache.

export interface Hook {
  id: string;
  tenantId: string;
  mode: 'async' | 'blocking';
  events: string[];
  url: URL;
  key: Buffer;
}

export interface Event {
  id: string;
  tenantId: string;
  type: string;
  sessionKey?: string;
  verdict: 'allow' | 'block';
  /** As it is delivered. */
  body: string;
}

export interface Design {
  saveHook?(hook: Hook): Promise<unknown>;
  /** Takes an event that the blocking hooks have judged, with the hooks that are owed it. The caller waits for this. */
  accept(event: Event, hooks: Hook[]): Promise<unknown> | undefined;
}

const TIMEOUT_MS = 10_000;
const EVENT_SCHEMA = {
  type: 'object',
  required: ['type', 'data'],
  properties: { type: { type: 'string' }, sessionKey: { type: 'string' }, data: { type: 'object' } },
};

const dispatcher = new Agent({ connections: 64, headersTimeout: TIMEOUT_MS, bodyTimeout: TIMEOUT_MS });

export async function postSigned({ url, key }: Hook, eventId: string, text: string) {
  const body = Buffer.from(text);
  const headers = { 'content-type': 'application/json', ...signatureHeaders(eventId, body, [key], Date.now()) };
  const answer = await dispatcher.request({ method: 'POST', origin: url.origin, path: url.pathname, headers, body });
  return { status: answer.statusCode, answer: await answer.body.text() };
}

async function judge(hooks: Hook[], eventId: string, body: string): Promise<Event['verdict']> {
  for (const hook of hooks) {
    const { status, answer } = await postSigned(hook, eventId, body);
    if (status !== 200 || (answer && JSON.parse(answer).verdict === 'block')) return 'block';
  }
  return 'allow';
}

export async function serve(design: Design): Promise<void> {
  const tenants = new Map<string | undefined, { id: string; hooks: Hook[] }>();
  const app = fastify();

  function tenantOf({ headers }: FastifyRequest) {
    const tenant = tenants.get(headers.authorization);
    if (tenant) return tenant;
    throw Object.assign(new Error('Unknown API key'), { statusCode: 401 });
  }

  app.post('/v1/tenants', () => {
    const [id, apiKey] = [randomUUID().replaceAll('-', ''), randomBytes(24).toString('hex')];
    tenants.set(`Bearer ${apiKey}`, { id, hooks: [] });
    return { id, apiKey };
  });

  app.post<{ Body: Pick<Hook, 'mode' | 'events'> & { config: { url: string } } }>('/v1/hooks', async (request) => {
    const { id: tenantId, hooks } = tenantOf(request);
    const { mode, events, config } = request.body;
    const secret = newSecret();
    const hook = { id: randomUUID(), tenantId, mode, events, url: new URL(config.url), key: decodeSecret(secret)! };
    await design.saveHook?.(hook);
    hooks.push(hook);
    return { id: hook.id, secret };
  });

  type Posted = Pick<Event, 'type' | 'sessionKey'> & { data: object };
  app.post<{ Body: Posted }>('/v1/events', { schema: { body: EVENT_SCHEMA } }, async (request) => {
    const { id: tenantId, hooks } = tenantOf(request);
    const { type, sessionKey, data } = request.body;
    const listening = (mode: Hook['mode']) => hooks.filter((hook) => hook.mode === mode && hook.events.includes(type));
    const id = randomUUID();
    const body = JSON.stringify({ id, type, timestamp: new Date().toISOString(), sessionKey, metadata: {}, data });
    const verdict = await judge(listening('blocking'), id, body);
    const owed = verdict === 'allow' ? listening('async') : [];
    await design.accept({ id, tenantId, type, sessionKey, verdict, body }, owed);
    return { id, verdict };
  });

  console.log(`The design is ready at ${await app.listen({ host: '127.0.0.1', port: 0 })}`);
}
