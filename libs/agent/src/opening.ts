import type { ImagePart, TextPart } from '#llm';

const DATA_URL = /^data:(image\/(?:jpeg|png|gif|webp));base64,/;

interface RawContentPart {
  text?: unknown;
  url?: unknown;
  image_url?: { url?: unknown };
  source?: { url?: unknown; media_type?: unknown; data?: unknown };
}

/** Converts a message's content to model input. Images may be in OpenAI's or Anthropic's format. */
export function partsOf(content: unknown): (TextPart | ImagePart)[] {
  const parts = [content ?? []]
    .flat()
    .flatMap((part: unknown) => toModelPart(typeof part === 'string' ? { text: part } : (part ?? {})));
  return parts.length > 0 ? parts : [{ type: 'text', text: '[an empty message]' }];
}

function toModelPart({ text, url, image_url: image, source }: RawContentPart): (TextPart | ImagePart)[] {
  if (typeof text === 'string') return text.trim() ? [{ type: 'text', text }] : [];
  const inline =
    typeof source?.data === 'string' ? `data:${String(source.media_type)};base64,${source.data}` : undefined;
  const address = image?.url ?? source?.url ?? inline ?? url;
  if (typeof address !== 'string') return [{ type: 'text', text: '[a part that is neither text nor an image]' }];
  const [head, mediaType] = DATA_URL.exec(address) ?? [];
  if (!head) return [{ type: 'image', source: { url: address } }];
  return [{ type: 'image', source: { mediaType: mediaType as 'image/png', data: address.slice(head.length) } }];
}
