import { describe, expect, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { FORMATS, VARIANTS } from '../../support/proxy-formats.js';
import { assistant, startProxy, TOOLS, user } from '../../support/proxy.js';
import { startReceiver } from '../../support/receiver.js';

const gateway = useGateway();

const said = (role: string, content: string) =>
  [role === 'user' ? 'message.receive' : 'message.send', 'message.generate'].map((type) => ({
    type,
    data: { role, content },
  }));

const toolEvent = (type: string, toolCallId: string, name: string, toolInput: object, more = {}) => ({
  type,
  data: { toolName: name, toolInput, toolCallId, tool: { name }, ...more },
});

test.for(VARIANTS)('$title: each part of a conversation raises its events once, in order', async (variant) => {
  const toolCalls = [
    { id: 'call_a', name: 'lookup', input: { order: 7 } },
    { id: 'call_b', name: 'charge', input: { cents: 250 } },
  ];
  const script = [{ thinking: 'First the order.', text: 'Let me look.', toolCalls }, 'Paid.', 'Goodbye.'];
  const proxy = await startProxy(gateway, variant, script);
  const receiver = await startReceiver();
  await proxy.tenant.addHook({ url: receiver.url, ordered: true });
  const chat = proxy.chat({ system: 'Be brief.', tools: TOOLS, headers: { 'Hookline-User': 'u1' } });
  await chat.say('Pay for my order.');
  await chat.giveResults('one order', 'charged');
  await chat.say('Thanks.');

  const expected = [
    ...said('user', 'Pay for my order.'),
    { type: 'agent.think', data: { content: 'First the order.' } },
    ...said('assistant', 'Let me look.'),
    toolEvent('tool.pre_execute', 'call_a', 'lookup', { order: 7 }),
    toolEvent('tool.pre_execute', 'call_b', 'charge', { cents: 250 }),
    toolEvent('tool.post_execute', 'call_a', 'lookup', { order: 7 }, { toolOutput: 'one order', isError: false }),
    toolEvent('tool.post_execute', 'call_b', 'charge', { cents: 250 }, { toolOutput: 'charged', isError: false }),
    ...said('assistant', 'Paid.'),
    ...said('user', 'Thanks.'),
    ...said('assistant', 'Goodbye.'),
  ];
  const events = await proxy.events();
  expect(events).toMatchObject(expected);
  const metadata = { source: 'proxy', connection: 'model', model: proxy.model.model, userId: 'u1' };
  const { sessionKey } = events[0];
  expect(sessionKey).toMatch(/^proxy:/);
  for (const event of events) expect(event).toMatchObject({ sessionKey, metadata, actor: { id: proxy.keyId } });
  expect(JSON.stringify(events)).not.toContain('Be brief.');
  await expect.poll(() => receiver.events()).toMatchObject(expected);
});

describe.for(FORMATS)('$name', (format) => {
  test('a history that Hookline has never seen raises only what follows its last answer', async () => {
    const proxy = await startProxy(gateway, { format });
    const items = [
      user('Old question.'),
      ...format.calls([{ id: 'call_1', name: 'lookup', input: {} }]),
      ...format.results([{ id: 'call_1', output: 'Old result.' }]),
      assistant('Old answer.'),
      user('One.'),
    ];
    await proxy.chat({ items, tools: TOOLS }).say('Two.');
    expect(await proxy.events('type=message.generate')).toMatchObject(
      ['One.', 'Two.', 'Fine.'].map((content) => ({ data: { content } })),
    );
    expect(JSON.stringify(await proxy.events())).not.toContain('Old');
  });

  test('the same words, said again, are a new message', async () => {
    const proxy = await startProxy(gateway, { format });
    const chat = proxy.chat();
    await chat.say('Again.');
    await chat.say('Again.');
    expect(await proxy.events('type=message.receive')).toHaveLength(2);
  });

  test('the headers name the session, the user and the customer', async () => {
    const proxy = await startProxy(gateway, { format });
    const headers = { 'Hookline-Session': 'ticket-7', 'Hookline-User': 'u1', 'Hookline-Customer': 'acme' };
    await proxy.chat({ headers }).say('Hello.');
    const named = { sessionKey: 'ticket-7', customerId: 'acme', metadata: { userId: 'u1' } };
    expect(await proxy.events('customerId=acme&userId=u1')).toMatchObject([named, named, named, named]);
  });

  test('with no header, conversations differ by their user and their first message', async () => {
    const proxy = await startProxy(gateway, { format });
    for (const [userId, text] of ['aa', 'ab', 'ba'])
      await proxy.chat({ system: 'Be brief.', headers: { 'Hookline-User': userId! } }).say(text);
    expect(await proxy.list('sessions')).toHaveLength(3);
  });
});
