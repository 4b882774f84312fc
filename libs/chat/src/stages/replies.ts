import { Json } from '#contracts';
import type { ChatReply } from '../message.js';
import type { MessageProgress } from './progress.js';

export function replyOf({ reply }: MessageProgress): ChatReply | null {
  return reply === null ? null : readReply(Json.trusted(reply));
}

export function readReply(json: Json): ChatReply {
  const { text, source } = json.value as ChatReply;
  return { text, source, metadata: json.get('metadata') };
}

/** Null if the reply has no text and no attachment. `source` is the default for a reply that names none. */
export function serializeReply(reply: Json | null, source: ChatReply['source']): string | null {
  const isEmpty = !(reply?.get('text')?.value as string | undefined)?.trim() && !hasAttachment(reply);
  if (!reply || isEmpty) return null;
  return (reply.get('source')?.value ? reply : reply.with('source', Json.of(source))).text;
}

function hasAttachment(reply: Json | null): boolean {
  return ['cardImage', 'audio'].some((key) => reply?.get('metadata')?.get(key)?.value);
}
