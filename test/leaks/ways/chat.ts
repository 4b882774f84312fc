import { expect } from 'vitest';
import { addChannel } from '../../support/channels.js';
import { Refusal } from '../../support/chat-stand-in.js';
import { startOneBot } from '../../support/onebot-stand-in.js';
import { startTelegram } from '../../support/telegram-stand-in.js';
import { writeJson } from '../forms.js';
import { USER } from '../scene.js';
import { hidden, type Stage, type Way } from './way.js';

/** A message that runs a command of its own. */
function command(name: string, commandOf: (stage: Stage) => object, wordsOf: (stage: Stage) => string = () => ''): Way {
  return {
    name,
    async prepare(stage) {
      await stage.configure('/v1/commands', { name: stage.name, ...commandOf(stage) });
      return () => stage.say({ content: `/${stage.name} ${wordsOf(stage)}` });
    },
  };
}

function endpoint({ outside, name }: Stage) {
  return { kind: 'http', config: { url: `${outside.tools.url}/${name}` } };
}

/** Until that many of the channel's messages have ended. */
function ended({ list }: Stage, channel: { id: string }, count: number) {
  const statuses = async () => (await list(`/v1/messages?channelId=${channel.id}`)).map(({ status }) => status);
  const end = expect.toBeOneOf(['completed', 'failed']);
  return expect.poll(statuses, { interval: 200, timeout: 50_000 }).toEqual(Array.from({ length: count }, () => end));
}

/** A further bot, for a private chat with the user. */
async function ownTelegram({ tenant, sessions }: Stage, more?: object) {
  const telegram = await startTelegram();
  const channel = await addChannel(tenant, 'telegram', telegram.config, more);
  await channel.connected();
  sessions.add(`${channel.id}:user:${USER}`);
  return [telegram, channel] as const;
}

function platform(name: 'telegram' | 'oneBot'): Way {
  return {
    name: `a ${name} chat`,
    async prepare(stage) {
      const { configure, outside, channels, sessions, turns, mark, sessionKey } = stage;
      await configure('/v1/commands', { name: stage.name, kind: 'text', config: { text: 'You said {{text}}' } });
      return async () => {
        sessions.add(`${channels[name].id}:user:${USER}`).add(`${channels[name].id}:group:777`);
        turns.set(sessionKey, [{ text: mark.text("agent's answer") }]);
        await outside[name].say({ user: USER, text: `/${stage.name} ${mark.text('command')}` });
        const inGroup = { user: USER, group: '777', mention: true, name: mark.name("sender's name") };
        await outside[name].say({ ...inGroup, text: `${sessionKey} ${mark.text('text')}` });
        await ended(stage, channels[name], 2);
      };
    },
  };
}

export const CHAT_WAYS: Way[] = [
  {
    name: 'a message',
    prepare:
      ({ say, turns, mark, sessionKey }) =>
      () => {
        turns.set(sessionKey, [{ text: mark.text("agent's answer") }]);
        const content = [{ type: 'text', text: `${sessionKey} ` }, ...mark.content('content')];
        return say({ content, metadata: { userId: USER, ...mark.json('metadata') } });
      },
  },
  {
    name: 'a message that waits for approval',
    pending: true,
    async prepare({ addHook, say, mark, sessionKey }) {
      const filter = `sessionKey == '${sessionKey}'`;
      await addHook({ kind: 'rule', events: ['message.receive'], filter, config: { verdict: 'ask' } });
      return () => say({ content: mark.content('content') });
    },
  },
  {
    name: "the model's error in a chat",
    prepare:
      ({ say, turns, mark, sessionKey }) =>
      () => {
        turns.set(sessionKey, [{ fail: { status: 400, message: mark.text('message') } }]);
        return say({ content: sessionKey });
      },
  },
  command('the words after an http command', endpoint, ({ mark }) => mark.text('words')),
  command("an http command's answer", (stage) => {
    const { responses, mark, name } = stage;
    responses.set(`/${name}`, { body: writeJson({ text: mark.text('text'), metadata: mark.json('metadata') }) });
    return endpoint(stage);
  }),
  command("a script command's error", ({ mark }) => ({
    kind: 'script',
    config: { source: `export default () => { throw new Error(${hidden(mark.text('error'))}) }`, timeoutMs: 30_000 },
  })),
  command(
    'the words after a speech command',
    ({ modelOf }) => ({ kind: 'speech', config: { ...modelOf('services'), voice: 'alloy' } }),
    ({ mark }) => mark.text('words'),
  ),
  command(
    'the words after an agent command',
    () => ({ kind: 'agent', config: { agent: 'bot' } }),
    ({ mark }) => mark.text('words'),
  ),
  platform('telegram'),
  platform('oneBot'),
  {
    name: 'a Telegram album that replies to a forward',
    async prepare(stage) {
      const { mark } = stage;
      const [telegram, channel] = await ownTelegram(stage);
      return async () => {
        const forward_origin = { type: 'hidden_user', sender_user_name: mark.name("author's name") };
        const reply_to_message = {
          text: mark.text('quote'),
          forward_origin,
          document: { file_name: mark.name('file') },
        };
        for (const { message } of telegram.album([undefined, mark.text('caption')], { user: USER }))
          await telegram.report({ message: { ...message, reply_to_message } });
        await ended(stage, channel, 1);
      };
    },
  },
  {
    name: 'forwarded OneBot messages',
    async prepare(stage) {
      const { gateway, tenant, sessions, mark } = stage;
      const qq = await startOneBot();
      const channel = await addChannel(tenant, 'onebot', qq.socketConfig);
      await qq.dial(gateway.url + channel.reportPath);
      sessions.add(`${channel.id}:user:${USER}`);
      return async () => {
        const segments = [{ type: 'text', data: { text: mark.text('text') } }];
        await qq.report(qq.event({ user: USER, text: 'see' }, [qq.forward([{ name: mark.name('name'), segments }])]));
        await ended(stage, channel, 1);
      };
    },
  },
  {
    name: "an admin's denial in a chat",
    async prepare(stage) {
      const { addHook, post, mark, type } = stage;
      const [telegram, channel] = await ownTelegram(stage, { admins: [USER] });
      await addHook({ kind: 'rule', events: [type], config: { verdict: 'ask' } });
      return async () => {
        const event = { type, sessionKey: `${channel.id}:user:${USER}`, metadata: { userId: USER } };
        const { approvalId } = await post('/v1/events', event);
        await telegram.say({ user: USER, text: `/deny ${approvalId} ${mark.name('reason')}` });
        await ended(stage, channel, 1);
        expect(await stage.call('caller', 'GET', `/v1/approvals/${approvalId}`)).toMatchObject({ status: 'denied' });
      };
    },
  },
  {
    name: "a platform's refusal of a reply",
    async prepare(stage) {
      const [telegram, channel] = await ownTelegram(stage);
      const refusal = new Refusal(400, stage.mark.text('description'));
      telegram.before = (method) => (method === 'sendMessage' ? Promise.reject(refusal) : undefined);
      return async () => {
        await telegram.say({ user: USER, text: '/help' });
        await ended(stage, channel, 1);
      };
    },
  },
];
