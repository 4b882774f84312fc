// Sets up the `given` of a case in cases.yaml: a new tenant with its hooks, a model, a person who decides approvals, and
// a proxy between the SDK and the gateway that counts requests and breaks those that it is told to.
import { once } from 'node:events';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Hookline, type Schemas } from '#sdk';
import type { Gateway } from '../support/gateway.js';
import { listenAsModel } from '../support/model-stand-in/server.js';
import { listenAsReceiver } from '../support/receiver.js';
import type { HookInput, Tenant } from '../support/tenant.js';

/** With `lose`, the gateway handles the request and the connection breaks before its answer. */
type Fault =
  | 'pass'
  | 'lose'
  | 'hang'
  | { cutAfter: number; cleanly?: boolean }
  | { status: number; headers?: Record<string, string>; body?: object };

export interface Given {
  /** Rules on `tool.pre_execute`, unless they say otherwise. */
  hooks?: HookInput[];
  /** Those of the SDK's key. Unset: all. */
  scopes?: Schemas['CreateKey']['scopes'];
  /** What becomes of the first requests, in order. */
  faults?: Fault[];
  /** What becomes of all later ones. */
  outage?: Fault;
  /** Decides each approval once the SDK waits for it. */
  person?: 'approves' | 'denies';
  /** Makes the agent `clerk`, whose model calls a tool and then answers this. */
  modelSays?: string;
  /** Has the gateway sign a request, after a rotation if there is `overlapMs`, and then tampers with it. */
  webhook?: { signature: 'hmac' | 'ed25519'; overlapMs?: number; append?: string; headers?: Record<string, string> };
}

export async function setStage(gateway: Gateway, given: Given = {}) {
  const tenant = await gateway.addTenant();
  const direct = new Hookline({ url: gateway.url, apiKey: tenant.apiKey });
  for (const hook of given.hooks ?? []) await tenant.addHook({ kind: 'rule', events: ['tool.pre_execute'], ...hook });
  const model = given.modelSays === undefined ? undefined : await addAgent(direct, given.modelSays);
  const webhook = given.webhook && (await captureWebhook(tenant, given.webhook));
  const { scopes } = given;
  const apiKey = scopes
    ? (await direct.request('POST', '/v1/keys', { body: { name: 'sdk', scopes } })).apiKey
    : tenant.apiKey;
  const proxy = await startProxy(gateway.url, given, (path) => {
    const id = /^\/v1\/approvals\/([^/?]+)/.exec(path)?.[1];
    const decision = { approve: given.person === 'approves', reason: 'decided in a test' };
    if (id && given.person) void tenant.request('POST', `/v1/approvals/${id}/decision`, decision);
  });

  return {
    /** What the SDK's side of the case needs. */
    scene: { url: proxy.url, directUrl: gateway.url, apiKey, webhook },
    async observe() {
      const { requests } = proxy;
      const [events, approvals] = await Promise.all([
        direct.request('GET', '/v1/events', { query: { limit: 1000 } }),
        direct.request('GET', '/v1/approvals'),
      ]);
      return {
        requests: requests.length,
        idempotencyKeys: new Set(requests.map(({ key }) => key).filter(Boolean)).size,
        obeyedRetryAfter: requests.every(({ at }, index) => at >= (requests[index - 1]?.retryAt ?? 0)),
        stored: events.items.filter(({ type }) => !type.startsWith('hookline.')).reverse(),
        approvals: approvals.items.map(({ status }) => status).reverse(),
        modelCalls: model?.calls(),
      };
    },
    close() {
      proxy.close();
      model?.close();
    },
  };
}

export type Stage = Awaited<ReturnType<typeof setStage>>;

async function addAgent(hookline: Hookline, text: string) {
  let calls = 0;
  const model = await listenAsModel(({ turn }) => {
    calls++;
    return turn === 0 ? { thinking: 'Look first.', toolCalls: [{ name: 'lookup', input: {} }] } : { text, fragment: 2 };
  });
  const tool = await listenAsReceiver(() => ({ body: 'shipped' }));
  await hookline.request('POST', '/v1/tools', {
    body: { name: 'lookup', description: 'Finds an order.', url: tool.url },
  });
  const connection = model.connection('openai', 'model') as Schemas['CreateConnection'];
  await hookline.request('POST', '/v1/connections', { body: connection });
  await hookline.request('POST', '/v1/agents', {
    body: { name: 'clerk', connection: 'model', model: model.model, tools: ['lookup'] },
  });
  return {
    calls: () => calls,
    close() {
      model.close();
      tool.close();
    },
  };
}

async function captureWebhook(tenant: Tenant, { signature, overlapMs, ...changes }: NonNullable<Given['webhook']>) {
  const receiver = await listenAsReceiver();
  try {
    const hook = { url: receiver.url, mode: 'blocking' as const, config: { signature } };
    const own = await tenant.addHook({ ...hook, events: ['order.paid'] });
    const another = await tenant.addHook({ ...hook, events: ['order.other'] });
    const rotation =
      overlapMs === undefined
        ? undefined
        : await tenant.request('POST', `/v1/hooks/${own.id}/rotate-secret`, { overlapMs });
    await tenant.send({ type: 'order.paid', data: '谢谢 🙂' });
    const { body, headers } = receiver.requests[0]!;
    return {
      body: body + (changes.append ?? ''),
      headers: { ...headers, ...changes.headers },
      keys: { first: own.secret, rotated: rotation?.body.secret, another: another.secret } as Record<string, string>,
      endpoints: { own: own.id, another: another.id } as Record<string, string>,
    };
  } finally {
    receiver.close();
  }
}

async function startProxy(target: string, { faults = [], outage = 'pass' }: Given, onForward: (path: string) => void) {
  const requests: { key?: unknown; at: number; retryAt?: number }[] = [];

  function handle(incoming: IncomingMessage, response: ServerResponse) {
    const fault = faults[requests.length] ?? outage;
    const { method, url, headers } = incoming;
    const seen: (typeof requests)[number] = { key: headers['idempotency-key'], at: performance.now() };
    requests.push(seen);
    if (fault === 'hang') return;
    if (typeof fault === 'object' && 'status' in fault) {
      // A timer may fire a few milliseconds early.
      seen.retryAt = seen.at + Number(fault.headers?.['retry-after'] ?? 0) * 1000 - 5;
      incoming
        .resume()
        .on('end', () => response.writeHead(fault.status, fault.headers).end(JSON.stringify(fault.body)));
      return;
    }
    const outgoing = request(target + url, { method, headers, agent: false }, (answer) => {
      if (fault === 'lose') return void response.destroy();
      response.writeHead(answer.statusCode!, answer.headers);
      if (fault === 'pass') answer.pipe(response);
      else cutShort(answer, response, fault);
    });
    outgoing.on('error', () => response.destroy());
    response.on('close', () => outgoing.destroy());
    incoming.pipe(outgoing);
    onForward(url!);
  }

  const server = createServer(handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    close: () => server.close().closeAllConnections(),
  };
}

function cutShort(answer: IncomingMessage, response: ServerResponse, fault: { cutAfter: number; cleanly?: boolean }) {
  let left = fault.cutAfter;
  answer.on('data', (chunk: Buffer) => {
    if (left <= 0) return;
    const part = chunk.subarray(0, left);
    left -= part.length;
    if (left > 0) response.write(part);
    else if (fault.cleanly) response.end(part);
    else response.write(part, () => response.destroy());
  });
}
