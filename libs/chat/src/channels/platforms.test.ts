import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Json, textOfContent } from '#contracts';
import { ONEBOT_SAMPLES } from '../../../../test/support/onebot-samples.js';
import { TELEGRAM_SAMPLES } from '../../../../test/support/telegram-samples.js';
import { onebot } from './onebot/onebot.js';
import { telegram } from './telegram/telegram.js';

const BOT = { id: '1', username: 'bot' };
const SAMPLES = [
  {
    platform: onebot,
    update: {
      post_type: 'message',
      message_type: 'group',
      self_id: 1,
      user_id: 2,
      group_id: 3,
      message_id: 4,
      time: 5,
      sender: { role: 'admin', card: 'Ann' },
      anonymous: { name: '' },
      message: [
        { type: 'reply', data: { id: '9' } },
        { type: 'at', data: { qq: '1' } },
        { type: 'text', data: { text: 'hi' } },
        { type: 'image', data: { url: 'https://example.com/a', sub_type: 0 } },
        ...ONEBOT_SAMPLES.map(([type, data]) => ({ type, data })),
      ],
    },
  },
  {
    platform: telegram,
    update: {
      update_id: 1,
      message: {
        message_id: 2,
        message_thread_id: 3,
        is_topic_message: true,
        caption: '/a@bot @bot hi',
        from: { id: 4, first_name: 'Ann' },
        chat: { id: -5, type: 'supergroup' },
        reply_to_message: Object.assign({}, ...TELEGRAM_SAMPLES.map(([, fields]) => fields), { from: { id: 1 } }),
        photo: [{ file_id: 'a', file_size: 1 }],
        caption_entities: [
          { type: 'bot_command', offset: 0, length: 6 },
          { type: 'text_mention', offset: 7, length: 4, user: { id: 1 } },
        ],
      },
    },
  },
];

function pathsOf(value: unknown): string[][] {
  const entries = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  return [[], ...entries.flatMap(([key, part]) => pathsOf(part).map((path) => [key, ...path]))];
}

function replaced(value: any, [key, ...rest]: string[], part: unknown): unknown {
  if (key === undefined) return part;
  const copy = Array.isArray(value) && /^\d/.test(key) ? [...value] : { ...value };
  return Object.assign(copy, { [key]: replaced(value?.[key], rest, part) });
}

test.each(SAMPLES)('$platform.name reads a usable message or none, whatever a field holds', ({ platform, update }) => {
  expect(platform.read(Json.of(update), BOT)?.metadata.value).toMatchObject({ mentioned: true });
  const odd = fc.constantFrom(
    undefined,
    null,
    '',
    '[CQ:at',
    '\0\ud83d',
    1e300,
    -1,
    0.5,
    2n ** 70n,
    [null],
    'constructor',
  );
  const change = fc.tuple(fc.constantFrom(...pathsOf(update)), fc.oneof(odd, fc.jsonValue({ maxDepth: 2 })));
  const property = fc.property(
    fc.array(change, { minLength: 1, maxLength: 3 }),
    fc.option(fc.constant(BOT)),
    (changes, bot) => {
      const changed = changes.reduce<unknown>((value, [path, part]) => replaced(value, path, part), update);
      const incoming = platform.read(Json.of(changed), bot);
      if (!incoming) return;
      expect(`${incoming.address.chatId} ${incoming.address.messageId}`).toMatch(/^-?\d+ -?\d+$/);
      expect(textOfContent(incoming.content.value)).toBeTruthy();
    },
  );
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
