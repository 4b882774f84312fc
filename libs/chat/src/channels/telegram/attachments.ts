// What a Telegram message shows besides its text. A replied-to message and an external reply have the same fields.

import { asArray, asObject, asString, type JsonObject, objectsIn } from '#contracts';
import { joinLines, placeholder } from '../../message-text.js';
import { MAX_IMAGE_BYTES, MAX_IMAGES } from '../images.js';

/** The sizes in which one picture can be had, smallest first. */
export type PhotoSizes = JsonObject[];

/** The first field that a message has decides: an animation is also a document, and a venue also a location. */
const LABELS = Object.entries<(value: JsonObject) => string>({
  live_photo: () => placeholder('image'),
  photo: () => placeholder('image'),
  sticker: ({ emoji }) => placeholder('sticker', emoji),
  animation: ({ file_name }) => placeholder('video', file_name),
  video: ({ file_name, duration }) => placeholder('video', file_name, seconds(duration)),
  video_note: ({ duration }) => placeholder('video', seconds(duration)),
  voice: ({ duration }) => placeholder('voice', seconds(duration)),
  audio: ({ performer, title, file_name, duration }) =>
    placeholder('audio', performer, title, file_name, seconds(duration)),
  document: ({ file_name }) => placeholder('file', file_name),
  paid_media: ({ paid_media }) => placeholder('paid media', ...objectsIn(paid_media).map(({ type }) => type)),
  story: ({ chat }) => placeholder('story', partyName(chat)),
  venue: ({ title, address, location }) => placeholder('venue', title, address, ...coordinates(location)),
  location: (place) => placeholder(place.live_period ? 'live location' : 'location', ...coordinates(place)),
  contact: (contact) => placeholder('contact', partyName(contact), contact.phone_number),
  dice: ({ emoji, value }) => placeholder('dice', emoji, value),
  poll: ({ type, question, description, options, explanation }) =>
    placeholder(
      type === 'quiz' ? 'quiz' : 'poll',
      question,
      description,
      ...asArray(options).map(asObject).map(describeOption),
      explanation,
    ),
  checklist: ({ title, tasks }) => placeholder('checklist', title, ...asArray(tasks).map(asObject).map(describeTask)),
  game: ({ title, description, text }) => placeholder('game', title, description, text),
  invoice: ({ title, description }) => placeholder('invoice', title, description),
  giveaway: ({ prize_description }) => placeholder('giveaway', prize_description),
  giveaway_winners: ({ winners }) => placeholder('giveaway winners', ...objectsIn(winners).map(partyName)),
});

export function describeAttachment(message: JsonObject): string | undefined {
  const found = LABELS.find(([field]) => message[field]);
  return found?.[1](asObject(message[found[0]]));
}

/** The buttons under a message, which a bot or a channel put there. */
export function describeButtons({ reply_markup }: JsonObject): string | undefined {
  const rows = asObject(reply_markup).inline_keyboard;
  const buttons = asArray(rows).flatMap(asArray).map(asObject);
  const shown = buttons.map(({ text, url }) => withUrl(asString(text), url));
  return shown.length > 0 ? placeholder('buttons', ...shown) : undefined;
}

/** Words with the address that hides behind them. */
export function withUrl(words: string, url: unknown): string {
  return asString(url) && url !== words ? `${words} (${asString(url)})` : words;
}

/** Of a user, a chat or a contact. */
export function partyName(party: unknown): string {
  const { first_name, last_name, title, username } = asObject(party);
  return `${asString(first_name)} ${asString(last_name)}`.trim() || asString(title) || asString(username);
}

/** The picture that a person sees in the message: for what moves, its still. */
export function findPhoto(message: JsonObject): PhotoSizes | undefined {
  const [sticker, document] = [asObject(message.sticker), asObject(message.document)];
  const moving = asObject(message.animation ?? message.video ?? message.video_note);
  const candidates = [
    objectsIn(message.photo ?? asObject(message.live_photo).photo),
    [sticker.thumbnail, !sticker.is_animated && !sticker.is_video && sticker],
    [moving.thumbnail],
    /^image\/(?:png|jpeg|gif|webp)$/.test(asString(document.mime_type)) ? [document.thumbnail, document] : [],
  ];
  return candidates
    .map((sizes) => objectsIn(sizes).filter(({ file_id }) => asString(file_id)))
    .find(({ length }) => length);
}

/** A file id for each picture: its largest size within an even share of the bytes that are left. */
export function pickFileIds(pictures: PhotoSizes[]): string[] {
  let room = MAX_IMAGE_BYTES;
  return pictures.slice(0, MAX_IMAGES).map((sizes, index, { length }) => {
    const size = sizes.findLast((each) => bytesOf(each) <= room / (length - index)) ?? sizes[0]!;
    if (bytesOf(size) <= room) room -= bytesOf(size);
    return asString(size.file_id);
  });
}

function bytesOf({ file_size }: JsonObject): number {
  return typeof file_size === 'number' ? file_size : 0;
}

function seconds(duration: unknown): string | undefined {
  return typeof duration === 'number' ? `${duration} s` : undefined;
}

function coordinates(place: unknown): unknown[] {
  return [asObject(place).latitude, asObject(place).longitude];
}

function describeOption({ text, voter_count: votes }: JsonObject, index: number): string {
  return `${index + 1}. ${asString(text)}${typeof votes === 'number' && votes > 0 ? ` (votes: ${votes})` : ''}`;
}

function describeTask({ text, completion_date }: JsonObject): string {
  return `${completion_date ? '☑' : '☐'} ${asString(text)}`;
}

/** A rich message, which has blocks in place of a text, as plain text. Its pictures are added to `pictures`. */
export function richText(blocks: unknown, pictures: PhotoSizes[]): string {
  return objectsIn(blocks)
    .map((block) => blockText(block, pictures))
    .filter(Boolean)
    .join('\n');
}

// By field and not by type, so that a block of a new type still gives its text.
function blockText(block: JsonObject, pictures: PhotoSizes[]): string {
  const { summary, text, expression, blocks, items, cells, buttons, credit, caption, voice_note } = block;
  const picture = findPhoto(block);
  if (picture) pictures.push(picture);
  const rows = asArray(cells).map((row) => asArray(row).map(asObject).map(inlineText).join(' | '));
  return joinLines(
    inlineText(summary),
    inlineText(text ?? expression),
    describeAttachment(voice_note ? { voice: voice_note } : block),
    richText(blocks, pictures),
    asArray(items)
      .map(asObject)
      .map((item) => `${listMarker(item)} ${richText(item.blocks, pictures)}`)
      .join('\n'),
    rows.join('\n'),
    Array.isArray(buttons) && placeholder('buttons', ...buttons.map(inlineText)),
    inlineText(caption),
    inlineText(credit ?? asObject(caption).credit),
  );
}

function listMarker({ has_checkbox, is_checked, label: mark }: JsonObject): string {
  if (has_checkbox) return is_checked ? '☑' : '☐';
  return asString(mark) || '-';
}

function inlineText(rich: unknown): string {
  if (typeof rich !== 'object' || rich === null) return asString(rich);
  if (Array.isArray(rich)) return rich.map(inlineText).join('');
  const { text, alternative_text, expression, button, url } = asObject(rich);
  return withUrl(inlineText(text ?? alternative_text ?? expression ?? button), url);
}
