import { asObject, asString, Json, type JsonObject } from '#contracts';
import { label } from '../labels.js';
import { idOf } from '../platform.js';
import type { Segment } from './segments.js';

const MAX_CARD_DEPTH = 32;
/** The fields of a JSON card that QQ shows, and those that hold its link. */
const CARD_FIELDS = 'title desc name nickname address summary text tag jumpUrl qqdocurl'.split(' ');
const XML_TEXT = /<(?:title|summary)\b[^<>]*>(?:<!\[CDATA\[)?([^<>]*?)(?:\]\]>)?<|\s(?:brief|url)="([^"]*)"/g;
const XML_ENTITY = /&(amp|lt|gt|quot|apos);/g;
const XML_ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

/** An unknown type is named, so that the model knows that there was something. */
const WORDS = new Map(
  Object.entries<(data: JsonObject) => string>({
    text: ({ text }) => asString(text),
    // The mentioned user chose this name, so it must not be parsed as a command from the sender.
    at: ({ name, qq }) =>
      `@${
        asString(name)
          .replace(/^@/, '')
          .replace(/[/／!！]/g, ' ')
          .trim() ||
        (idOf(qq) ?? 'all')
      }`,
    image: (data) => (isSticker(data) ? label('sticker', bare(data.summary)) : label('image')),
    mface: ({ summary }) => label('sticker', bare(summary)),
    face: ({ raw }) => label('emoji', asString(asObject(raw).faceText).replace(/^\//, '')),
    record: () => label('voice'),
    video: () => label('video'),
    file: ({ name, file_name, file }) => label('file', name ?? file_name ?? file),
    onlinefile: ({ fileName }) => label('file', fileName),
    flashtransfer: () => label('file'),
    dice: ({ result }) => label('dice', result),
    rps: () => label('rock paper scissors'),
    location: ({ title, content, lat, lon }) => label('location', title, content, lat, lon),
    share: ({ title, content, url }) => label('link', title, content, url),
    music: ({ title, content, url }) => label('music', title, content, url),
    contact: ({ type, id }) => label('contact', type, idOf(id)),
    markdown: ({ content, data }) => label('markdown', content ?? data),
    json: ({ data }) => label('card', ...jsonCard(data)),
    xml: ({ data }) => label('card', ...xmlCard(asString(data))),
    forward: () => label('forwarded messages'),
    reply: () => '',
    anonymous: () => '',
  }),
);

export function wordOf({ type, data }: Segment): string {
  return WORDS.get(type)?.(data) ?? (/^\w{1,32}$/.test(type) ? label(type) : '');
}

/** The addresses of the pictures, stickers among them. */
export function picturesIn(segments: Segment[]): string[] {
  return segments
    .filter(({ type }) => type === 'image' || type === 'mface')
    .map(({ data }) => asString(data.url) || asString(data.file))
    .filter((url) => /^https?:/.test(url));
}

/** The id of the messages that a segment forwards. Those that a bot forwarded come as a card. */
export function forwardIdOf({ type, data }: Segment): string {
  if (type === 'forward') return idOf(data.id) ?? asString(data.id);
  const { app, meta } = type === 'json' ? cardOf(data.data) : {};
  return app === 'com.tencent.multimsg' ? asString(asObject(asObject(meta).detail).resid) : '';
}

/** A sticker comes as an image too, with a subtype or the id of its set. */
function isSticker({ sub_type, subType, emoji_id }: JsonObject): boolean {
  return idOf(sub_type ?? subType) === '1' || emoji_id !== undefined;
}

/** QQ puts a sticker's name in brackets. */
function bare(summary: unknown): string {
  return asString(summary).replace(/^\[|\]$/g, '');
}

/** A shared link, mini program, song, place or contact. Each kind has its fields in an object of its own under `meta`. */
function jsonCard(data: unknown): string[] {
  const { prompt, meta } = cardOf(data);
  const shown = Object.values(asObject(meta)).flatMap((view) => CARD_FIELDS.map((field) => asObject(view)[field]));
  return distinct([prompt, ...shown].map(asString));
}

function cardOf(data: unknown): JsonObject {
  try {
    return asObject(typeof data === 'string' ? Json.parse(data, MAX_CARD_DEPTH).value : data);
  } catch {
    return {};
  }
}

function xmlCard(xml: string): string[] {
  const texts = Array.from(xml.matchAll(XML_TEXT), ([, element, attribute]) => element ?? attribute ?? '');
  return distinct(texts.map((text) => text.replace(XML_ENTITY, (_, name: string) => XML_ENTITIES[name]!)));
}

/** As many as a card can show. */
function distinct(texts: string[]): string[] {
  return [...new Set(texts.filter(Boolean))].slice(0, 50);
}
