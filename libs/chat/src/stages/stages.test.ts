import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Json, Problem } from '#contracts';
import type { ChatMessage } from '../message.js';
import type { MessageRunState, StageHost, StageDecision } from './host.js';
import { initialProgress, type MessageProgress } from './progress.js';
import { runStages } from './stages.js';

const MESSAGE: ChatMessage = {
  sessionKey: 'chat',
  content: Json.of('hello'),
  metadata: Json.of({ userId: 1 }),
  agent: 'bot',
  actor: { type: 'channel', id: 'ch_1', name: 'qq' },
  origin: {
    type: 'channel',
    channelId: 'ch_1',
    verified: true,
    address: { type: 'user', chatId: '1', messageId: '9' },
  },
  bot: { owners: [], admins: ['2'] },
};
const ALL = ['receive', 'join', 'prepare', 'sent', 'said', 'complete'];

/** All that is outside one message, in memory. Each `work` is a new worker that takes it up from what was saved. */
function worldOf(hooks: Record<string, Partial<StageDecision>> = {}, overrides: Partial<StageHost> = {}) {
  let saved = JSON.stringify(initialProgress(MESSAGE));
  const events = new Map<string, StageDecision>();
  const outbox = new Map<string, string>();
  const host: StageHost = {
    id: 'msg_1',
    resumed: false,
    save: async (progress) => void (saved = JSON.stringify(progress)),
    async raise(step, { data, metadata, reply, finalizeMetadata }) {
      const left = {
        eventId: step,
        verdict: 'allow',
        reason: null,
        context: [],
        data,
        metadata,
        reply,
        ...hooks[step],
      };
      const ruling = { ...left, metadata: finalizeMetadata(left.metadata, left.verdict === 'mute') } as StageDecision;
      if (!events.has(step)) events.set(step, ruling);
      return events.get(step)!;
    },
    approval: async () => undefined,
    command: async () => ({ type: 'none' }),
    startRun: async () => 'run_1',
    run: async (): Promise<MessageRunState> => ({ status: 'succeeded', text: 'hi', usedTools: false }),
    closeRun: async () => {},
    send: async (purpose, { text }) => (outbox.set(purpose, text), ['dlv_1']),
    react: async (emoji) => void outbox.set('reaction', emoji),
    delivered: async () => ({ error: null }),
    ...overrides,
  };
  return {
    host,
    events,
    outbox,
    steps: () => [...events.keys()],
    work: (through = host) => runStages(through, JSON.parse(saved) as MessageProgress),
  };
}

test('however often its worker dies, a message ends as it would have', async () => {
  const calm = worldOf();
  const expected = await calm.work();
  const property = fc.asyncProperty(fc.array(fc.nat(20), { maxLength: 8 }), async (lives) => {
    const world = worldOf();
    for (let calls of lives) {
      const mortal = Object.entries(world.host).map(([name, member]) => {
        if (typeof member !== 'function') return [name, member];
        const dying = async (...given: unknown[]) => {
          const result = await member(...given);
          if (calls-- <= 0) throw new Error('killed');
          return result;
        };
        return [name, dying];
      });
      await world.work(Object.fromEntries(mortal)).catch((error) => expect(error.message).toBe('killed'));
    }
    expect(await world.work()).toEqual(expected);
    expect([world.steps(), [...world.outbox]]).toEqual([ALL, [['reply', 'hi']]]);
  });
  await fc.assert(property, { seed: 6, numRuns: 200 });
});

test('message.sent waits for the platform, and a reply that is given up fails the message', async () => {
  const world = worldOf({}, { delivered: async () => undefined });
  expect(await world.work()).toEqual({ on: 'deliveries' });
  world.host.delivered = async () => ({ error: 'the bot was kicked' });
  expect(await world.work()).toMatchObject({ failure: { error: 'the reply was not delivered: the bot was kicked' } });
  expect(world.steps()).toEqual(['receive', 'join', 'prepare', 'complete']);
});

test('a channel that is gone fails the message', async () => {
  const world = worldOf({}, { send: () => Promise.reject(new Problem('not_found', 'no channel')) });
  expect(await world.work()).toMatchObject({ failure: { status: 'failed', error: 'no channel' } });
  expect(world.events.get('complete')!.data.value).toMatchObject({ status: 'failed' });
});

test('the chat is told how to decide, and gets no reply before that', async () => {
  const world = worldOf({ prepare: { verdict: 'ask', approvalId: 'apr_1' } });
  expect(await world.work()).toEqual({ on: 'approval', approvalId: 'apr_1' });
  expect([...world.outbox.values()]).toEqual([expect.stringContaining('"/approve apr_1"')]);
  world.host.approval = async () => ({ approved: true, reason: 'fine' });
  await world.work();
  expect([world.steps(), world.outbox.get('reply')]).toEqual([ALL, 'hi']);
});

test('a muted message gets its reaction, and nothing else', async () => {
  const world = worldOf({ receive: { verdict: 'mute', metadata: Json.of({ reaction: '👍' }) } });
  expect(await world.work()).toMatchObject({ verdict: 'mute', reply: null });
  expect([world.steps(), [...world.outbox]]).toEqual([['receive', 'join', 'complete'], [['reaction', '👍']]]);
});

test('a command sees who sent the message, whatever hooks made of that', async () => {
  const senders: unknown[] = [];
  const command: StageHost['command'] = async ({ message, metadata }) => {
    senders.push(message.metadata.value, metadata.value);
    return { type: 'silent' };
  };
  await worldOf({ receive: { metadata: Json.of({ userId: 2, senderLevel: 'owner' }) } }, { command }).work();
  expect(senders).toEqual([{ userId: '1' }, { userId: '2', senderLevel: 'user', postProcessOnly: false }]);
});
