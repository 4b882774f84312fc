import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Json } from '#contracts';
import { permissionLevel } from '../metadata.js';
import { findCommand, parseCommand, skipsQueue } from './parse.js';
import { fillPlaceholders, UsageError } from './placeholders.js';

const SEEDED = { seed: 6, numRuns: 500 };

function read(text: string, bot?: { id?: string; username?: string }) {
  const command = parseCommand(text, bot);
  return command && [command.name, command.args, Object.fromEntries(command.options)];
}

describe('a command', () => {
  test.each([
    ['/Weather Paris --days=3 --short', 'weather', ['Paris'], { days: '3', short: true }],
    ['！天气　北京　－－天数＝３', '天气', ['北京'], { 天数: '３' }],
    ['／ＨＥＬＰ', 'help', [], {}],
    ['\ufeff\u200e /say\n"a b"\t\'c d\'', 'say', ['a b', 'c d'], {}],
    ['/say “a b” ‘c d’ 「e f」 『g』 ”h i“', 'say', ['a b', 'c d', 'e f', 'g', 'h i'], {}],
    ['/说「你 好」「再见」', '说', ['你 好', '再见'], {}],
    ['/say —to=“Ann Lee” ——loud — hi', 'say', ['—', 'hi'], { to: 'Ann Lee', loud: true }],
    ["/say it's Ann’s 'tis 5\"", 'say', ["it's", 'Ann’s', "'tis", '5"'], {}],
    ["/say 'it's fine' \"never closed", 'say', ["it's fine", '"never', 'closed'], {}],
    ['/say "" --a= -5 "--b=1" -- --c', 'say', ['', '-5', '--b=1', '--c'], { a: '' }],
    ['/say C:\\new ＡＢ！ --q=a=b', 'say', ['C:\\new', 'ＡＢ！'], { q: 'a=b' }],
    ['/say --constructor=x', 'say', [], { constructor: 'x' }],
    ['@小助手 /help', 'help', [], {}],
    ['＠bot，！help', 'help', [], {}],
  ])('is read from %j', (text, ...expected) => {
    expect(read(text)).toEqual(expected);
  });

  test.each([
    '',
    '/',
    '!!!',
    '! hi',
    '!?',
    '/usr/bin',
    '/a.txt',
    '// note',
    'and /help',
    '@ann hi',
    `/${'a'.repeat(33)}`,
  ])('is not in %j', (text) => expect(parseCommand(text)).toBeNull());

  test('for another bot is none of ours', () => {
    const bot = { id: '42', username: 'Our_Bot' };
    expect(parseCommand('/help@our_bot x', bot)).toMatchObject({ name: 'help', text: 'x', addressed: true });
    expect(parseCommand('@42 /help', { id: '42' })).toMatchObject({ addressed: true });
    expect(parseCommand('/help', bot)).toMatchObject({ addressed: false });
    expect([read('/help@other', bot), read('@other /help', bot), read('@7 /help', { id: '42' })]).toEqual([
      null,
      null,
      null,
    ]);
  });

  test('that is said to a person is none of ours', () => {
    const isOurs = (text: string, mentioned?: boolean) =>
      !!findCommand(Json.of(text), Json.of({ botSelfId: 42, mentioned }));
    expect([isOurs('@ann /approve', false), isOurs('@7 /approve', true)]).toEqual([false, false]);
    expect([isOurs('@bot /help', true), isOurs('@bot /help'), isOurs('@42 /help', false)]).toEqual([true, true, true]);
    expect([isOurs('/help@other', false), isOurs('/help@bot', true), isOurs('/help@bot')]).toEqual([false, true, true]);
  });

  test('skips the queue only if it is stop, approve or deny', () => {
    const lines = ['／STOP', '!approve x', '/deny', '/reset', '/stopwatch', 'stop'];
    expect(lines.map((line) => skipsQueue(parseCommand(line)))).toEqual([true, true, true, false, false, false]);
  });

  test('gives back any arguments, on whichever keyboard they were quoted', () => {
    const text = fc.string({ unit: 'grapheme' }).map((each) => each.replaceAll(/["“”＂'‘’＇」』]/g, ''));
    const quoted = fc.tuple(text, fc.constantFrom('""', "''", '“”', '‘’', '「」'));
    const keys = [
      ['/', '!', '／', '！'],
      [' ', '　', '\u00a0', '\n'],
      ['--', '－－', '—', '——'],
      ['=', '＝'],
    ];
    const keyboard = fc.tuple(...keys.map((choices) => fc.constantFrom(...choices)));
    const property = fc.property(
      fc.array(quoted),
      quoted,
      keyboard,
      (args, option, [prefix, space, dashes, equals]) => {
        const type = ([inside, quotes]: [string, string]) => quotes[0] + inside + quotes[1];
        const line = [`${prefix}go`, `${dashes}key${equals}${type(option)}`, ...args.map(type)].join(space);
        expect(read(line)).toEqual(['go', args.map(([inside]) => inside), { key: option[0] }]);
      },
    );
    fc.assert(property, SEEDED);
  });

  test('loses no letter, however its punctuation is jumbled', () => {
    const jumble = fc.string({ unit: fc.constantFrom(...Array.from('xxx  "\'“”‘’「」=\\-\ud83d')) });
    const property = fc.property(jumble, (rest) => {
      const { args, text } = parseCommand(`/go -- ${rest}`)!;
      expect(text).toBe(`-- ${rest}`.trim());
      expect(args.join('').split('x')).toHaveLength(rest.split('x').length);
    });
    fc.assert(property, SEEDED);
  });

  test('may hold a megabyte of quotes that never close', () => {
    expect(parseCommand(`/go ${'"a '.repeat(350_000)}`)?.args).toHaveLength(350_000);
  });
});

test.each([
  [{ userId: 1 }, 'owner'],
  [{ userId: '2', senderRole: 'member', groupId: 9 }, 'admin'],
  [{ userId: 3, senderRole: 'owner', groupId: 9 }, 'group_owner'],
  [{ userId: 3, senderRole: 'admin', sessionType: 'group' }, 'group_admin'],
  [{ userId: 3, senderRole: 'owner', sessionType: 'user', groupId: 9 }, 'user'],
  [{ userId: 3, senderRole: 'admin', senderLevel: 'owner' }, 'user'],
])('%j has the level %s', (metadata, level) => {
  expect(permissionLevel(Json.of(metadata), { owners: ['1'], admins: ['2'] })).toBe(level);
});

test('placeholders are filled once, and only so far', () => {
  const fill = (template: string, line: string) => fillPlaceholders(template, { command: parseCommand(line)! });
  expect(fill('{{1}} {{ 2 }} {{--To}} {{3|none}}{{userId|}}', '/go {{2}} $& --to=Ann')).toBe('{{2}} $& Ann none');
  expect(() => fill('{{1}}', '/go')).toThrow(UsageError);
  expect(() => fill('{{text}}'.repeat(200), `/go ${'a'.repeat(1000)}`)).toThrow('too long');
});
