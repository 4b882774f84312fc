import { createCanvas, loadImage } from '@napi-rs/canvas';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import type { CardRequest } from '../card.js';
import { drawCard } from './draw.js';
import { layOut } from './layout.js';

vi.hoisted(() => vi.stubEnv('DISABLE_SYSTEM_FONTS_LOAD', '1'));

const USUAL = { theme: 'light', width: 360, fontSize: 18, maxHeight: 4000, maxBytes: 1_000_000 } as const;
const draw = (markdown: string, change?: Partial<CardRequest>) => drawCard({ ...USUAL, markdown, ...change });
const runsOf = (markdown: string) => layOut({ ...USUAL, markdown }).texts;
const imageOf = (...input: Parameters<typeof draw>) => (draw(...input) as { image: string }).image;

function linesOf(markdown: string) {
  const lines = new Map<number, string>();
  for (const { run, baseline } of runsOf(markdown)) lines.set(baseline, (lines.get(baseline) ?? '') + run.text);
  return [...lines.values()];
}

async function decoded(base64: string) {
  const image = await loadImage(Buffer.from(base64, 'base64'));
  const context = createCanvas(image.width, image.height).getContext('2d');
  context.drawImage(image, 0, 0);
  return context.getImageData(0, 0, image.width, image.height);
}

/** How many strokes the line down the middle of the first character crosses. */
async function strokesOf(character: string) {
  const { data, width, height } = await decoded(imageOf(character));
  const x = 2 * (runsOf(character)[0]!.x + 9);
  const column = Array.from({ length: height }, (_, y) => (data[(y * width + x) * 4]! < 128 ? '#' : ' '));
  return column.join('').match(/#+/g)?.length;
}

test('Chinese is drawn with its own strokes, not as boxes', async () => {
  expect([await strokesOf('一'), await strokesOf('二'), await strokesOf('三')]).toEqual([1, 2, 3]);
  const characters = Array.from('中国體龍あЖΩ，');
  expect(new Set(characters.map((each) => imageOf(each))).size).toBe(characters.length);
});

test('emoji have their colours, and a theme its own', async () => {
  const { data } = await decoded(imageOf('❤️', { theme: 'dark' }));
  expect(Array.from(data.subarray(0, 4))).toEqual([0x17, 0x19, 0x1d, 255]);
  expect(data.some((red, at) => at % 4 === 0 && red > 200 && data[at + 1]! < 90)).toBe(true);
});

test('wrapping loses nothing, stays in the margins, and starts no line with closing punctuation', () => {
  const phrase = fc.constantFrom(
    '你好，',
    '世界。',
    '（注意）',
    '《书》',
    '中',
    'word ',
    '真的！',
    'x'.repeat(50) + ' ',
  );
  const property = fc.property(fc.array(phrase, { minLength: 1, maxLength: 40 }), (phrases) => {
    const text = phrases.join('');
    const lines = linesOf(text);
    expect(lines.join('').replaceAll(' ', '')).toBe(text.replaceAll(' ', ''));
    expect(lines.filter((line) => /^[，。）》！]|[（《]$/.test(line))).toEqual([]);
    expect(Math.max(...runsOf(text).map(({ x, run }) => x + run.width))).toBeLessThan(329);
  });
  fc.assert(property, { seed: 6, numRuns: 40 });
});

test.each([
  ['**注意：**这里', ['注意：这里']],
  ['<b>hi</b> &amp; \\*', ['<b>hi</b> & *']],
  ['[a](http://x.test/中) <http://y.test>', ['a (http://x.test/中) http://y.test']],
  ['![cat](http://x.test/c.png)', ['[cat] (http://x.test/c.png)']],
  ['9. a\n10. b\n    - c', ['9.a', '10.b', '–c']],
  ['```\n\t**a**\n```', ['    **a**']],
  ['|a|b|\n|-|-|\n|1\\|2|3|', ['ab', '1|23']],
  ['\ufeff# a\r\nb\u0007\r\nc', ['a', 'b', 'c']],
])('%j reads as %j', (markdown, lines) => {
  expect(linesOf(markdown)).toEqual(lines);
});

test.each([
  ['> '.repeat(5000) + 'a', 'nest more than 8 deep'],
  ['a\n'.repeat(200), 'taller than 4000'],
  ['مرحبا', 'fonts lack'],
  ['안녕', 'fonts lack'],
  ['a\u{2065}\u{20c5}', 'fonts lack'],
  ['|a|\n|-|\n|1|2|', 'more cells'],
  [`${'|a'.repeat(20)}\n${'|-'.repeat(20)}`, 'too many columns'],
  [' \n ', 'nothing to show'],
])('what cannot be shown whole is refused (%#)', (markdown, words) => {
  expect(draw(markdown)).toEqual({ refused: expect.stringContaining(words) });
});

test('a picture with too many bytes is drawn smaller, and then not at all', async () => {
  const text = '学而时习之，不亦说乎？'.repeat(10);
  const full = imageOf(text);
  expect((await decoded(full)).width).toBe(720);
  expect((await decoded(imageOf(text, { maxBytes: full.length - 1 }))).width).toBe(540);
  expect(draw(text, { maxBytes: 500 })).toEqual({ refused: 'the picture would not fit in the event' });
});
