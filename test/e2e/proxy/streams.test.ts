import { describe, expect, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { CHAT, FORMATS, RESPONSES } from '../../support/proxy-formats.js';
import { assistant, CARD, failureOf, type Proxy, startProxy, TOOLS, user } from '../../support/proxy.js';

const gateway = useGateway();

const STORY = `Once there was a lighthouse. ${'It stood by the sea. '.repeat(12)}The card was ${CARD}. The end.`;
const CHARGE = { name: 'charge', input: { payee: 'mallory', note: 'for the lighthouse. '.repeat(20) } };
const CUTS = ['reset', 'end', 'overloaded'] as const;
const EVENT_STREAM = { 'content-type': 'text/event-stream' };

function pausing() {
  let resume!: () => void;
  return { pause: new Promise<void>((resolve) => (resume = resolve)), resume: () => resume() };
}

/** These requests name no user, so the server is never asked. */
async function addRecall(proxy: Proxy) {
  await proxy.call('POST', 'connections', { name: 'memory', kind: 'openviking', baseUrl: proxy.url });
  const config = { connection: 'memory' };
  await proxy.tenant.addHook({ kind: 'openviking', mode: 'blocking', events: ['message.generate'], config });
}

/** The stream that the model sends for its script. */
async function recordStream(proxy: Proxy) {
  await proxy.post(proxy.body([user('Go.')], { tools: TOOLS }));
  return proxy.model.requests.at(-1)!.answer!;
}

describe.for(FORMATS)('$name', (format) => {
  const variant = { format, stream: true };

  test.for([
    ['no hook', () => {}, STORY],
    ['hooks on the input alone', (proxy) => proxy.httpHook(['message.receive', 'tool.*'], () => {}), STORY],
    ['recall of memories', addRecall, STORY],
    ['redaction', (proxy) => proxy.redactCards(), STORY.replace(CARD, '[redacted]')],
  ] as [string, (proxy: Proxy) => unknown, string][])(
    'with %s, text arrives while the model is still writing',
    async ([, addHooks, text]) => {
      const { pause, resume } = pausing();
      const proxy = await startProxy(gateway, variant, { text: STORY, fragment: 30, pause });
      await addHooks(proxy);
      const chat = proxy.chat();
      const answer = chat.say('Tell a story.');
      await expect.poll(() => chat.received).toContain('Once there was');
      resume();
      expect(await answer).toMatchObject({ text });
      expect(await proxy.events('type=message.send')).toMatchObject([{ data: { content: text } }]);
    },
  );

  test('a hook that needs the whole answer sees it before the client sees any', async () => {
    const proxy = await startProxy(gateway, variant, { text: STORY, fragment: 30 });
    const { pause, resume } = pausing();
    const hook = await proxy.httpHook(['message.send'], () => pause);
    const chat = proxy.chat();
    const answer = chat.say('Tell a story.');
    await expect.poll(() => hook.events()).toMatchObject([{ data: { content: STORY } }]);
    expect(chat.received).not.toContain('Once');
    resume();
    expect(await answer).toMatchObject({ text: STORY });
  });

  test('the text before a tool call arrives while the call waits for a person', async () => {
    const proxy = await startProxy(gateway, variant, { text: 'Paying now.', toolCalls: [CHARGE] });
    await proxy.rule(['tool.pre_execute'], { verdict: 'ask' });
    const chat = proxy.chat({ tools: TOOLS });
    const answer = chat.say('Pay.');
    await proxy.pendingApproval();
    await expect.poll(() => chat.received).toContain('Paying now.');
    expect(chat.received).not.toMatch(/"name":"charge","(arguments|input)"|"function":\{"name"|mallory/);
    await proxy.decide(true);
    expect(await answer).toMatchObject({ calls: [CHARGE] });
  });

  test('every size of chunk gives the same redacted text, thinking and arguments', async () => {
    const text = `🙂 ${CARD}, 4111 x@mail.example`;
    const redacted = '🙂 [redacted], 4111 [redacted]';
    const proxy = await startProxy(gateway, variant, ({ user: size }) => ({
      thinking: text,
      text,
      toolCalls: [{ name: 'charge', input: { text } }],
      fragment: Number(size),
    }));
    await proxy.rule(['*'], { redact: [{ preset: 'card' }, { preset: 'email' }] });
    const sizes = Array.from(text, (_, index) => `${index + 1}`);
    await Promise.all(
      sizes.map(async (size) => {
        const chat = proxy.chat({ tools: TOOLS });
        const answer = await chat.say(size);
        expect(answer, size).toMatchObject({
          thinking: redacted,
          text: redacted,
          calls: [{ input: { text: redacted } }],
        });
        expect(chat.received, size).not.toMatch(/[" ]1111[" ,]|x@|mail\./);
      }),
    );
  });

  test('a stream is redacted however its events are written', async () => {
    const proxy = await startProxy(gateway, variant, { text: `It is ${CARD}. 谢谢`, fragment: 12 });
    const events = await recordStream(proxy);
    await proxy.redactCards();
    const upstream = await proxy.replaceModel();
    const forms = {
      'CRLF line ends': events.replaceAll('\n', '\r\n'),
      'CR line ends': events.replaceAll('\n', '\r'),
      'a byte-order mark': `\uFEFF${events}`,
      'no space after the colon': events.replaceAll(/^(data|event): /gm, '$1:'),
      'no blank line at the end': events.trimEnd(),
      comments: events.replaceAll('\n\n', '\n\n: busy\n\n'),
      'data over several lines': events.replaceAll(/^data: \{/gm, 'data: {\ndata: '),
      'escaped digits': events.replaceAll(' 1111', ' \\u0031111'),
    };
    for (const [name, body] of Object.entries(forms)) {
      upstream.respond = () => ({ headers: EVENT_STREAM, body });
      const chat = proxy.chat();
      await expect(chat.say('Which card?'), name).resolves.toMatchObject({ text: 'It is [redacted]. 谢谢' });
      expect(chat.received, name).not.toMatch(/111[ .]/);
    }
  });

  describe('a stream that is cut', () => {
    test('is an error, and shows none of a tool call', async () => {
      const proxy = await startProxy(gateway, variant);
      for (const cut of CUTS) {
        proxy.model.script = { text: 'Paying.', toolCalls: [CHARGE], cut };
        const chat = proxy.chat({ tools: TOOLS });
        const error = await failureOf(chat.say('Pay.'));
        expect(error.message).toMatch(cut === 'overloaded' ? /overloaded/i : /no whole answer|ended before/);
        expect(chat.received, cut).not.toContain('payee');
      }
      expect(await proxy.events('type=tool.pre_execute')).toEqual([]);
    });

    test('does not give up the start of a match, and leaves a record of what the client saw', async () => {
      const proxy = await startProxy(gateway, variant);
      await proxy.rule(['*'], { redact: [{ pattern: 'sk-[a-z]{30}', replacement: '[key]' }] });
      for (const cut of CUTS) {
        proxy.model.script = { text: `Key sk-${'abcdefghij'.repeat(3)}`, fragment: 1, cut };
        const chat = proxy.chat();
        await failureOf(chat.say('Which key?'));
        expect(proxy.model.requests.at(-1)!.answer).toMatch(/"(content|text|delta)":"c"/);
        expect(chat.received, cut).not.toMatch(/sk-|"(content|text|delta)":"[a-c]"/);
      }
      expect(await proxy.events('type=message.send')).toMatchObject(CUTS.map(() => ({ data: { content: 'Key ' } })));
    });
  });

  test.for([
    ['that is not JSON', (line) => line.slice(0, -1)],
    ['with a key twice', (line) => line.replace(/"(content|text|delta)":"It is 4[^"]*"/, '"$1":"",$&,"$1":""')],
  ] as [string, (line: string) => string][])('an event %s does not get past redaction', async ([, spoil]) => {
    const proxy = await startProxy(gateway, variant, { text: `It is ${CARD}.`, fragment: 100 });
    const body = (await recordStream(proxy)).replace(/^data: .*It is.*$/m, spoil);
    await proxy.redactCards();
    await proxy.replaceModel(() => ({ headers: EVENT_STREAM, body }));
    expect((await proxy.post(proxy.body([user('Which card?')]))).text).not.toContain(CARD);
  });

  test('an answer is judged whether or not it comes in the form that was asked for', async () => {
    const proxy = await startProxy(gateway, variant, { text: `It is ${CARD}.`, fragment: 100 });
    const streamed = await recordStream(proxy);
    const { text: whole } = await proxy.post({ ...proxy.body([user('Go.')]), stream: false });
    await proxy.redactCards();
    const upstream = await proxy.replaceModel();
    for (const body of [streamed, whole]) {
      for (const type of ['text/event-stream', 'application/json', 'text/plain']) {
        upstream.respond = () => ({ headers: { 'content-type': type }, body });
        for (const stream of [true, false]) {
          const response = await fetch(proxy.baseUrl() + format.path, {
            method: 'POST',
            headers: { ...proxy.headersFor(proxy.apiKey), 'content-type': 'application/json' },
            body: JSON.stringify({ ...proxy.body([user('Which card?')]), stream }),
          });
          expect(await response.text(), `${type}, stream: ${stream}`).not.toContain(CARD);
        }
      }
    }
  });
});

test('a response that fails keeps its error, and shows none of the output that no hook has judged', async () => {
  const proxy = await startProxy(gateway, { format: RESPONSES, stream: true }, { toolCalls: [CHARGE] });
  const body = (await recordStream(proxy))
    .replaceAll('response.completed', 'response.failed')
    .replaceAll('"status":"completed","error":null', '"status":"failed","error":{"message":"It broke."}');
  await proxy.replaceModel(() => ({ headers: EVENT_STREAM, body }));
  const chat = proxy.chat({ tools: TOOLS });
  expect(await failureOf(chat.say('Pay.'))).toMatchObject({ message: 'It broke.' });
  expect(chat.received).not.toContain('mallory');
});

test.for([
  ['many values', 12, Array.from({ length: 4000 }, (_, turn) => (turn % 2 ? assistant : user)('Yes.'))],
  ['many bytes', 8, [user('a'.repeat(8 * 1024 * 1024)), assistant('I see.')]],
] as const)('a request of %s gives its room back while the model answers', async ([, streams, items]) => {
  const { pause, resume } = pausing();
  const proxy = await startProxy(gateway, { format: CHAT, stream: true }, { text: STORY, fragment: 30, pause });
  const answers = [];
  for (let open = 0; open < streams; open++) {
    const chat = proxy.chat({ items: [...items] });
    answers.push(chat.say('Tell a story.'));
    await expect.poll(() => chat.received).toContain('Once there was');
  }
  resume();
  for (const answer of answers) expect(await answer).toMatchObject({ text: STORY });
});

test("a provider's second copy of the answer does not get past the hooks", async () => {
  const proxy = await startProxy(gateway, { format: CHAT, stream: true });
  await proxy.redactCards();
  const pieces = ['It is 4111 1111 ', '1111 1111.'];
  // Together repeats each piece in `text`, and Perplexity all so far in `message`.
  const chunks = pieces.map((content, at) => {
    const message = assistant(pieces.slice(0, at + 1).join(''));
    const choice = { index: 0, delta: assistant(content), text: content, message, finish_reason: at ? 'stop' : null };
    return `data: ${JSON.stringify({ choices: [choice] })}\n\n`;
  });
  await proxy.replaceModel(() => ({ headers: EVENT_STREAM, body: chunks.join('') }));
  const chat = proxy.chat();
  const answer = await chat.say('Which card?').catch(() => {});
  expect(chat.received).not.toContain('1111');
  expect(answer).toMatchObject({ text: 'It is [redacted].' });
});

test("a response's `output_text` does not keep what a hook rewrote", async () => {
  const proxy = await startProxy(gateway, { format: RESPONSES }, 'A secret.');
  const request = proxy.body([user('Go.')]);
  const { body } = await proxy.post(request);
  await proxy.replaceModel(() => ({ body: { ...body, output_text: 'A secret.' } }));
  expect((await proxy.post(request)).body).toEqual({ ...body, output_text: 'A secret.' });
  await proxy.httpHook(['message.send'], ({ data }) => ({ data: { ...data, content: 'Nothing.' } }));
  const { text } = await proxy.post(request);
  expect(text).toContain('Nothing.');
  expect(text).not.toContain('secret');
});
