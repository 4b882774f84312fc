import { detectImageType, Json } from '#contracts';
import { request } from './http.js';
import { type InboundMessage, type ChannelContext, PlatformError } from './platform.js';

/** For all images of one message. In base64 they still fit in an event of the default size. */
export const MAX_IMAGE_BYTES = 512 * 1024;
/** A full album, and the picture that it replies to. */
export const MAX_IMAGES = 11;

/**
 * Adds the images that `metadata.images` names to the content. They go in as bytes: a platform's addresses expire
 * while the history still holds them, and Telegram's hold the token.
 */
export async function withImages(
  inbound: InboundMessage,
  channel: ChannelContext<{ readImages?: boolean }>,
  locate: (image: string) => Promise<string | undefined>,
): Promise<InboundMessage> {
  const images = inbound.metadata.get('images')?.value as string[] | undefined;
  if (!channel.config.readImages || !images) return inbound;
  const downloads = images.slice(0, MAX_IMAGES).map((image) => ignorePlatformError(download(locate(image), channel)));
  const parts: object[] = [];
  let room = MAX_IMAGE_BYTES;
  for (const bytes of await Promise.all(downloads)) {
    const mediaType = bytes && detectImageType(bytes);
    if (!mediaType || bytes.length > room) continue;
    room -= bytes.length;
    parts.push({ type: 'image_url', image_url: { url: `data:${mediaType};base64,${bytes.toString('base64')}` } });
  }
  if (parts.length === 0) return inbound;
  return { ...inbound, content: Json.of([{ type: 'text', text: inbound.content }, ...parts]) };
}

async function download(
  locating: Promise<string | undefined>,
  channel: ChannelContext<unknown>,
): Promise<Buffer | undefined> {
  const url = await locating;
  if (!url || channel.egress.checkUrl(url)) return undefined;
  const { status, truncated, body } = await request({ url, maxBytes: MAX_IMAGE_BYTES }, channel);
  return status === 200 && !truncated ? body : undefined;
}

/** For optional calls: a PlatformError becomes undefined. */
export async function ignorePlatformError<T>(call: Promise<T>): Promise<T | undefined> {
  try {
    return await call;
  } catch (error) {
    if (error instanceof PlatformError) return undefined;
    throw error;
  }
}
