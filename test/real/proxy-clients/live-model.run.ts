// The official clients against llama.cpp, which speaks all three formats. These judge the protocol, not the model's wit.

import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { RESPONSES, type Variant, VARIANTS } from '../../support/proxy-formats.js';
import { failureOf, startProxy, user } from '../../support/proxy.js';
import { CHAT_NEEDS, type Llama, startLlama } from '../llama-cpp/server.js';
import { describeWith } from '../needs.js';

const TEMPLATE = fileURLToPath(new URL('../llama-cpp/tools.jinja', import.meta.url));
const LOCKER = { type: 'object', properties: { locker: { type: 'integer' } }, required: ['locker'] };
const tools = [{ name: 'open_locker', description: 'Opens a locker.', schema: LOCKER }];

describeWith('the proxy before a live model', CHAT_NEEDS, ({ program, model }) => {
  const gateway = useGateway();
  let llama: Llama;

  beforeAll(async () => {
    const options = [
      '--threads',
      '1',
      '--ctx-size',
      '1024',
      '--parallel',
      '1',
      '--n-predict',
      '40',
      '--chat-template-file',
      TEMPLATE,
    ];
    llama = await startLlama(program, model, options);
    console.log('llama.cpp', (await llama.read('/props')).build_info);
  });
  afterAll(() => llama?.kill());

  async function startBeforeLlama(variant: Omit<Variant, 'title'>) {
    const proxy = await startProxy(gateway, variant);
    const baseUrl = variant.format.kind === 'openai' ? `${llama.url}/v1` : llama.url;
    await proxy.call('PATCH', 'connections/model', { baseUrl, apiKey: null, headers: {} });
    return proxy;
  }

  // llama.cpp leaves out fields of these events, so that OpenAI's client cannot add them up, with or without a proxy.
  test('Responses, streamed: its text is redacted and its tool call blocked, in every event', async () => {
    const proxy = await startBeforeLlama({ format: RESPONSES, stream: true });
    await proxy.rule(['message.send'], { redact: [{ pattern: 'Paris' }] });
    await proxy.rule(['tool.pre_execute'], { verdict: 'block', reason: 'Not now.' });
    const answer = await proxy.post(proxy.body([user('What is the capital of France?')]));
    expect(answer.text).toMatch(/output_text\.delta.*\[redacted\].*response\.completed/s);
    expect(answer.text).not.toContain('Paris');
    const call = await proxy.post(proxy.body([user('Open locker 1.')], { tools }));
    expect(call.text).toMatch(/Not now\..*response\.completed/s);
    expect(call.text).not.toContain('function_call');
  });

  describe.for(VARIANTS.filter(({ format, stream }) => !(stream && format === RESPONSES)))('$title', (variant) => {
    const setUp = () => startBeforeLlama(variant);

    test('its answer is the same as without a rule, but for the match, and its own tokens are counted', async () => {
      const proxy = await setUp();
      const ask = () => proxy.chat().say('What is the capital of France?');
      const { text } = await ask();
      expect(text).toContain('Paris');
      await proxy.rule(['message.send'], { redact: [{ pattern: 'Paris' }] });
      expect((await ask()).text).toBe(text.replaceAll('Paris', '[redacted]'));
      await expect.poll(() => proxy.list('usage')).toMatchObject([{ calls: 2, estimatedCalls: 0 }]);
    });

    test('it answers the question as redaction left it, and a blocked message is an error', async () => {
      const proxy = await setUp();
      const ask = () => proxy.chat().say('What is the capital of Peru?');
      await proxy.rule(['message.receive'], { redact: [{ pattern: 'Peru', replacement: 'France' }] });
      expect((await ask()).text).toContain('Paris');
      await proxy.rule(['message.receive'], { verdict: 'block', reason: 'Closed today.' });
      expect(await failureOf(ask())).toMatchObject({ status: 400, message: expect.stringContaining('Closed today.') });
    });

    test("its tool call waits for a person, and comes with the hook's input or not at all", async () => {
      const proxy = await setUp();
      await proxy.rule(['tool.pre_execute'], { verdict: 'ask' });
      await proxy.httpHook(['tool.pre_execute'], ({ data }) => ({ data: { ...data, toolInput: { locker: 7 } } }));
      const chat = proxy.chat({ tools });
      const [approved] = await Promise.all([chat.say('Open locker 1.'), proxy.decide(true)]);
      expect(approved).toMatchObject({ calls: [{ name: 'open_locker', input: { locker: 7 } }], wantsTools: true });
      expect((await chat.giveResults('{"code": "mango"}')).text).toContain('mango');

      const [denied] = await Promise.all([
        proxy.chat({ tools }).say('Open locker 1.'),
        proxy.decide(false, 'Not now.'),
      ]);
      expect(denied).toMatchObject({ text: expect.stringContaining('Not now.'), calls: [], wantsTools: false });
    });
  });
});
