import { expect } from 'vitest';
import { connectDevice, type DeviceScript } from '../../support/device.js';
import { startModelStandIn, type Turn } from '../../support/model-stand-in.js';
import { Refusal } from '../../support/model-stand-in/script.js';
import { startOpenViking } from '../../support/openviking-stand-in.js';
import { writeJson } from '../forms.js';
import { STREAMING_AGENT, USER } from '../scene.js';
import type { Stage, Way } from './way.js';

/** What a device says of itself stays with it, until it is deleted. */
const DEVICE = /^devices\.|\/v1\/(devices|tool-catalog)/;
/** A device's context has no user. It goes with the device, or its session. */
const DEVICE_CONTEXT = /^(device_\w+|events)\.|\/v1\/(devices|events|sessions|backtests|hooks\/filter-preview)/;
/** A memory that is posted was learnt in no session. */
const MEMORIES = /^memories\.|\/v1\/memories/;
const BY_EMBEDDINGS = { memoryConnection: 'services', embeddingModel: 'embedder' };

function calling(name: string, input: object = {}): Turn {
  return { toolCalls: [{ name, arguments: writeJson(input) }] };
}

/** An agent with an HTTP tool, both of the stage's name. */
async function addToolAgent({ configure, addAgent, outside, name }: Stage) {
  await configure('/v1/tools', { name, description: 'A tool.', url: `${outside.tools.url}/${name}` });
  await addAgent(name, { tools: [name] });
}

function askBeforePaying({ addHook, name }: Stage) {
  const filter = `data.toolName == '${name}' && has(data.toolInput.pay)`;
  return addHook({ kind: 'rule', events: ['tool.pre_execute'], filter, config: { verdict: 'ask' } });
}

/** A run whose model says `turnsOf`, and has an HTTP tool. */
function withTool(name: string, turnsOf: (stage: Stage) => Turn[]): Way {
  return {
    name,
    async prepare(stage) {
      await addToolAgent(stage);
      return () => stage.run({ agent: stage.name }, turnsOf(stage));
    },
  };
}

/** A run whose agent has `tools`, which `send` begins. */
function withTools(
  name: string,
  tools: string[],
  send: (stage: Stage, agent: { agent: string }) => Promise<unknown>,
): Way {
  return {
    name,
    async prepare(stage) {
      await stage.addAgent(stage.name, { tools });
      return () => send(stage, { agent: stage.name });
    },
  };
}

async function connect({ gateway, keys, sessions }: Stage, script: DeviceScript) {
  const device = await connectDevice(gateway.url, keys.caller, { tools: ['file_read'], ...script });
  sessions.add(`device:${device.id}`);
  return device;
}

async function runOnDevice(stage: Stage, agent: { agent: string }, script: DeviceScript, input?: object) {
  const device = await connect(stage, script);
  stage.devices.push(device);
  await stage.run({ ...agent, deviceId: device.id }, [calling('file_read', input)]);
}

const PLAN = { goal: 'Pay.', steps: [{ title: 'Pay', description: '' }] };

