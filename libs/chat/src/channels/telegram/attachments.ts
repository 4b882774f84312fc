// What a Telegram message shows besides its text. A replied-to message and an external reply have the same fields.
import { MAX_IMAGE_BYTES, MAX_IMAGES } from '../images.js';
import { label } from '../labels.js';
import { type Fields, fieldsOf, listOf, textOf } from '../loose.js';

/** The sizes in which one picture can be had, smallest first. */
export type Picture = Fields[];

/** The first field that a message has decides: an animation is also a document, and a venue also a location. */
const LABELS = Object.entries<(value: Fields) => string>({
  live_photo: () => label('image'),
  photo: () => label('image'),
  sticker: ({ emoji }) => label('sticker', emoji),
  animation: ({ file_name }) => label('video', file_name),
  video: ({ file_name, duration }) => label('video', file_name, seconds(duration)),
  video_note: ({ duration }) => label('video', seconds(duration)),
  voice: ({ duration }) => label('voice', seconds(duration)),
  audio: ({ performer, title, file_name, duration }) => label('audio', performer, title, file_name, seconds(duration)),
  document: ({ file_name }) => label('file', file_name),
  paid_media: ({ paid_media }) => label('paid media', ...listOf(paid_media).map(({ type }) => type)),
  story: ({ chat }) => label('story', nameOf(chat)),
  venue: ({ title, address, location }) => label('venue', title, address, ...coordinates(location)),
  location: (place) => label(place.live_period ? 'live location' : 'location', ...coordinates(place)),
  contact: (contact) => label('contact', nameOf(contact), contact.phone_number),
  dice: ({ emoji, value }) => label('dice', emoji, value),
  poll: ({ type, question, description, options, explanation }) =>
    label(type === 'quiz' ? 'quiz' : 'poll', question, description, ...listOf(options).map(optionOf), explanation),
  checklist: ({ title, tasks }) => label('checklist', title, ...listOf(tasks).map(taskOf)),
  game: ({ title, description, text }) => label('game', title, description, text),
  invoice: ({ title, description }) => label('invoice', title, description),
  giveaway: ({ prize_description }) => label('giveaway', prize_description),
  giveaway_winners: ({ winners }) => label('giveaway winners', ...listOf(winners).map(nameOf)),
});

export function attachmentOf(message: Fields): string | undefined {
  const found = LABELS.find(([field]) => message[field]);
  return found?.[1](fieldsOf(message[found[0]]));
}

/** The buttons under a message, which a bot or a channel put there. */
export function buttonsOf({ reply_markup }: Fields): string | undefined {
  const rows = fieldsOf(reply_markup).inline_keyboard;
  const buttons = Array.isArray(rows) ? rows.flatMap(listOf) : [];
  const shown = buttons.map(({ text, url }) => linked(textOf(text), url));
  return shown.length > 0 ? label('buttons', ...shown) : undefined;
}

/** Words with the address that hides behind them. */
export function linked(words: string, url: unknown): string {
  return textOf(url) && url !== words ? `${words} (${textOf(url)})` : words;
}

/** Of a user, a chat or a contact. */
export function nameOf(party: unknown): string {
  const { first_name, last_name, title, username } = fieldsOf(party);
  return `${textOf(first_name)} ${textOf(last_name)}`.trim() || textOf(title) || textOf(username);
}

/** The picture that a person sees in the message: for what moves, its still. */
export function pictureOf(message: Fields): Picture | undefined {
  const [sticker, document] = [fieldsOf(message.sticker), fieldsOf(message.document)];
  const moving = fieldsOf(message.animation ?? message.video ?? message.video_note);
  const candidates = [
    listOf(message.photo ?? fieldsOf(message.live_photo).photo),
    [sticker.thumbnail, !sticker.is_animated && !sticker.is_video && sticker],
    [moving.thumbnail],
    /^image\/(?:png|jpeg|gif|webp)$/.test(textOf(document.mime_type)) ? [document.thumbnail, document] : [],
  ];
  return candidates.map((sizes) => listOf(sizes).filter(({ file_id }) => textOf(file_id))).find(({ length }) => length);
}

/** A file id for each picture: its largest size within an even share of the bytes that are left. */
export function fileIdsOf(pictures: Picture[]): string[] {
  let room = MAX_IMAGE_BYTES;
  return pictures.slice(0, MAX_IMAGES).map((sizes, index, { length }) => {
    const size = sizes.findLast((each) => bytesOf(each) <= room / (length - index)) ?? sizes[0]!;
    if (bytesOf(size) <= room) room -= bytesOf(size);
    return textOf(size.file_id);
  });
}

function bytesOf({ file_size }: Fields): number {
  return typeof file_size === 'number' ? file_size : 0;
}

function seconds(duration: unknown): string | undefined {
  return typeof duration === 'number' ? `${duration} s` : undefined;
}

function coordinates(place: unknown): unknown[] {
  return [fieldsOf(place).latitude, fieldsOf(place).longitude];
}

function optionOf({ text, voter_count: votes }: Fields, index: number): string {
  return `${index + 1}. ${textOf(text)}${typeof votes === 'number' && votes > 0 ? ` (votes: ${votes})` : ''}`;
}

function taskOf({ text, completion_date }: Fields): string {
  return `${completion_date ? '☑' : '☐'} ${textOf(text)}`;
}
