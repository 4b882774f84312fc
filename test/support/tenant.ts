import { createClient, type Schemas } from '#sdk';

export type EventInput = Partial<Schemas['BatchItem']>;
/** `url` is short for the config of an http hook. */
export type HookInput = Partial<Omit<Schemas['CreateHook'], 'config'>> & { url?: string; config?: object };
type DeliveryQuery = { hookId?: string; eventId?: string; status?: Schemas['Delivery']['status']; limit?: number };

/** The data of a call that must succeed. */
export async function ok<Data>(call: Promise<{ data?: Data; error?: unknown; response: Response }>): Promise<Data> {
  const { data, error, response } = await call;
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}: ${JSON.stringify(error)}`);
  return data as Data;
}

/** A request that the typed client would not allow. A text or Buffer body is sent as it is. */
export async function rawRequest(url: string, method: string, body?: unknown, headers: Record<string, string> = {}) {
  const sent = body === undefined || typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body);
  const response = await fetch(url, {
    method,
    body: sent,
    headers: { ...(sent !== undefined && { 'content-type': 'application/json' }), ...headers },
  });
  const text = await response.text();
  const isJson = response.headers.get('content-type')?.includes('json');
  return {
    status: response.status,
    headers: response.headers,
    text,
    body: (isJson ? JSON.parse(text) : undefined) as any,
  };
}

/** One tenant's side of the API, with defaults for what a test does not care about. */
export function tenantAt(url: string, { id, apiKey }: { id: string; apiKey: string }) {
  const client = createClient({ url, apiKey });
  const complete = (event: EventInput) => ({ type: 'message.generate', ...event });
  let hooks = 0;
  return {
    id,
    apiKey,
    client,
    request: (method: string, path: string, body?: unknown, headers?: Record<string, string>) =>
      rawRequest(url + path, method, body, { authorization: `Bearer ${apiKey}`, ...headers }),
    addHook({ url: target, config, ...hook }: HookInput) {
      const body = {
        name: `hook-${++hooks}`,
        kind: 'http',
        events: ['*'],
        ...hook,
        config: { url: target, ...config },
      };
      return ok(client.POST('/v1/hooks', { body: body as Schemas['CreateHook'] }));
    },
    changeHook: (hookId: string, body: Schemas['UpdateHook']) =>
      ok(client.PATCH('/v1/hooks/{id}', { params: { path: { id: hookId } }, body })),
    hook: (hookId: string) => ok(client.GET('/v1/hooks/{id}', { params: { path: { id: hookId } } })),
    send({ idempotencyKey, ...event }: EventInput = {}) {
      const header = idempotencyKey === undefined ? {} : { 'Idempotency-Key': String(idempotencyKey) };
      return ok(client.POST('/v1/events', { params: { header }, body: complete(event) }));
    },
    async sendBatch(events: EventInput[]) {
      const { results } = await ok(client.POST('/v1/events/batch', { body: { events: events.map(complete) } }));
      return results.map((result) => {
        if ('error' in result) throw new Error(result.error.detail);
        return result;
      });
    },
    async deliveries(query: DeliveryQuery = {}) {
      return (await ok(client.GET('/v1/deliveries', { params: { query: { limit: 1000, ...query } } }))).items;
    },
    delivery: (deliveryId: string) => ok(client.GET('/v1/deliveries/{id}', { params: { path: { id: deliveryId } } })),
  };
}

export type Tenant = ReturnType<typeof tenantAt>;
