// A tenant with one of everything that takes text or is sent it. Each outside party has a stand-in of its own, since
// under `recordOnly` they differ in what they may see.

import { expect } from 'vitest';
import { addChannel } from '../support/channels.js';
import { serve } from '../support/chat-stand-in.js';
import { addCustomer } from '../support/customers.js';
import type { TestDevice } from '../support/device.js';
import type { Gateway } from '../support/gateway.js';
import { type ServedTool, startMcpServer } from '../support/mcp-server.js';
import { type Asked, type ModelStandIn, PROTOCOLS, startModelStandIn, type Turn } from '../support/model-stand-in.js';
import { startOneBot } from '../support/onebot-stand-in.js';
import { startOpenViking } from '../support/openviking-stand-in.js';
import { type Response, startReceiver } from '../support/receiver.js';
import { startTelegram } from '../support/telegram-stand-in.js';
import { type HookInput, rawRequest } from '../support/tenant.js';
import { writeJson } from './forms.js';

/** Who says everything, also on the chat platforms. */
export const USER = '20002';
/** No hook needs the whole of what this agent says. */
export const STREAMING_AGENT = 'streamer';
/** The same for the proxy's answers in this session. */
export const STREAMING_SESSION = 'streamed';
const PATIENT = { timeoutMs: 50_000 };
const EVERYTHING = ['*', 'hookline.*'];
const ANY_VERDICT: HookInput['verdicts'] = ['allow', 'mute', 'block'];

export const SCOPES = {
  /** Begins everything. With `device`, its runs reach the devices that connect with it. */
  caller: ['events', 'device', 'proxy'],
  /** Some routes that only read need `manage` too. */
  reader: ['read', 'manage'],
  approver: ['approve'],
};
export type KeyName = keyof typeof SCOPES;

