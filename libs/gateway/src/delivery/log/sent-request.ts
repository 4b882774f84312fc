import { Flag, OneOf, Text, TextMap } from '#contracts';
import type { RequestOutline } from '#hooks';

export class SentRequestDto {
  @Text({ description: 'Where it was posted, with any credentials hidden.' })
  url!: string;

  @TextMap({
    description:
      "The values of the hook's own headers are hidden. `webhook-timestamp`, `webhook-signature` and `traceparent` are not kept.",
    maxEntries: 36,
    maxLength: 200,
  })
  headers!: Record<string, string>;

  @OneOf({
    description: "What the body was: the event's payload, its `data`, or what the hook's transform made.",
    values: ['event', 'data', 'transform'],
  })
  bodyFrom!: RequestOutline['bodyFrom'];

  @Text({ description: 'The start of what the transform made.', optional: true })
  body?: string;

  @Flag({ description: '`body` is not the whole of it.', optional: true })
  truncated?: boolean;

  @Flag({ description: "No record was kept, so this is from the hook's present settings, and may differ." })
  rebuilt!: boolean;
}

export function sentRequestDto(outline: RequestOutline, eventId: string, rebuilt: boolean): SentRequestDto {
  return { ...outline, headers: { ...outline.headers, 'webhook-id': eventId }, rebuilt };
}
