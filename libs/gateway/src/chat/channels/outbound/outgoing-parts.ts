import { createHash } from 'node:crypto';
import { type ChatAddress, type ChatReply, type OutboundPart, splitText } from '#chat';
import { firstIdAt, timeOfId } from '#contracts';

export const OUTGOING = 'hookline.channel.outgoing';
const MAX_PIECES = 50;
const ID_TAIL = 16;

/** A piece of a reply that is sent as one delivery. */
export interface ReplyPart {
  outgoing: OutboundPart;
  /** How many of the parts after it are sent only if the platform refuses this one. */
  fallbacks?: number;
}

/** What an event of the type OUTGOING holds, encrypted. */
export interface OutgoingPayload {
  outgoing: OutboundPart;
  to: ChatAddress;
  /** The deliveries that are not needed once this one has arrived. */
  replaces: string[];
  /** When it was queued, in milliseconds. A part that release 0.1.0 queued has none, and never goes stale. */
  queuedAt?: number;
}

/** Splits a reply into parts. A card or a voice message repeats the text, so the text is then only its fallback. */
export function splitReply({ text, metadata }: ChatReply, maxTextLength: number): ReplyPart[] {
  const field = (name: string): string | undefined => {
    const value = metadata?.get(name)?.value;
    return typeof value === 'string' && value !== '' ? value : undefined;
  };
  const texts = splitWithLimit(text, maxTextLength).map((piece, index): ReplyPart => ({
    outgoing: { type: 'text', text: piece, quotes: index === 0 },
  }));
  const [image, audio] = [field('cardImage'), field('audio')];
  const media: OutboundPart[] = [];
  if (image && metadata?.get('isCardImage')?.value === true) media.push({ type: 'image', data: image });
  if (audio) media.push({ type: 'voice', data: audio, mediaType: field('audioType') ?? 'audio/mpeg' });
  const [first, ...others] = media;
  if (!first) return texts;
  return [{ outgoing: first, fallbacks: texts.length }, ...texts, ...others.map((outgoing) => ({ outgoing }))];
}

function splitWithLimit(text: string, maxTextLength: number): string[] {
  const pieces = text.trim() === '' ? [] : splitText(text, maxTextLength);
  if (pieces.length <= MAX_PIECES) return pieces;
  return [...pieces.slice(0, MAX_PIECES - 1), `[${pieces.length - MAX_PIECES + 1} more messages were left out]`];
}

/**
 * A deterministic id, so that the primary key rejects a second copy of a part. The ids of a reply's parts sort in
 * order, just after the event that caused it.
 */
export function partId(prefix: string, causeId: string, purpose: string, index: number): string {
  const time = firstIdAt(prefix, timeOfId(causeId).getTime() + 1).slice(0, -ID_TAIL);
  const hash = createHash('sha256').update(`${causeId}:${purpose}`).digest('hex');
  return time + hash.slice(0, ID_TAIL - 2) + index.toString(16).padStart(2, '0');
}
