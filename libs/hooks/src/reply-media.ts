import { type HookEvent, type Json, replyTextOf } from '#contracts';

/** The metadata fields that hold a reply as an image or as audio. Real audio is always longer than an API key. */
const MEDIA = [
  { field: 'cardImage', marker: 'isCardImage', looksRight: (text: string) => text.startsWith('iVBORw0KGgo') },
  { field: 'audio', marker: 'audioType', looksRight: (text: string) => text.length >= 256 },
];
const NOT_BASE64 = /[^A-Za-z0-9+/=]/;
const NO_MEDIA: readonly string[] = [];

function metadataText(reply: Json | null, field: string): string | undefined {
  const content = reply?.get('metadata')?.get(field)?.value;
  return typeof content === 'string' ? content : undefined;
}

/** The reply's image and audio. They are not redacted: patterns would match by chance in the base64, and corrupt it. */
export function findMedia(reply: Json | null): readonly string[] {
  if (!reply) return NO_MEDIA;
  return MEDIA.flatMap(({ field, looksRight }) => {
    const content = metadataText(reply, field);
    return content && looksRight(content) && !NOT_BASE64.test(content) ? content : [];
  });
}

/** Removes a reply's image and audio if its text changed, since they would still reveal the old text. */
export function withoutStaleMedia(event: HookEvent, before: HookEvent): HookEvent {
  const { reply } = event;
  const metadata = reply?.get('metadata');
  if (!reply || !metadata || replyTextOf(event) === replyTextOf(before)) return event;
  let kept = metadata;
  for (const { field, marker } of MEDIA) {
    const content = metadataText(reply, field);
    if (!content || content !== metadataText(before.reply, field)) continue;
    // A caller may use the same name for something else, such as an address.
    if (metadata.get(marker) || findMedia(reply).includes(content)) kept = kept.without(field).without(marker);
  }
  return kept === metadata ? event : { ...event, reply: reply.with('metadata', kept) };
}
