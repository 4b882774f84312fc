import { asObject, asString, Json, type JsonObject } from '#contracts';
import { placeholder } from '../../message-text.js';
import { asNumericId } from '../platform.js';

export interface Segment {
  type: string;
  data: JsonObject;
}

const CQ_CODE = /\[CQ:([^,[\]]+)(,[^[\]]*)?\]/g;
const IN_TEXT = /&(?:amp|#91|#93);/g;
const IN_PARAMETER = /&(?:amp|#91|#93|#44);/g;
const ESCAPES: Record<string, string> = { '&amp;': '&', '&#91;': '[', '&#93;': ']', '&#44;': ',' };

/** A message is a string with CQ codes, a list of segments or one segment. */
export function parseSegments(message: unknown): Segment[] {
  if (typeof message === 'string') return parseCq(message);
  const segments = [message].flat().map(asObject);
  return segments.map(({ type, data }) => ({ type: asString(type), data: asObject(data) }));
}

function parseCq(message: string): Segment[] {
  const segments: Segment[] = [];
  let position = 0;
  const addText = (end: number): void => {
    if (end > position)
      segments.push({ type: 'text', data: { text: unescape(message.slice(position, end), IN_TEXT) } });
  };
  for (const { 0: code, 1: type, 2: parameters = '', index } of message.matchAll(CQ_CODE)) {
    addText(index);
    const entries = parameters.split(',').slice(1).map(parseParameter);
    segments.push({ type: type!, data: Object.fromEntries(entries) });
    position = index + code.length;
  }
  addText(message.length);
  return segments;
}

function parseParameter(parameter: string): [string, string] {
  const [name = '', ...value] = parameter.split('=');
  return [name, unescape(value.join('='), IN_PARAMETER)];
}

// In one pass, so that `&amp;#91;` becomes `&#91;` and not `[`.
function unescape(text: string, escapes: RegExp): string {
  return text.replaceAll(escapes, (escape) => ESCAPES[escape]!);
}

const MAX_CARD_DEPTH = 32;
/** The fields of a JSON card that QQ shows, and those that hold its link. */
const CARD_FIELDS = 'title desc name nickname address summary text tag jumpUrl qqdocurl'.split(' ');
const XML_TEXT = /<(?:title|summary)\b[^<>]*>(?:<!\[CDATA\[)?([^<>]*?)(?:\]\]>)?<|\s(?:brief|url)="([^"]*)"/g;
const XML_ENTITY = /&(amp|lt|gt|quot|apos);/g;
const XML_ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

/** An unknown type is named, so that the model knows that there was something. */
const SEGMENT_RENDERERS = new Map(
  Object.entries<(data: JsonObject) => string>({
    text: ({ text }) => asString(text),
    // The mentioned user chose this name, so it must not be parsed as a command from the sender.
    at: ({ name, qq }) =>
      `@${
        asString(name)
          .replace(/^@/, '')
          .replace(/[/／!！]/g, ' ')
          .trim() ||
        (asNumericId(qq) ?? 'all')
      }`,
    image: (data) => (isSticker(data) ? placeholder('sticker', stripBrackets(data.summary)) : placeholder('image')),
    mface: ({ summary }) => placeholder('sticker', stripBrackets(summary)),
    face: ({ raw }) => placeholder('emoji', asString(asObject(raw).faceText).replace(/^\//, '')),
    record: () => placeholder('voice'),
    video: () => placeholder('video'),
    file: ({ name, file_name, file }) => placeholder('file', name ?? file_name ?? file),
    onlinefile: ({ fileName }) => placeholder('file', fileName),
    flashtransfer: () => placeholder('file'),
    dice: ({ result }) => placeholder('dice', result),
    rps: () => placeholder('rock paper scissors'),
    location: ({ title, content, lat, lon }) => placeholder('location', title, content, lat, lon),
    share: ({ title, content, url }) => placeholder('link', title, content, url),
    music: ({ title, content, url }) => placeholder('music', title, content, url),
    contact: ({ type, id }) => placeholder('contact', type, asNumericId(id)),
    markdown: ({ content, data }) => placeholder('markdown', content ?? data),
    json: ({ data }) => placeholder('card', ...jsonCard(data)),
    xml: ({ data }) => placeholder('card', ...xmlCard(asString(data))),
    forward: () => placeholder('forwarded messages'),
    reply: () => '',
    anonymous: () => '',
  }),
);

export function segmentText({ type, data }: Segment): string {
  return SEGMENT_RENDERERS.get(type)?.(data) ?? (/^\w{1,32}$/.test(type) ? placeholder(type) : '');
}

/** The addresses of the pictures, stickers among them. */
export function imageUrls(segments: Segment[]): string[] {
  return segments
    .filter(({ type }) => type === 'image' || type === 'mface')
    .map(({ data }) => asString(data.url) || asString(data.file))
    .filter((url) => /^https?:/.test(url));
}

/** The id of the messages that a segment forwards. Those that a bot forwarded come as a card. */
export function forwardIdOf({ type, data }: Segment): string {
  if (type === 'forward') return asNumericId(data.id) ?? asString(data.id);
  const { app, meta } = type === 'json' ? parseCard(data.data) : {};
  return app === 'com.tencent.multimsg' ? asString(asObject(asObject(meta).detail).resid) : '';
}

/** A sticker comes as an image too, with a subtype or the id of its set. */
function isSticker({ sub_type, subType, emoji_id }: JsonObject): boolean {
  return asNumericId(sub_type ?? subType) === '1' || emoji_id !== undefined;
}

/** QQ puts a sticker's name in brackets. */
function stripBrackets(summary: unknown): string {
  return asString(summary).replace(/^\[|\]$/g, '');
}

/** A shared link, mini program, song, place or contact. Each kind has its fields in an object of its own under `meta`. */
function jsonCard(data: unknown): string[] {
  const { prompt, meta } = parseCard(data);
  const shown = Object.values(asObject(meta)).flatMap((view) => CARD_FIELDS.map((field) => asObject(view)[field]));
  return distinct([prompt, ...shown].map(asString));
}

function parseCard(data: unknown): JsonObject {
  return asObject(typeof data === 'string' ? Json.tryParse(data, MAX_CARD_DEPTH)?.value : data);
}

function xmlCard(xml: string): string[] {
  const texts = Array.from(xml.matchAll(XML_TEXT), ([, element, attribute]) => element ?? attribute ?? '');
  return distinct(texts.map((text) => text.replace(XML_ENTITY, (_, name: string) => XML_ENTITIES[name]!)));
}

/** As many as a card can show. */
function distinct(texts: string[]): string[] {
  return [...new Set(texts.filter(Boolean))].slice(0, 50);
}
