import { asObject, type JsonObject } from '#contracts';
import { type BotIdentity, asNumericId } from '../platform.js';
import { withUrl } from './attachments.js';

export interface AddressedText {
  /** Without the bot's name, and with the address of each hidden link. */
  text: string;
  /** `other` is a command that names another bot. */
  to: 'bot' | 'other' | 'anyone';
}

/** With no bot, nothing is a mention. Entities count UTF-16 units, as strings here do. */
export function readEntities(text: string, entities: JsonObject[], bot: BotIdentity | null): AddressedText {
  const isOwn = (name: string): boolean => !!bot?.username && name.toLowerCase() === `@${bot.username.toLowerCase()}`;
  const spans = entities.flatMap(({ type, offset, length, user, url }) =>
    typeof offset === 'number' && typeof length === 'number' && offset >= 0 && length > 0
      ? [{ type, start: offset, end: offset + length, userId: asNumericId(asObject(user).id), url }]
      : [],
  );
  let to: AddressedText['to'] = 'anyone';
  let kept = '';
  let position = 0;
  for (const { type, start, end, userId, url } of spans.toSorted((a, b) => a.start - b.start)) {
    if (start < position) continue;
    const words = text.slice(start, end);
    const before = kept + text.slice(position, start);
    const at = type === 'bot_command' ? words.indexOf('@') : -1;
    if (type === 'text_link') {
      [kept, position] = [before + withUrl(words, url), end];
    } else if (to === 'other') {
      continue;
    } else if (at > 0 && isOwn(words.slice(at))) {
      [kept, position, to] = [before + words.slice(0, at), end, 'bot'];
    } else if (at > 0 && !before.trim()) {
      // Move the other bot's name to the front, so that this is not parsed as a command to this bot.
      [kept, position, to] = [`${words.slice(at)} ${words.slice(0, at)}`, end, 'other'];
    } else if (type === 'mention' ? isOwn(words) : type === 'text_mention' && !!bot && userId === bot.id) {
      const separator = before.trim() ? /^ ?/ : /^[,:，：]?\s*/;
      [kept, position, to] = [before, end + separator.exec(text.slice(end))![0].length, 'bot'];
    }
  }
  // A message that is only the bot's name keeps it, so that there is something to answer.
  return { text: (kept + text.slice(position)).trim() || text.trim(), to };
}

/** Someone else's text, in which only the hidden links count. */
export function withLinks(text: string, entities: JsonObject[]): string {
  const links = entities.filter(({ type }) => type === 'text_link');
  return readEntities(text, links, null).text;
}
