import { createRequire } from 'node:module';
import { createCanvas, GlobalFonts } from '@napi-rs/canvas';
import { UndrawableError } from '../card.js';

const require = createRequire(import.meta.url);

/** One file of a font. The packages split a font by ranges of characters, so a card loads only what it shows. */
interface FontFace {
  name: string;
  file: string;
  ranges: [first: number, last: number][];
}

function listFaces(font: string): FontFace[] {
  const subsets = require(`@fontsource-variable/${font}/unicode.json`) as Record<string, string>;
  // Latin is listed last, and wins where ranges overlap.
  return Object.entries(subsets)
    .toReversed()
    .map(([subset, ranges]) => {
      const name = `${font}-${subset.replace(/[[\]]/g, '')}`;
      return { name, file: `@fontsource-variable/${font}/files/${name}-wght-normal.woff2`, ranges: readRanges(ranges) };
    });
}

function readRanges(text: string): FontFace['ranges'] {
  return text.split(',').map((range) => {
    const [first = '', last = first] = range.trim().slice(2).split('-');
    return [parseInt(first, 16), parseInt(last, 16)];
  });
}

const SANS = listFaces('noto-sans');
const CHINESE = listFaces('noto-sans-sc');
const MONO = listFaces('jetbrains-mono');
// The split files of this font hold their pictures in a form that the canvas leaves blank.
const EMOJI: FontFace = {
  name: 'noto-color-emoji',
  file: '@fontsource/noto-color-emoji/files/noto-color-emoji-emoji-400-normal.woff2',
  ranges: [],
};
const FOR_TEXT = [...SANS, ...CHINESE];
const FACES = { text: FOR_TEXT, chinese: [...CHINESE.toReversed(), ...SANS], code: [...MONO, ...FOR_TEXT] };

const AS_EMOJI = /\p{Emoji_Presentation}|\p{Emoji}[\ufe0f\u20e3]|\p{Emoji_Modifier}/u;
const PICTOGRAPH = /\p{Extended_Pictographic}/u;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
const loaded = new Set<FontFace>();

const ruler = createCanvas(1, 1).getContext('2d');
const familyCache = new Map<string, string>();
const MAX_CACHED = 20_000;

/** The font family for one grapheme. Throws if there is none: plain text is better than missing glyphs. */
export function familyFor(grapheme: string, use: keyof typeof FACES): string {
  const key = use + grapheme;
  let family = familyCache.get(key);
  if (family === undefined) {
    if (familyCache.size >= MAX_CACHED) familyCache.clear();
    familyCache.set(key, (family = faceFor(grapheme, FACES[use]).name));
  }
  return family;
}

function faceFor(grapheme: string, faces: FontFace[]): FontFace {
  if (AS_EMOJI.test(grapheme) && hasGlyph(EMOJI, grapheme)) return EMOJI;
  const visible = grapheme.replace(INVISIBLE, '') || ' ';
  const points = Array.from(visible, (character) => character.codePointAt(0) ?? 0);
  const face = faces.find((each) => points.every((point) => coversCodePoint(each, point)) && hasGlyph(each, visible));
  if (face) return face;
  if (PICTOGRAPH.test(grapheme) && hasGlyph(EMOJI, grapheme)) return EMOJI;
  throw new UndrawableError('it has a character that the fonts lack');
}

function coversCodePoint({ ranges }: FontFace, point: number): boolean {
  return ranges.some(([first, last]) => first <= point && point <= last);
}

/** A file's ranges list characters that it lacks. Those measure exactly like an unassigned code point. */
function hasGlyph(face: FontFace, text: string): boolean {
  load(face);
  ruler.font = `100px "${face.name}"`;
  return outline(text) !== outline('\u{10fffd}');
}

function outline(text: string): string {
  const box = ruler.measureText(text);
  const across = [box.width, box.actualBoundingBoxLeft, box.actualBoundingBoxRight];
  return [...across, box.actualBoundingBoxAscent, box.actualBoundingBoxDescent].join();
}

function load(face: FontFace): void {
  if (loaded.has(face)) return;
  // The canvas keeps its fonts for the whole process, so an earlier thread may have loaded it.
  const known = GlobalFonts.has(face.name) || GlobalFonts.registerFromPath(require.resolve(face.file), face.name);
  if (!known) throw new Error(`the font ${face.name} cannot be read`);
  loaded.add(face);
}