export async function startScene(gateway: Gateway) {
  const tenant = await gateway.addTenant();
  const keys = {} as Record<KeyName, string>;
  for (const [name, scopes] of Object.entries(SCOPES))
    keys[name as KeyName] = (await tenant.request('POST', '/v1/keys', { name, scopes })).body.apiKey;

  const exchanges: { key: KeyName; method: string; path: string; body: string; answer: string }[] = [];
  async function call(key: KeyName, method: string, path: string, value?: object, headers = {}) {
    const body = value && writeJson(value);
    const authorization = `Bearer ${keys[key]}`;
    const answer = await rawRequest(gateway.url + path, method, body, { ...headers, authorization });
    if (answer.status >= 300) throw new Error(`${method} ${path} answered ${answer.status}: ${answer.text}`);
    exchanges.push({ key, method, path, body: body ?? '', answer: answer.text });
    return answer.body;
  }
  const configure = (path: string, body: object) => call('reader', 'POST', path, body);

  /** What the agents' model says in a run, by the name of the session, which its input holds. */
  const turns = new Map<string, Turn[]>();
  function nextTurn({ body, toolResults }: Asked): Turn {
    // The last, since memories of other sessions come before the input.
    const session = JSON.stringify(body.messages ?? body.input)
      .match(/way-\d+/g)
      ?.at(-1);
    return turns.get(session ?? '')?.[toolResults.length] ?? { text: 'Done.' };
  }
  /** What the outside answers, by path. */
  const responses = new Map<string, Response>();
  const respond = (_: unknown, { path }: { path: string }) => responses.get(path) ?? 200;
  const mcpTools: Record<'find' | 'fail' | 'data', ServedTool> = { find: {}, fail: {}, data: {} };
  const visits: string[] = [];
  const pages = new Map<string, string>();
  const spoken: string[] = [];
  const outside = {
    model: await startModelStandIn(nextTurn),
    proxied: await startModelStandIn(nextTurn, { forApps: true }),
    judge: await startModelStandIn({ json: { verdict: 'allow', reason: '' } }),
    analyst: await startModelStandIn('Noted.'),
    services: await startModelStandIn(),
    blocking: await startReceiver(respond),
    sync: await startReceiver(respond),
    async: await startReceiver(respond),
    endpoint: await startReceiver(respond),
    tools: await startReceiver(respond),
    mcp: await startMcpServer(mcpTools),
    proxiedMcp: await startMcpServer({}),
    archive: await startOpenViking(),
    recall: await startOpenViking(),
    telegram: await startTelegram(),
    oneBot: await startOneBot(),
    site: await serve(async ({ url = '' }) => {
      visits.push(url);
      return { body: pages.get(url) ?? 'A page.' };
    }),
  };
  outside.services.embed = outside.proxied.embed = () => [1, 0];
  outside.services.speak = ({ input }) => (spoken.push(input), Buffer.from('sound'));

  for (const name of ['model', 'judge', 'analyst', 'services'] as const)
    await configure('/v1/connections', outside[name].connection('openai', name));
  for (const kind of PROTOCOLS) await configure('/v1/connections', outside.proxied.connection(kind, `proxied-${kind}`));
  for (const name of ['archive', 'recall'] as const) {
    const { url: baseUrl, apiKey } = outside[name];
    await configure('/v1/connections', { name, kind: 'openviking', baseUrl, apiKey });
  }
  await configure('/v1/connections', outside.mcp.connection('crm'));
  const modelOf = (connection: 'model' | 'judge' | 'analyst' | 'services') => ({
    connection,
    model: (outside[connection] as ModelStandIn).model,
  });
  const addAgent = (name: string, more: object = {}) => configure('/v1/agents', { name, ...modelOf('model'), ...more });
  await addAgent('bot', { memory: false });
  await addAgent('analyst', modelOf('analyst'));

  const customer = await addCustomer(tenant);
  await call('reader', 'PUT', '/v1/event-types/order.placed', {});
  await customer.addEndpoint(outside.endpoint.url);
  const portalToken: string = (await customer.portalLink()).token;

  const addHook = (hook: HookInput) => tenant.addHook({ ...PATIENT, ...hook });
  /** The hooks that send events out. They are of the rule's priority, and older. */
  async function addOutboundHooks() {
    // It would keep an answer from streaming.
    const filter = `actor.name != '${STREAMING_AGENT}' && sessionKey != '${STREAMING_SESSION}'`;
    await addHook({ url: outside.blocking.url, mode: 'blocking', filter });
    await addHook({ url: outside.sync.url, mode: 'sync', verdicts: ANY_VERDICT });
    await addHook({ url: outside.async.url, events: EVERYTHING, verdicts: ANY_VERDICT });
    const prompt = 'Look at {{event}}';
    await addHook({ kind: 'prompt', mode: 'blocking', events: ['order.*'], config: { ...modelOf('judge'), prompt } });
    await addHook({ kind: 'prompt', mode: 'async', events: ['order.*'], config: { ...modelOf('analyst'), prompt } });
    await addHook({
      kind: 'agent',
      mode: 'sync',
      events: ['order.placed'],
      config: { agent: 'analyst', task: prompt },
    });
    const said = { kind: 'openviking', events: ['message.generate'] } satisfies HookInput;
    // What it recalls goes to a run's model, which is not what the analyst stands for.
    const recalls = `actor.name != 'analyst' && sessionKey != '${STREAMING_SESSION}'`;
    await addHook({ ...said, mode: 'blocking', filter: recalls, config: { connection: 'recall' } });
    await addHook({ ...said, events: ['message.generate', 'tool.post_execute'], config: { connection: 'archive' } });
  }

  const channels = {
    telegram: await addChannel(tenant, 'telegram', outside.telegram.config, { agent: 'bot' }),
    oneBot: await addChannel(tenant, 'onebot', outside.oneBot.config, { agent: 'bot' }),
  };
  outside.oneBot.reportTo(gateway.url + channels.oneBot.reportPath);
  await Promise.all([channels.telegram.connected(), channels.oneBot.connected()]);

  const list = async (path: string): Promise<any[]> => (await tenant.request('GET', path)).body.items;
  return {
    gateway,
    tenant,
    keys,
    customer,
    portalToken,
    exchanges,
    outside,
    channels,
    turns,
    responses,
    mcpTools,
    pages,
    visits,
    spoken,
    /** Those that the ways have named. Sessions that Hookline makes of its own accord must go with them. */
    sessions: new Set<string>(),
    users: new Set([USER]),
    devices: [] as TestDevice[],
    call,
    configure,
    modelOf,
    addAgent,
    addHook,
    addOutboundHooks,
    list,
    post: (path: string, body?: object, headers?: object) => call('caller', 'POST', path, body, headers),
    /** Until no work is left but what waits for a person. */
    settled: async () => {
      const paths = ['runs?status=queued', 'runs?status=running', 'messages?status=queued', 'messages?status=running'];
      const unfinished = async () => {
        for (const path of [...paths, 'deliveries?status=pending']) {
          const items = await list(`/v1/${path}&limit=1`);
          if (items.length > 0) return items;
        }
        return [];
      };
      await expect.poll(unfinished, { interval: 100, timeout: 50_000 }).toEqual([]);
    },
  };
}

export type Scene = Awaited<ReturnType<typeof startScene>>;
