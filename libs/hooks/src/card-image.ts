import { type HookEvent, type Json, replyTextOf } from '#contracts';

const PNG_IN_BASE64 = /^iVBORw0KGgo[A-Za-z0-9+/]+={0,2}$/;

/** The reply's picture, if it is one. Patterns would find keys and numbers in its base64, and break it. */
export function cardImageOf(reply: Json | null): string | undefined {
  const image = reply?.get('metadata')?.get('cardImage')?.value;
  return typeof image === 'string' && PNG_IN_BASE64.test(image) ? image : undefined;
}

/** A picture shows the text that it was drawn from, so it must not outlive a change to that text. */
export function withoutStaleCard(event: HookEvent, before: HookEvent): HookEvent {
  const { reply } = event;
  const metadata = reply?.get('metadata');
  const image = metadata?.get('cardImage')?.value;
  if (!reply || !metadata || typeof image !== 'string' || replyTextOf(event) === replyTextOf(before)) return event;
  if (image !== before.reply?.get('metadata')?.get('cardImage')?.value) return event;
  return { ...event, reply: reply.with('metadata', metadata.without('cardImage').without('isCardImage')) };
}
