import { marked } from '#agent';
import { idIn, isGroupMessage } from '#chat';
import type { Json } from '#contracts';

const MAX_NAME_LENGTH = 64;

/** The sender's display name, or else their id, as a quoted string: whoever chose it cannot break out of that. */
export function speakerIn(metadata: Json): string | undefined {
  const given = metadata.get('senderName')?.value;
  const name = (typeof given === 'string' && given.trim()) || idIn(metadata, 'userId');
  return name && JSON.stringify(name.slice(0, MAX_NAME_LENGTH)).replaceAll('<', '\\u003c');
}

/** A chat message of a group, with who said it. Other texts stay as they are. */
export function attributed(text: string, metadata: Json): string {
  const speaker = metadata.get('senderLevel') && isGroupMessage(metadata) ? speakerIn(metadata) : undefined;
  return speaker && text.trim() ? marked('message', `${speaker}: ${text}`) : text;
}
