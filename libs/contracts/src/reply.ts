import type { HookEvent } from './event.js';
import { Json } from './json/json.js';
import { Exact, OneOf, Text } from './schema/decorators.js';

export const REPLY_SOURCES = ['command', 'task', 'plugin', 'ai'] as const;

export class Reply {
  @Text({ description: 'What to say.', anyCharacter: true, max: 10_000_000 })
  text!: string;

  @OneOf({ description: 'What produced it.', values: REPLY_SOURCES, optional: true })
  source?: (typeof REPLY_SOURCES)[number];

  @Exact({ description: 'Anything that the frontend should know about it.', kind: 'object', optional: true })
  metadata?: Json;
}

/** The text of a message's content, which is text or a list of parts. */
export function textOfContent(content: unknown): string | undefined {
  if (typeof content === 'string') return content;
  if (!Array.isArray(content)) return undefined;
  const texts = content.map((part: unknown) => (typeof part === 'string' ? part : (part as { text?: unknown })?.text));
  return texts.filter((text) => typeof text === 'string').join('\n');
}

export function replyTextOf(event: HookEvent): string | undefined {
  return event.reply?.get('text')?.value as string | undefined;
}

export function contentTextOf(event: HookEvent): string | undefined {
  return textOfContent(event.data.get('content')?.value);
}

/**
 * On `message.send`, `data.content` and `reply.text` are one value. This copies whichever differs from `before`
 * to the other; the reply wins when both do.
 */
export function syncReplyAndContent(event: HookEvent, before?: HookEvent): HookEvent {
  if (event.type !== 'message.send') return event;
  const replyText = replyTextOf(event);
  const contentText = contentTextOf(event);
  if ((replyText ?? '') === (contentText ?? '')) return event;
  if (replyText !== (before && replyTextOf(before))) {
    return { ...event, data: event.data.with('content', Json.of(replyText ?? '')) };
  }
  const reply = contentText ? (event.reply ?? Json.EMPTY_OBJECT).with('text', Json.of(contentText)) : null;
  return { ...event, reply };
}
