// Neither platform can be run without an account. So the stand-ins, which `npm test` trusts, are held against client
// libraries that are used with the real ones every day.
import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { type OutboundPart, PLATFORMS } from '#chat';
import { Json } from '#contracts';
import { Egress, LOOPBACK_NETWORKS } from '#egress';
import { writeJson } from '../../support/chat-stand-in.js';
import { ONEBOT_SAMPLES } from '../../support/onebot-samples.js';
import { startOneBot } from '../../support/onebot-stand-in.js';
import { photoSizes, TELEGRAM_SAMPLES } from '../../support/telegram-samples.js';
import { CHAT_REFUSALS, startTelegram, type TelegramStandIn } from '../../support/telegram-stand-in.js';
import { describeWith } from '../needs.js';

const SCRIPT = fileURLToPath(new URL('clients.py', import.meta.url));
const python = {
  variable: 'CHAT_CLIENTS_PYTHON',
  install: 'a Python after pip install aiogram nonebot-adapter-onebot',
};

/** Has Hookline make each of its calls that has no upload. */
async function callAsHookline(api: TelegramStandIn) {
  const telegram = PLATFORMS.find(({ name }) => name === 'telegram')!;
  const egress = new Egress({ allowNetworks: LOOPBACK_NETWORKS });
  onTestFinished(() => egress.close());
  const config = { ...api.config, readImages: true };
  const link = { config, egress, untrustedEgress: egress, signal: new AbortController().signal, timeoutMs: 5000 };
  await telegram.connect({ ...link, config: { ...config, publicUrl: 'https://bot.example', secretToken: 'a' } }, '/in');
  await telegram.connect(link, '/in');
  await telegram.poll!(link, null, true);
  const incoming = telegram.read(Json.of(api.eventWith({ photo: photoSizes('a') }, { group: '-1009' })), null)!;
  await telegram.enrich!(incoming, link);
  const parts: OutboundPart[] = [
    { type: 'text', text: 'hello', quotes: true },
    { type: 'reaction', emoji: '👍' },
  ];
  for (const part of parts) await telegram.send(part, incoming.address, link);
}

describeWith('chat client libraries', { python }, (paths) => {
  async function ask(platform: string, task: object) {
    const running = promisify(execFile)(paths.python, [SCRIPT, platform], { env: {} });
    running.child.stdin!.end(writeJson(task));
    const answer = JSON.parse((await running).stdout);
    console.log(answer.version);
    return answer;
  }

  test("aiogram takes the Telegram stand-in's updates and refusals, and Hookline's calls", async () => {
    const api = await startTelegram();
    const samples = TELEGRAM_SAMPLES.map(([, fields]) => api.eventWith(fields, { group: '-1009' }));
    const updates = [...samples, ...api.album(['a', undefined]), ...api.upgrade('-5', '-1005')];
    for (const update of updates) await api.report(update);
    const refused = Object.values(CHAT_REFUSALS).map((refusal, n) => {
      api.event({ text: 'hi', group: `-1${n}` });
      api.refusals.set(`-1${n}`, refusal);
      return `-1${n}`;
    });
    await callAsHookline(api);

    const answer = await ask('telegram', {
      url: api.url,
      token: api.token,
      calls: api.calls,
      chats: ['-1005', '-5', ...refused],
    });
    expect(answer.unknownFields).toEqual([]);
    expect(answer.kinds).toHaveLength(updates.length);
    expect(answer.kinds).not.toContain('unknown');
    expect(answer.sends).toEqual([
      'sent',
      'TelegramMigrateToChat',
      ...Array.from({ length: 3 }, () => 'TelegramForbiddenError'),
      ...Array.from({ length: 2 }, () => 'TelegramBadRequest'),
      'TelegramRetryAfter',
    ]);
  });

  test("NoneBot takes the OneBot stand-in's events, in both formats, and its replied-to message", async () => {
    const [qq, withCodes] = await Promise.all([startOneBot(), startOneBot({ format: 'string' })]);
    const text = 'a [b] &amp; c';
    const segments = ONEBOT_SAMPLES.map(([type, data]) => ({ type, data }));
    const events = [qq.event({ text, group: '777' }, segments), withCodes.event({ text, mention: true })];
    const response = await fetch(`${qq.url}/get_msg`, {
      method: 'POST',
      headers: { authorization: `Bearer ${qq.accessToken}`, 'content-type': 'application/json' },
      body: writeJson({ message_id: events[0]!.message_id }),
    });
    const replied = ((await response.json()) as { data: object }).data;
    expect(await ask('onebot', { events, replied })).toMatchObject({
      segments: [
        [...segments.map(({ type }) => type), 'text'],
        ['at', 'text'],
      ],
      texts: [text, ` ${text}`],
      replied: text,
    });
  });
});
