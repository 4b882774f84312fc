import { describe, expect, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { CHAT, FORMATS, VARIANTS } from '../../support/proxy-formats.js';
import { CARD, failureOf, startProxy, TOOLS, user } from '../../support/proxy.js';

const gateway = useGateway();

const BLOCK = { verdict: 'block', reason: 'Not on my watch.' };
const ASK = { verdict: 'ask' };
const REASON = expect.stringContaining(BLOCK.reason);
const ONLY_CHARGE = { filter: 'data.toolName == "charge"' };
const CALLS = [
  { name: 'lookup', input: { order: 7 } },
  { name: 'charge', input: { payee: 'mallory' } },
  { name: 'refund', input: { cents: 5 } },
];
const [LOOKUP, CHARGE, REFUND] = CALLS as [any, any, any];

describe.for(VARIANTS)('$title', (variant) => {
  const { format, stream } = variant;

  describe('a new message', () => {
    test.for(['message.receive', 'message.generate'])('that %s blocks is a 400 with the reason', async (type) => {
      const proxy = await startProxy(gateway, variant);
      await proxy.rule([type], BLOCK);
      expect(await proxy.post(proxy.body([user('Hello.')]))).toMatchObject({ status: 400, body: format.error(REASON) });
      expect(await failureOf(proxy.chat().say('Hi.'))).toMatchObject({ status: 400, message: REASON });
      expect(proxy.model.requests).toEqual([]);
    });

    test('that a hook replies to is answered with no call to the model, and the conversation goes on', async () => {
      const proxy = await startProxy(gateway, variant);
      const filter = 'data.content == "Hours?"';
      await proxy.rule(['message.receive'], { reply: { text: 'Nine to five. 🙂' } }, { filter });
      const chat = proxy.chat();
      expect(await chat.say('Hours?')).toMatchObject({ text: 'Nine to five. 🙂', wantsTools: false });
      expect(proxy.model.requests).toEqual([]);
      expect(await proxy.list('usage')).toEqual([]);
      expect(await chat.say('Thanks.')).toMatchObject({ text: 'Fine.' });
      expect(proxy.sent()).toContain('Nine to five.');
    });

    test('that is muted gets an empty answer, and the conversation goes on', async () => {
      const proxy = await startProxy(gateway, variant);
      await proxy.rule(['message.receive'], { verdict: 'mute' }, { filter: 'data.content == "Chatter."' });
      const chat = proxy.chat();
      expect(await chat.say('Chatter.')).toMatchObject({ text: '' });
      expect(proxy.model.requests).toEqual([]);
      expect(await chat.say('A question.')).toMatchObject({ text: 'Fine.' });
      expect(await proxy.events('type=message.receive')).toHaveLength(2);
    });

    test('that is asked about waits for a person', async () => {
      const proxy = await startProxy(gateway, variant);
      await proxy.rule(['message.receive'], ASK);
      const approved = proxy.chat().say('May I?');
      await proxy.pendingApproval();
      expect(proxy.model.requests).toEqual([]);
      await proxy.decide(true);
      expect(await approved).toMatchObject({ text: 'Fine.' });

      const denied = failureOf(proxy.chat().say('And this?'));
      await proxy.decide(false, BLOCK.reason);
      expect(await denied).toMatchObject({ message: REASON });
      expect(proxy.model.requests).toHaveLength(1);
    });
  });

  describe('an answer', () => {
    const SECRET = { thinking: 'A secret thought.', text: 'A secret plan.', toolCalls: [CHARGE] };

    test.for(['message.send', 'message.generate'])(
      'that %s blocks is an error, with none of its text',
      async (type) => {
        const proxy = await startProxy(gateway, variant, SECRET);
        await proxy.rule([type], BLOCK, { filter: 'data.role == "assistant"' });
        const chat = proxy.chat({ tools: TOOLS });
        const error = await failureOf(chat.say('Hello.'));
        expect(error).toMatchObject({ message: REASON, ...(!stream && { status: 400 }) });
        expect(chat.received).not.toMatch(/secret plan|mallory/);
      },
    );

    test('is redacted, with its thinking and its tool calls', async () => {
      const toolCalls = [{ name: 'charge', input: { card: CARD, cents: 5 } }];
      const turn = { thinking: `Use ${CARD}?`, text: `I use ${CARD}.`, toolCalls, fragment: 5 };
      const proxy = await startProxy(gateway, variant, turn);
      await proxy.redactCards();
      const chat = proxy.chat({ tools: TOOLS });
      expect(await chat.say('Pay.')).toMatchObject({
        thinking: 'Use [redacted]?',
        text: 'I use [redacted].',
        calls: [{ name: 'charge', input: { card: '[redacted]', cents: 5 } }],
      });
      expect(chat.received + JSON.stringify(await proxy.events())).not.toMatch(/411 | 111|111 /);
    });

    test('is what an http hook made of it', async () => {
      const proxy = await startProxy(gateway, variant, SECRET);
      await proxy.httpHook(['message.send', 'agent.think'], ({ type, data }) => ({
        data: { ...data, content: `Better ${type}.` },
      }));
      const chat = proxy.chat({ tools: TOOLS });
      expect(await chat.say('Hello.')).toMatchObject({
        thinking: 'Better agent.think.',
        text: 'Better message.send.',
        calls: [CHARGE],
      });
      expect(chat.received).not.toContain('secret');
    });

    test('shows none of its thinking if that is blocked', async () => {
      const proxy = await startProxy(gateway, variant, { thinking: SECRET.thinking, text: 'Fine.' });
      await proxy.rule(['agent.think'], BLOCK);
      const chat = proxy.chat();
      expect(await chat.say('Hello.')).toMatchObject({ thinking: '[withheld]', text: 'Fine.' });
      expect(chat.received).not.toContain('secret');
      expect(await proxy.events('type=agent.think')).toMatchObject([{ verdict: 'block' }]);
      expect(await chat.say('Go on.')).toMatchObject({ text: 'Fine.' });
    });

    test('that is asked about is held until a person decides', async () => {
      const proxy = await startProxy(gateway, variant, 'A secret plan.');
      await proxy.rule(['message.send'], ASK);
      const chat = proxy.chat();
      const approved = chat.say('Hello.');
      await proxy.pendingApproval();
      expect(chat.received).not.toContain('secret');
      await proxy.decide(true);
      expect(await approved).toMatchObject({ text: 'A secret plan.' });

      const denied = failureOf(chat.say('Again.'));
      await proxy.decide(false, BLOCK.reason);
      expect(await denied).toMatchObject({ message: REASON });
      expect(chat.received).not.toContain('secret');
    });
  });

  describe('a tool call', () => {
    test('that is blocked gives way to the reason, and the conversation goes on', async () => {
      const proxy = await startProxy(gateway, variant, [{ thinking: 'Pay.', toolCalls: [CHARGE] }, 'Sorry.']);
      await proxy.rule(['tool.pre_execute'], BLOCK);
      const chat = proxy.chat({ tools: TOOLS });
      expect(await chat.say('Pay.')).toMatchObject({ text: REASON, calls: [], wantsTools: false });
      expect(chat.received).not.toContain('mallory');
      expect(await chat.say('Why not?')).toMatchObject({ text: 'Sorry.' });
    });

    test('that is blocked leaves the other two, whatever its place among them', async () => {
      const proxy = await startProxy(gateway, variant);
      await proxy.rule(['tool.pre_execute'], BLOCK, ONLY_CHARGE);
      for (const place of [0, 1, 2]) {
        const toolCalls = [LOOKUP, REFUND].toSpliced(place, 0, CHARGE);
        proxy.model.script = [{ thinking: 'Hm.', text: 'On it.', toolCalls }, 'Done.'];
        const chat = proxy.chat({ tools: TOOLS });
        const answer = await chat.say('Pay.');
        expect(answer).toMatchObject({ text: REASON, calls: [LOOKUP, REFUND], wantsTools: true });
        expect(answer.text).toMatch(/^On it\./);
        expect(chat.received).not.toContain('mallory');
        expect(await chat.giveResults('found', 'refunded')).toMatchObject({ text: 'Done.' });
      }
    });

    test('is what a hook made of it', async () => {
      const proxy = await startProxy(gateway, variant, [{ toolCalls: CALLS, fragment: 4 }, 'Done.']);
      const rewrite = ({ data }: any) => ({ data: { ...data, toolInput: { payee: 'the "shop" 店' } } });
      await proxy.httpHook(['tool.pre_execute'], rewrite, ONLY_CHARGE);
      const chat = proxy.chat({ tools: TOOLS });
      const { calls } = await chat.say('Pay.');
      expect(calls).toMatchObject([LOOKUP, { name: 'charge', input: { payee: 'the "shop" 店' } }, REFUND]);
      expect(chat.received).not.toContain('mallory');
      expect(await chat.giveResults('a', 'b', 'c')).toMatchObject({ text: 'Done.' });
    });

    test('that is asked about is held until a person decides', async () => {
      const proxy = await startProxy(gateway, variant, { toolCalls: [CHARGE] });
      await proxy.rule(['tool.pre_execute'], ASK);
      const chat = proxy.chat({ tools: TOOLS });
      const approved = chat.say('Pay.');
      expect(await proxy.pendingApproval()).toMatchObject({ preview: { toolName: 'charge' } });
      expect(chat.received).not.toContain('mallory');
      await proxy.decide(true);
      expect(await approved).toMatchObject({ calls: [CHARGE], wantsTools: true });

      const denied = chat.giveResults('charged');
      await proxy.decide(false, BLOCK.reason);
      expect(await denied).toMatchObject({ text: REASON, calls: [], wantsTools: false });
      expect(await proxy.list('approvals')).toHaveLength(2);
    });
  });

  describe('a client that hangs up', () => {
    test('ends the call to the model', async () => {
      const proxy = await startProxy(gateway, variant, { text: 'A long answer. '.repeat(20), cut: 'hang' });
      const leaving = new AbortController();
      const failure = failureOf(proxy.chat({ signal: leaving.signal }).say('Hello.'));
      await expect.poll(() => proxy.model.requests[0]?.answer).toBeDefined();
      leaving.abort();
      await failure;
      await expect.poll(() => proxy.model.answering).toBe(0);
    });

    test.for(['message.receive', 'tool.pre_execute'])('ends its approval of %s', async (type) => {
      const proxy = await startProxy(gateway, variant, { toolCalls: [CHARGE] });
      await proxy.rule([type], ASK);
      const leaving = new AbortController();
      const failure = failureOf(proxy.chat({ tools: TOOLS, signal: leaving.signal }).say('Pay.'));
      await proxy.pendingApproval();
      leaving.abort();
      await failure;
      await expect.poll(() => proxy.list('approvals')).toMatchObject([{ status: 'expired' }]);
      expect(proxy.model.requests).toHaveLength(type === 'message.receive' ? 0 : 1);
    });
  });
});

describe.for(FORMATS)('$name', (format) => {
  const variant = { format };

  test("a new message reaches the model redacted, also across its parts, and with hooks' context", async () => {
    const proxy = await startProxy(gateway, variant);
    await proxy.rule(['message.receive'], { redact: [{ preset: 'card' }], context: 'A gold member.' });
    await proxy.rule(['message.generate'], { context: 'Lives in Oslo.' }, { filter: 'data.role == "user"' });
    const parts = [format.text('Use 4111 1111 '), format.text('1111 1111.'), format.image('AAAA')];
    await proxy.chat().say(parts);
    expect(proxy.model.requests[0]!.user).toMatch(/^Use \[redacted\].*A gold member\..*Lives in Oslo\./s);
    expect(proxy.sent()).toContain(JSON.stringify(parts[2]));
    expect(proxy.sent() + JSON.stringify(await proxy.events())).not.toMatch(/1111 ?1111/);
  });

  test('a new message does not reach the model if its hook fails', async () => {
    const proxy = await startProxy(gateway, variant);
    await proxy.httpHook(['message.receive'], () => ({ verdict: 'perhaps' }));
    expect(await failureOf(proxy.chat().say('Hello.'))).toMatchObject({ status: 400 });
    expect(proxy.model.requests).toEqual([]);
  });

  test('a tool call is withheld if its hook fails', async () => {
    const proxy = await startProxy(gateway, variant, { toolCalls: [CHARGE] });
    await proxy.httpHook(['tool.pre_execute'], () => ({ verdict: 'perhaps' }));
    expect(await proxy.chat({ tools: TOOLS }).say('Pay.')).toMatchObject({ calls: [], wantsTools: false });
  });

  test("a tool's result reaches the model as hooks left it, or not at all", async () => {
    const proxy = await startProxy(gateway, variant, [{ toolCalls: CALLS }, 'Done.']);
    await proxy.redactCards(['tool.post_execute']);
    await proxy.rule(['tool.post_execute'], BLOCK, ONLY_CHARGE);
    await proxy.rule(
      ['tool.post_execute'],
      { context: 'Refunds take a week.' },
      { filter: 'data.toolName == "refund"' },
    );
    const chat = proxy.chat({ tools: TOOLS });
    await chat.say('Pay.');
    expect(await chat.giveResults(`{"card":"${CARD}"}`, 'A secret.', 'Refunded.')).toMatchObject({ text: 'Done.' });
    expect(proxy.model.requests[1]!.toolResults).toMatchObject([
      { text: '{"card":"[redacted]"}' },
      { text: REASON },
      { text: expect.stringMatching(/^Refunded\..*Refunds take a week\./s) },
    ]);
    expect(proxy.sent()).not.toContain('secret');
  });
});

// All at once, since the first sign of life comes only after some seconds.
test('a long wait for a person keeps the connection alive, and the client still gets the outcome', async () => {
  const waits = VARIANTS.flatMap((variant) =>
    [true, false].map(async (approve) => {
      const proxy = await startProxy(gateway, variant);
      await proxy.rule(['message.receive'], ASK);
      const chat = proxy.chat();
      const outcome = chat.say('May I?').then(
        ({ text }) => text,
        ({ message }) => message,
      );
      await expect.poll(() => chat.received).not.toBe('');
      await proxy.decide(approve, BLOCK.reason);
      expect(await outcome, variant.title).toEqual(approve ? 'Fine.' : REASON);
    }),
  );
  await Promise.all(waits);
});

test("a provider's error that quotes the model is redacted, and keeps its status", async () => {
  const proxy = await startProxy(gateway, { format: CHAT });
  const error = { message: 'Failed to call a function.', failed_generation: `charge(${CARD})` };
  await proxy.replaceModel(() => ({ status: 400, body: { error } }));
  await proxy.redactCards();
  const { status, body } = await proxy.post(proxy.body([user('Pay.')]));
  expect([status, body]).toEqual([400, { error: { ...error, failed_generation: 'charge([redacted])' } }]);
});

test('a message that was approved still reaches the model after its hook is edited', async () => {
  const proxy = await startProxy(gateway, { format: CHAT });
  const hook = await proxy.rule(['message.receive'], { verdict: 'ask' }, { filter: 'data.content.contains("refund")' });
  const chat = proxy.chat();
  await Promise.all([chat.say('A refund, please.'), proxy.decide(true)]);
  await proxy.call('PATCH', `hooks/${hook.id}`, { config: { verdict: 'ask', reason: 'It is about money.' } });
  await chat.say('Thanks.');
  expect(proxy.sent()).toContain('A refund, please.');
});
