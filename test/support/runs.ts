import { onTestFinished } from 'vitest';
import { serverEvents } from '#sdk';
import type { Gateway } from './gateway.js';
import { type Protocol, startModelStandIn, type Turn } from './model-stand-in.js';
import { startReceiver } from './receiver.js';

export const ASIDE = 'Let me see to that.';
export const ANSWER = 'Your card was charged once, and the order is on its way to you. 谢谢';
const PATIENT = { timeoutMs: 60_000 };

interface SceneOptions {
  protocol?: Protocol;
  /** A blocking hook sees every event, so no text is streamed. */
  governed?: boolean;
  /** The first call at this point gets no answer until `release`. At `streaming`, it gets half of one. */
  holdAt?: string;
}

/**
 * A tenant whose agent looks something up, charges a card and answers. Each call that Hookline makes for it is a
 * point: `model 0`, `tool charge`, `tool.pre_execute charge`, `message.send`.
 */
export async function startScene(gateway: Gateway, { protocol = 'openai', governed, holdAt }: SceneOptions = {}) {
  const points: string[] = [];
  const count = (point: string) => points.filter((each) => each === point).length;
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  async function reach(point: string) {
    points.push(point);
    if (point === holdAt && count(point) === 1) await released;
  }

  const model = await startModelStandIn(async ({ turn }): Promise<Turn> => {
    await reach(`model ${turn}`);
    const toolCalls = ['lookup', 'charge'].map((name) => ({ name, input: {} }));
    if (turn === 0) return { thinking: 'First the order.', text: ASIDE, toolCalls };
    const hangs = holdAt === 'streaming' && count('model 1') === 1;
    return { text: ANSWER, fragment: 2, cut: hangs ? 'hang' : undefined };
  });
  let hungUp = 0;
  const charged: string[] = [];
  const receiver = await startReceiver(async ({ type, data, toolName, runId }, _, response) => {
    if (toolName === 'charge') charged.push(runId);
    response.once('close', () => (hungUp += Number(!response.writableEnded)));
    await reach(type ? [type, data.toolName ?? data.role].join(' ').trim() : `tool ${toolName}`);
    return { body: type ? {} : `${toolName} is done` };
  });

  const tenant = await gateway.addTenant();
  async function post(path: string, body: object) {
    const { status, text, body: made } = await tenant.request('POST', path, body);
    if (status >= 300) throw new Error(`${path} answered ${status}: ${text}`);
    return made;
  }
  await post('/v1/connections', model.connection(protocol, 'model'));
  for (const name of ['lookup', 'charge'])
    await post('/v1/tools', { name, description: name, url: receiver.url, readOnly: name === 'lookup', ...PATIENT });
  await post('/v1/agents', { name: 'clerk', connection: 'model', model: model.model, tools: ['lookup', 'charge'] });
  if (governed) await tenant.addHook({ url: receiver.url, mode: 'blocking', ...PATIENT });

  const run = async (id: string, wait = 0) => (await tenant.request('GET', `/v1/runs/${id}?wait=${wait}`)).body;
  return {
    tenant,
    model,
    count,
    charges: (id: string) => charged.filter((each) => each === id).length,
    release,
    post,
    run,
    /** Calls of tools and hooks that Hookline gave up on. */
    hungUp: () => hungUp,
    start: async (more: object = {}): Promise<string> =>
      (await post('/v1/runs', { agent: 'clerk', input: 'Pay for my order.', ...more })).id,
    /** Makes each call of `charge` wait for a person. */
    askBeforeCharging: () =>
      tenant.addHook({
        kind: 'rule',
        events: ['tool.pre_execute'],
        filter: 'data.toolName == "charge"',
        config: { verdict: 'ask', reason: 'it costs money' },
      }),
    /** Reads the run's stream into `events`, until it ends. */
    follow(id: string, { url = gateway.url, after }: { url?: string; after?: number } = {}) {
      const events: any[] = [];
      const leaving = new AbortController();
      const headers = { authorization: `Bearer ${tenant.apiKey}`, ...(after && { 'last-event-id': `${after}` }) };
      onTestFinished(() => leaving.abort());
      const ended = fetch(`${url}/v1/runs/${id}/stream`, { headers, signal: leaving.signal }).then(async ({ body }) => {
        for await (const event of serverEvents(body!)) events.push({ ...JSON.parse(event.data), number: +event.id });
        return events;
      });
      ended.catch(() => {});
      return { events, ended, leave: () => leaving.abort() };
    },
  };
}

export type Scene = Awaited<ReturnType<typeof startScene>>;

/** The text, or the thinking, as a client that obeys `reset` ends up showing it. */
export function shownText(events: any[], kind = 'text') {
  let [kept, open] = ['', ''];
  for (const { type, text } of events) {
    if (type === kind) open += text;
    else if (type === 'reset') open = '';
    else if (['tool_start', 'tool_end', 'plan'].includes(type)) [kept, open] = [kept + open, ''];
  }
  return kept + open;
}

export function isMidAnswer(events: any[]) {
  return shownText(events).length > ASIDE.length;
}
