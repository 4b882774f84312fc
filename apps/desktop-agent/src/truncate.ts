import { DEVICE_LIMITS, Json, type ResultFrame, stringify } from '#contracts';
import type { Result } from './tools/tool.js';

/** Room for the rest of a frame, and for the note that says that it was truncated. */
const MARGIN_BYTES = 4096;
const LONGEST_TEXT = 2000;

/** Truncates text to `max` characters, and replaces the characters that a frame may not contain. */
export function truncateText(text: string, max: number): string {
  const cut = text.length > max ? `${text.slice(0, max - 1).replace(/\p{Cs}$/u, '')}…` : text;
  return cut.toWellFormed().replaceAll('\0', '\ufffd');
}

/**
 * Shrinks a source's data to its size limit. Long strings are cut first, then the ends of lists, which hold the oldest
 * items.
 */
export function truncateContext(data: object, maxBytes: number = DEVICE_LIMITS.contextBytes): Json {
  let text = stringify(data);
  for (let most = LONGEST_TEXT; Buffer.byteLength(text) > maxBytes; most = Math.floor(most * 0.75)) {
    if (most === 0) return Json.EMPTY_OBJECT;
    text = JSON.stringify(JSON.parse(text), (_, value: unknown) => {
      if (Array.isArray(value)) return value.slice(0, most) as unknown;
      return typeof value === 'string' ? truncateText(value, Math.min(LONGEST_TEXT, most * 100)) : value;
    });
  }
  return Json.trusted(text);
}

/** Shrinks a result to fit in one frame. Truncated output becomes text that ends in a note. */
export function truncateResult(
  { output, image }: Result,
  frameBytes: number = DEVICE_LIMITS.frameBytes,
): Pick<ResultFrame, 'output' | 'image'> {
  const imageFits = (image?.data.length ?? 0) <= frameBytes - 2 * MARGIN_BYTES;
  const room = frameBytes - MARGIN_BYTES - (imageFits ? (image?.data.length ?? 0) : 0);
  const whole = Json.of(output);
  if (imageFits && Buffer.byteLength(whole.text) <= room) return { output: whole, image };
  let text = typeof output === 'string' ? output : whole.text;
  let note = imageFits ? '' : '\n[the picture is too large to send]';
  const bytes = (): number => Buffer.byteLength(JSON.stringify(text));
  if (bytes() > room) note += '\n[cut here: the result is too large to send]';
  for (let size = bytes(); size > room; size = bytes()) {
    text = text.slice(0, Math.floor((text.length * room) / size) - 1).replace(/\p{Cs}$/u, '');
  }
  return { output: Json.of(text + note), image: imageFits ? image : undefined };
}
