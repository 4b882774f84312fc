import { type Fields, fieldsOf, idOf } from '../loose.js';
import type { BotIdentity } from '../platform.js';

export interface Addressed {
  /** Without the bot's name. */
  text: string;
  /** `other` is a command that names another bot. */
  to: 'bot' | 'other' | 'anyone';
}

/** Entities count UTF-16 units, as strings here do. */
export function readMentions(text: string, entities: Fields[], bot: BotIdentity | null): Addressed {
  const isOwn = (name: string): boolean => !!bot?.username && name.toLowerCase() === `@${bot.username.toLowerCase()}`;
  const spans = entities.flatMap(({ type, offset, length, user }) =>
    typeof offset === 'number' && typeof length === 'number' && offset >= 0 && length > 0
      ? [{ type, start: offset, end: offset + length, userId: idOf(fieldsOf(user).id) }]
      : [],
  );
  let kept = '';
  let position = 0;
  for (const { type, start, end, userId } of spans.toSorted((a, b) => a.start - b.start)) {
    if (start < position) continue;
    const words = text.slice(start, end);
    const at = words.indexOf('@');
    if (type === 'bot_command' && at > 0 && isOwn(words.slice(at))) {
      kept += text.slice(position, start + at);
      position = end;
    } else if (type === 'bot_command' && at > 0 && !(kept + text.slice(position, start)).trim()) {
      // With the name in front, as people address each other, nothing takes it for a command to this bot.
      return { text: `${words.slice(at)} ${words.slice(0, at)}${text.slice(end)}`.trim(), to: 'other' };
    } else if (type === 'mention' ? isOwn(words) : type === 'text_mention' && !!bot && userId === bot.id) {
      kept += text.slice(position, start);
      const separator = kept.trim() ? /^ ?/ : /^[,:，：]?\s*/;
      position = end + separator.exec(text.slice(end))![0].length;
    }
  }
  // A message that is only the bot's name keeps it, so that there is something to answer.
  return { text: (kept + text.slice(position)).trim() || text.trim(), to: position > 0 ? 'bot' : 'anyone' };
}
