// A tenant whose app talks to a model through the proxy.

import { expect } from 'vitest';
import { bodyOf } from './customers.js';
import type { Gateway } from './gateway.js';
import { type Script, type StandInOptions, startModelStandIn } from './model-stand-in.js';
import type { Answer, Format, Prompt } from './proxy-formats.js';
import { type Respond, startReceiver } from './receiver.js';
import { type HookInput, rawRequest } from './tenant.js';

export const CARD = '4111 1111 1111 1111';
export const TOOLS = ['lookup', 'charge', 'refund'].map((name) => ({ name, description: `Does a ${name}.` }));

export const user = (content: unknown) => ({ role: 'user', content });
export const assistant = (content: unknown) => ({ role: 'assistant', content });

export interface ChatOptions extends Partial<Pick<Prompt, 'system' | 'tools' | 'items'>> {
  headers?: Record<string, string>;
  /** Further fields of each request. */
  fields?: object;
  signal?: AbortSignal;
}

export async function startProxy(
  gateway: Pick<Gateway, 'url' | 'addTenant'>,
  { format, stream = false, service }: { format: Format; stream?: boolean } & Pick<StandInOptions, 'service'>,
  script: Script = 'Fine.',
) {
  const [tenant, model] = await Promise.all([
    gateway.addTenant(),
    startModelStandIn(script, { forApps: true, service }),
  ]);
  const call = (method: string, path: string, body?: object) => bodyOf(tenant.request(method, `/v1/${path}`, body));
  const [key] = await Promise.all([
    call('POST', 'keys', { name: 'app', scopes: ['proxy'] }),
    call('POST', 'connections', model.connection(format.kind, 'model')),
  ]);
  const list = async (path: string): Promise<any[]> => (await call('GET', path)).items;
  const rule = (events: string[], config: object, more?: HookInput) =>
    tenant.addHook({ kind: 'rule', events, config, ...more });
  const headersFor = (apiKey: string): Record<string, string> =>
    format.kind === 'anthropic'
      ? { 'x-api-key': apiKey, 'anthropic-version': '2023-06-01' }
      : { authorization: `Bearer ${apiKey}` };

  async function pendingApproval() {
    await expect.poll(() => list('approvals?status=pending')).toHaveLength(1);
    return (await list('approvals?status=pending'))[0];
  }

  /** An app's conversation. As any app does, it keeps its own originals and sends them all each time. */
  function chat({ items: earlier = [], headers, fields, signal, ...prompt }: ChatOptions = {}) {
    const items = [...earlier];
    let last: Answer | undefined;

    const watchedFetch: typeof fetch = async (url, init) => {
      const response = await fetch(url, init);
      const decoder = new TextDecoder();
      const watch = new TransformStream<Uint8Array, Uint8Array>({
        transform(chunk, next) {
          conversation.received += decoder.decode(chunk, { stream: true });
          next.enqueue(chunk);
        },
      });
      return new Response(response.body!.pipeThrough(watch), response);
    };

    async function send(...added: object[]) {
      items.push(...added);
      conversation.received = '';
      last = await format.send(
        { ...format.body({ model: model.model, items, ...prompt }), ...(stream && format.withUsage), ...fields },
        {
          client: { baseURL: proxy.baseUrl(), apiKey: proxy.apiKey, maxRetries: 0, fetch: watchedFetch },
          request: { headers, signal },
          stream,
        },
      );
      items.push(...last.items);
      return last;
    }

    const conversation = {
      items,
      /** Every byte of the latest answer so far. */
      received: '',
      send,
      say: (content: unknown) => send(user(content)),
      /** Gives a result for each call of the latest answer. */
      giveResults: (...outputs: string[]) =>
        send(...format.results(last!.calls.map(({ id }, index) => ({ id, output: outputs[index]! })))),
    };
    return conversation;
  }

  const proxy = {
    tenant,
    model,
    keyId: key.id as string,
    apiKey: key.apiKey as string,
    /** Of the process that the app talks to. May be replaced at any time. */
    url: gateway.url,
    baseUrl: (connection = 'model'): string => `${proxy.url}/v1/proxy/${connection}`,
    call,
    list,
    chat,
    rule,
    headersFor,
    pendingApproval,

    /** The body of a request with this history. */
    body: (items: object[], more?: Partial<Prompt>) => ({
      ...format.body({ model: model.model, items, ...more }),
      ...(stream && { stream, ...format.withUsage }),
    }),
    /** A request with no client in between. */
    request: (method: string, path: string, body?: unknown, headers?: object): ReturnType<typeof rawRequest> =>
      rawRequest(proxy.baseUrl() + path, method, body, { ...headersFor(proxy.apiKey), ...headers }),
    post: (body: unknown, headers?: object): ReturnType<typeof rawRequest> =>
      proxy.request('POST', format.path, body, headers),

    /** Puts a server whose every byte the test writes in the model's place. */
    async replaceModel(respond: Respond = () => ({ status: 418, body: {} })) {
      const upstream = await startReceiver(respond);
      await call('PATCH', 'connections/model', { baseUrl: upstream.url, apiKey: model.apiKey, headers: {} });
      return upstream;
    },

    /** The exact text of the model's latest request. */
    sent: () => model.requests.at(-1)!.text,
    /** The tenant's events, oldest first. */
    events: async (query = '') => (await list(`events?limit=200&${query}`)).toReversed(),

    redactCards: (events = ['*']) => rule(events, { redact: [{ preset: 'card' }] }),
    /** A blocking hook that answers what `answer` gives for an event. */
    async httpHook(events: string[], answer: (event: any) => object | void | Promise<object | void>, more?: HookInput) {
      const receiver = await startReceiver(async (event) => ({ body: (await answer(event)) ?? {} }));
      await tenant.addHook({ url: receiver.url, mode: 'blocking', events, timeoutMs: 50_000, ...more });
      return receiver;
    },
    /** Decides the approval that is waiting, or the next to come. */
    async decide(approve: boolean, reason?: string) {
      await call('POST', `approvals/${(await pendingApproval()).id}/decision`, { approve, reason });
    },
  };
  return proxy;
}

export type Proxy = Awaited<ReturnType<typeof startProxy>>;

/** The error of a call that must fail. It may be awaited later. */
export function failureOf(call: Promise<unknown>): Promise<Error & { status?: number }> {
  return call.then(
    (answer) => expect.unreachable(`it answered ${JSON.stringify(answer)}`),
    (error) => error,
  );
}