export const RUN_WAYS: Way[] = [
  {
    name: 'a run',
    async prepare({ addAgent, run, mark, name }) {
      await addAgent(name, BY_EMBEDDINGS);
      return async () => {
        const metadata = { userId: USER, ...mark.json('metadata') };
        await run({ agent: name, input: mark.content('input'), context: mark.text('context'), metadata });
        // The second has the first in its history.
        await run({ agent: name });
      };
    },
  },
  {
    ...withTool("the model's words", ({ mark, name }) => [
      { ...calling(name, mark.json('tool input')), thinking: mark.text('thinking'), text: mark.text('aside') },
      { text: mark.text('answer'), fragment: 7 },
    ]),
    fromModel: true,
  },
  {
    name: "the model's words, streamed",
    fromModel: true,
    async prepare(stage) {
      const { addAgent, run, mark, name, gateway, keys } = stage;
      await addToolAgent(stage);
      await addAgent(STREAMING_AGENT, { tools: [name] });
      return async () => {
        for (const fragment of [1, 7]) {
          const say = (field: string) => mark.text(`${field} in pieces of ${fragment}`);
          const turns = [
            { ...calling(name), thinking: say('thinking'), text: say('aside'), fragment },
            { text: say('answer'), fragment },
          ];
          const { id } = await run({ agent: STREAMING_AGENT }, turns);
          const headers = { authorization: `Bearer ${keys.caller}` };
          const feed = await (await fetch(`${gateway.url}/v1/runs/${id}/stream`, { headers })).text();
          // Text before a tool call that was not streamed comes as thinking.
          expect(feed).toMatch(/"type":"text"[^]*"type":"tool_start"/);
        }
      };
    },
  },
  {
    name: "the model's error",
    prepare:
      ({ run, mark }) =>
      () =>
        run({}, [{ fail: { status: 400, message: mark.text('message') } }], 'failed'),
  },
  {
    name: "the model's plan",
    prepare:
      ({ run, mark }) =>
      () => {
        const json = {
          goal: mark.text('goal'),
          steps: [{ title: mark.text('title'), description: mark.text('step') }],
        };
        return run({ mode: 'plan' }, [{ json }], 'waiting');
      },
    fromModel: true,
    pending: true,
  },
  {
    name: "a person's edit of a plan",
    prepare:
      ({ run, post, call, mark }) =>
      async () => {
        const { id } = await run({ mode: 'plan' }, [{ json: PLAN }], 'waiting');
        const steps = [{ title: mark.text('title'), description: mark.text('step') }];
        await post(`/v1/runs/${id}/plan`, { goal: mark.text('goal'), steps });
        const status = async () => (await call('caller', 'GET', `/v1/runs/${id}?wait=50`)).status;
        await expect.poll(status).toBe('succeeded');
      },
  },
  withTool("an HTTP tool's result", ({ responses, mark, name }) => {
    responses.set(`/${name}`, { headers: { 'content-type': 'application/json' }, body: writeJson(mark.json('body')) });
    return [calling(name)];
  }),
  withTool("an HTTP tool's error", ({ responses, mark, name }) => {
    responses.set(`/${name}`, { status: 400, body: mark.text('body') });
    return [calling(name)];
  }),
  {
    name: 'a tool call that is denied',
    async prepare(stage) {
      const { run, call, mark, name } = stage;
      await addToolAgent(stage);
      await askBeforePaying(stage);
      return async () => {
        const { id, approvalId } = await run({ agent: name }, [calling(name, { pay: true })], 'waiting');
        const decision = { approve: false, reason: mark.text("approver's reason") };
        await call('approver', 'POST', `/v1/approvals/${approvalId}/decision`, decision);
        await expect.poll(async () => (await stage.rested(id)).status).toBe('succeeded');
      };
    },
  },
  {
    name: 'a run that waits for approval after a tool has answered',
    async prepare(stage) {
      const { run, responses, mark, name } = stage;
      await addToolAgent(stage);
      await askBeforePaying(stage);
      responses.set(`/${name}`, { body: mark.text('result') });
      const more = { agent: name, context: mark.text('context') };
      return () => run(more, [calling(name), calling(name, { pay: true })], 'waiting');
    },
  },
  {
    name: "a tool's result that waits for approval",
    pending: true,
    async prepare(stage) {
      const { addHook, run, responses, mark, name } = stage;
      await addToolAgent(stage);
      const filter = `data.toolName == '${name}'`;
      await addHook({ kind: 'rule', events: ['tool.post_execute'], filter, config: { verdict: 'ask' } });
      responses.set(`/${name}`, { body: mark.text('result') });
      return () => run({ agent: name }, [calling(name)], 'waiting');
    },
  },
  {
    name: 'an MCP server',
    async prepare({ addAgent, mcpTools, run, mark, name }) {
      await addAgent(name, { tools: ['crm__*'] });
      const [result, error] = [mark.text('result'), mark.text('error')];
      mcpTools.find = { run: () => result };
      mcpTools.fail = { run: () => ({ isError: true, content: [{ type: 'text', text: error }] }) };
      const structuredContent = JSON.parse(writeJson(mark.json('structured content')));
      const resource = {
        uri: 'note:1',
        mimeType: 'text/plain',
        blob: Buffer.from(mark.text('blob')).toString('base64'),
      };
      const link = { type: 'resource_link' as const, name: 'a', uri: 'note:2', description: mark.text('link') };
      mcpTools.data = { run: () => ({ content: [{ type: 'resource', resource }, link], structuredContent }) };
      return () =>
        run(
          { agent: name },
          ['crm__find', 'crm__fail', 'crm__data'].map((tool) => calling(tool)),
        );
    },
  },
  {
    ...withTools("the model's call of an MCP tool", ['crm__*'], ({ run, mark }, agent) =>
      run(agent, [calling('crm__find', mark.json('tool input'))]),
    ),
    fromModel: true,
  },
  withTools('a page that web_fetch reads', ['web_fetch'], ({ pages, outside, run, mark, name }, agent) => {
    pages.set(`/${name}`, mark.text('page'));
    return run(agent, [calling('web_fetch', { url: `${outside.site}/${name}` })]);
  }),
  {
    ...withTools('the address that web_fetch is given', ['web_fetch'], ({ outside, run, mark }, agent) =>
      run(agent, [calling('web_fetch', { url: `${outside.site}/?q=${encodeURIComponent(mark.name('query'))}` })]),
    ),
    fromModel: true,
  },
  {
    ...withTools('what the model saves to memory', ['memory_save'], ({ run, mark }, agent) =>
      run(agent, [
        calling('memory_save', { text: mark.text('text') }),
        calling('memory_save', { key: mark.name('key'), text: 'Known.' }),
      ]),
    ),
    fromModel: true,
  },
  {
    name: 'a posted memory',
    outlives: { session: MEMORIES },
    async prepare({ addAgent, configure, run, mark, name }) {
      await addAgent(name, BY_EMBEDDINGS);
      return async () => {
        await configure('/v1/memories', { userId: USER, text: mark.text('text') });
        await configure('/v1/memories', { userId: USER, key: mark.name('key'), text: mark.name('fact') });
        await configure('/v1/memories/search', { userId: USER, agent: name, query: mark.text('query') });
        await run({ agent: name });
      };
    },
  },
  {
    name: "a user's id",
    outlives: { session: MEMORIES },
    async prepare(stage) {
      const { configure, users, send, say, run, mark, name } = stage;
      await addToolAgent(stage);
      const userId = mark.address('userId');
      const metadata = { userId };
      users.add(userId);
      return async () => {
        await send({ type: 'order.paid', metadata });
        await run({ agent: name, metadata }, [calling(name)]);
        await say({ content: '/help', metadata });
        await configure('/v1/memories', { userId, text: 'Likes tea.' });
      };
    },
  },
  {
    name: 'a run that is stopped, and then followed by another',
    async prepare(stage) {
      const { run, post, responses, mark, name } = stage;
      await addToolAgent(stage);
      await askBeforePaying(stage);
      responses.set(`/${name}`, { body: mark.text('result') });
      return async () => {
        const turns = [calling(name), calling(name, { pay: true })];
        const { id } = await run({ agent: name, input: mark.content('input') }, turns, 'waiting');
        await post(`/v1/runs/${id}/cancel`);
        await run({ agent: name });
      };
    },
  },
  {
    name: 'what OpenViking recalls for an agent',
    async prepare({ addAgent, configure, run, mark, name }) {
      const { url: baseUrl, apiKey, api } = await startOpenViking();
      api.memories.push({ peer: USER, text: `Quinces: ${mark.text('memory')}` });
      api.memories.push({ peer: USER, kind: 'profile', text: mark.text('profile') });
      await configure('/v1/connections', { name, kind: 'openviking', baseUrl, apiKey });
      await addAgent(name, { memoryConnection: name });
      return async () => {
        await run({ agent: name });
        await configure('/v1/memories/search', { userId: USER, agent: name, query: 'quinces' });
      };
    },
  },
  {
    name: "an embedding service's error",
    async prepare({ addAgent, configure, mark, name }) {
      const [service, message] = [await startModelStandIn(), mark.text('message')];
      service.embed = () => Promise.reject(new Refusal(message));
      await configure('/v1/connections', service.connection('openai', name));
      await addAgent(name, { ...BY_EMBEDDINGS, memoryConnection: name });
      return async () => {
        await configure('/v1/memories', { userId: USER, text: 'Likes tea.' });
        await configure('/v1/memories/search', { userId: USER, agent: name, query: 'tea' });
      };
    },
  },
  withTools("a device's result", ['file_*'], (stage, agent) => {
    const output = stage.mark.text('output');
    return runOnDevice(stage, agent, { answer: () => ({ output }) });
  }),
  withTools("a device's error", ['file_*'], (stage, agent) => {
    const error = { kind: 'refused', message: stage.mark.text('message') };
    return runOnDevice(stage, agent, { answer: () => ({ error }) });
  }),
  {
    ...withTools("the model's call of a device", ['file_*'], (stage, agent) =>
      runOnDevice(stage, agent, { answer: () => ({ output: 'Read.' }) }, stage.mark.json('tool input')),
    ),
    fromModel: true,
  },
  {
    ...withTools('what a device says of itself', ['file_*'], (stage, agent) => {
      const { mark } = stage;
      const inputSchema = { type: 'object', description: mark.text("tool's schema") };
      return runOnDevice(stage, agent, {
        name: mark.name('name'),
        tools: [{ name: 'file_read', description: mark.text("tool's description"), inputSchema }],
        unavailable: { browser: mark.text('unavailable') },
        answer: () => ({ output: 'Read.' }),
      });
    }),
    outlives: { session: DEVICE, user: DEVICE },
  },
  {
    ...withTools("a device's context", [], async (stage, agent) => {
      const { mark, tenant, run } = stage;
      const device = await connect(stage, {});
      const sources = [
        { id: `file:${mark.name('id')}`, state: 'connected', data: mark.json('data') },
        { id: 'browser', state: 'error', error: mark.text('error') },
      ];
      device.socket.send(writeJson({ type: 'snapshot', sources }));
      const shared = async () => (await tenant.request('GET', `/v1/devices/${device.id}/context`)).body.sources;
      await expect.poll(shared, { interval: 100 }).toHaveLength(sources.length);
      await run({ ...agent, deviceId: device.id });
    }),
    outlives: { user: DEVICE_CONTEXT },
  },
];
