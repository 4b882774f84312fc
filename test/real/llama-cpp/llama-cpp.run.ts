// These judge the protocol, not the model's wit: what was sent, what was read, and what Hookline made of it.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { createCanvas } from '@napi-rs/canvas';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { serverEvents } from '#sdk';
import { useGateway } from '../../support/gateway.js';
import { startReceiver } from '../../support/receiver.js';
import { describeWith } from '../needs.js';
import { CHAT_NEEDS, type Llama, startLlama } from './server.js';

const WINDOW = 1024;
const SLOW = { timeout: 120_000, interval: 200 };
const fileAt = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const needs = {
  ...CHAT_NEEDS,
  embeddingModel: {
    variable: 'LLAMA_EMBEDDING_MODEL',
    install: 'a GGUF file of sentence-transformers/all-MiniLM-L6-v2',
  },
};

describeWith("llama.cpp's server", needs, ({ program, model, embeddingModel }) => {
  const gateway = useGateway();
  let chat: Llama;
  let vectors: Llama;
  beforeAll(async () => {
    const options = ['--ctx-size', `${WINDOW}`, '--parallel', '1', '--chat-template-file', fileAt('tools.jinja')];
    [chat, vectors] = await Promise.all([
      startLlama(program, model, options),
      startLlama(program, embeddingModel, ['--embeddings']),
    ]);
    console.log('llama.cpp', (await chat.read('/props')).build_info);
  });
  afterAll(() => Promise.all([chat?.kill(), vectors?.kill()]));

  async function setUp(agent: object = {}, server = chat) {
    const tenant = await gateway.addTenant();
    async function post(path: string, body?: object) {
      const answer = await tenant.request('POST', `/v1/${path}`, body);
      expect(answer.status, answer.text).toBeLessThan(300);
      return answer.body;
    }
    await post('connections', { name: 'local', kind: 'openai', baseUrl: `${server.url}/v1` });
    await post('connections', { name: 'vectors', kind: 'openai', baseUrl: `${vectors.url}/v1` });
    const instructions = 'Answer in one sentence.';
    await post('agents', { name: 'helper', connection: 'local', model: 'local', instructions, ...agent });
    const start = (input: unknown, more: object = {}) => post('runs', { agent: 'helper', input, ...more });
    const rest = async ({ id }: { id: string }) => (await tenant.request('GET', `/v1/runs/${id}?wait=240`)).body;
    async function* follow({ id }: { id: string }) {
      const headers = { authorization: `Bearer ${tenant.apiKey}` };
      const { body } = await fetch(`${gateway.url}/v1/runs/${id}/stream`, { headers });
      for await (const { data } of serverEvents(body!)) yield JSON.parse(data);
    }
    return { tenant, post, start, rest, follow };
  }

  test("the manual's commands run an agent, judge an event and find a memory by meaning", async () => {
    const page = readFileSync(fileAt('../../../docs/local-model.md'), 'utf8');
    const script = [...page.matchAll(/```sh\n(?!llama-server)(.*?)```/gs)]
      .map(([, lines]) => lines)
      .join('')
      .replace('http://127.0.0.1:8080', chat.url)
      .replace('http://127.0.0.1:8081', vectors.url);
    const tenant = await gateway.addTenant();
    const env = { PATH: process.env.PATH, HOOKLINE_URL: gateway.url, HOOKLINE_API_KEY: tenant.apiKey };
    const { stdout } = await promisify(execFile)('bash', ['-ec', script], { env });

    expect(stdout).not.toMatch(/^null$/m);
    const [run, judged, found] = stdout.match(/^\{.*?^\}/gms)!.map((text) => JSON.parse(text));
    expect(run).toEqual({ status: 'succeeded', response: expect.stringMatching(/\w/) });
    expect(judged.verdict).toMatch(/^(allow|mute|ask|block)$/);
    const [event] = (await tenant.request('GET', '/v1/events?type=ticket.opened')).body.items;
    const { hooks } = (await tenant.request('GET', `/v1/events/${event.id}`)).body;
    expect(hooks).toMatchObject([{ name: 'polite', error: null }]);
    expect(found).toEqual({ best: 'Is allergic to peanuts.' });
  });

  test("an answer is streamed in pieces that add up to it, with the server's own count of tokens", async () => {
    const { tenant, start, rest, follow } = await setUp();
    const run = await start('What is the capital of France?');
    const pieces: string[] = [];
    for await (const event of follow(run)) if (event.type === 'text') pieces.push(event.text);
    const ended = await rest(run);
    expect(ended).toMatchObject({ status: 'succeeded', response: pieces.join('') });
    expect(pieces.length).toBeGreaterThan(1);
    expect((await tenant.request('GET', '/v1/usage')).body.items).toMatchObject([{ calls: 1, estimatedCalls: 0 }]);
    expect(ended.usage.outputTokens).toBeGreaterThan(1);
  });

  test("a tool call waits for a person, runs with the hook's input, and its result reaches the model", async () => {
    const { tenant, post, start, rest } = await setUp({ tools: ['open_locker'] });
    const lockers = await startReceiver(() => ({ body: { code: 'mango' } }));
    const inputSchema = { type: 'object', properties: { locker: { type: 'integer' } }, required: ['locker'] };
    await post('tools', { name: 'open_locker', description: 'Opens a locker.', inputSchema, url: lockers.url });
    const rule = (config: object) => tenant.addHook({ kind: 'rule', events: ['tool.pre_execute'], config });
    await rule({ data: { toolInput: { locker: 7 } } });
    await rule({ verdict: 'ask' });

    const run = await start('Open locker 1.');
    const waiting = await rest(run);
    expect(waiting, JSON.stringify(waiting)).toMatchObject({ status: 'waiting' });
    expect(lockers.requests).toEqual([]);
    await post(`approvals/${waiting.approvalId}/decision`, { approve: true });
    const ended = await rest(run);
    expect(ended).toMatchObject({ status: 'succeeded', iterations: 2, response: expect.stringContaining('mango') });
    expect(lockers.events()).toMatchObject([{ toolInput: { locker: 7 } }]);
    expect(ended.usage.cacheReadTokens).toBeGreaterThan(0);
  });

  test("tools with schemas that llama.cpp's grammar cannot express do not fail the run", async () => {
    const { post, start, rest } = await setUp({ tools: ['open_*'], memory: false });
    const { url } = await startReceiver(() => ({ body: { code: 'mango' } }));
    const odd = { pin: { type: 'string', pattern: '\\d{4}' }, tags: { type: 'array' }, note: { maxLength: 100_000 } };
    const properties = { locker: { type: 'integer' }, ...odd };
    await post('tools', {
      name: 'open_locker',
      description: 'Opens it.',
      inputSchema: { type: 'object', properties },
      url,
    });
    expect(await rest(await start('Open locker 1.'))).toMatchObject({ status: 'succeeded', error: null });
  });

  test('a history that is longer than the window is cut, and the server refuses only the first run', async () => {
    const { tenant, start, rest } = await setUp();
    const lines = Array.from({ length: 200 }, (_, at) => ({
      sessionKey: 'long',
      data: {
        role: at % 2 ? 'assistant' : 'user',
        content: at % 2 ? 'Noted.' : `Order ${at * 7919} has left the depot.`,
      },
    }));
    await tenant.sendBatch(lines);
    const refusals = () => chat.output().split('exceeds the available context size').length;
    const ask = async () => rest(await start('What is the capital of France?', { sessionKey: 'long' }));
    const before = refusals();
    expect(await ask()).toMatchObject({ status: 'succeeded', error: null });
    const afterFirst = refusals();
    expect(afterFirst).toBeGreaterThan(before);
    expect(await ask()).toMatchObject({ status: 'succeeded', error: null });
    expect(refusals()).toBe(afterFirst);
  });

  test('a picture for a model that cannot see fails at once, and says why', async () => {
    const { start, rest, follow } = await setUp();
    const url = createCanvas(8, 8).toDataURL('image/png');
    const run = await start([{ type: 'image_url', image_url: { url } }]);
    const types: string[] = [];
    for await (const { type } of follow(run)) types.push(type);
    expect(await rest(run)).toMatchObject({ status: 'failed', error: expect.stringMatching(/refused.*image input/) });
    expect(types).not.toContain('reset');
  });

  test('cancelling a run stops the model', async () => {
    const { post, start, follow } = await setUp({ instructions: 'Write at great length.' });
    const run = await start('Write a long story about a lighthouse.');
    for await (const { type } of follow(run)) if (type === 'text') break;
    await post(`runs/${run.id}/cancel`);
    await expect.poll(() => chat.output(), SLOW).toContain('cancel task');
    await expect.poll(() => chat.read('/slots'), SLOW).toMatchObject([{ is_processing: false }]);
  });

  test("an async prompt hook's answer is raised as an event", async () => {
    const { tenant } = await setUp();
    const receiver = await startReceiver();
    const config = {
      connection: 'local',
      model: 'local',
      prompt: 'Name the topic of {{data.body}}.',
      raise: 'topic.named',
    };
    await tenant.addHook({ kind: 'prompt', mode: 'async', events: ['ticket.opened'], config });
    await tenant.addHook({ url: receiver.url, events: ['topic.named'] });
    const { id } = await tenant.send({ type: 'ticket.opened', data: { body: 'I was charged twice.' } });
    await expect
      .poll(() => receiver.events(), SLOW)
      .toMatchObject([{ data: { eventId: id, content: expect.stringMatching(/\w/) } }]);
  });

  test('a memory that is too long to embed is known by its start, and holds no other back', async () => {
    const { post } = await setUp({ memoryConnection: 'vectors', embeddingModel: 'local' });
    const long = `Owns a spaniel and a terrier, and walks both of them each morning. ${'的'.repeat(1500)}`;
    for (const text of ['Is allergic to peanuts.', 'Drives a red car.', long])
      await post('memories', { userId: '42', text });
    const search = (query: string) => post('memories/search', { userId: '42', agent: 'helper', query });
    const found = await search('nut intolerance');
    expect([found.warnings, found.items[0]?.text]).toEqual([[], 'Is allergic to peanuts.']);
    expect((await search('pet dogs')).items[0]?.text).toBe(long);
  });

  test("the connection's test names a missing key, and a chat template that would drop the tools", async () => {
    const plain = await startLlama(program, model, ['--ctx-size', '256', '--api-key', 'local-key']);
    onTestFinished(async () => void (await plain.kill()));
    const { tenant, post } = await setUp({}, plain);
    expect(await post('connections/local/test')).toMatchObject({
      ok: false,
      detail: expect.stringContaining('set apiKey'),
    });
    await tenant.request('PATCH', '/v1/connections/local', { apiKey: 'local-key' });
    expect(await post('connections/local/test')).toMatchObject({ ok: true, detail: expect.stringContaining('tools') });
  });
});
