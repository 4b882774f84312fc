import type { Json } from './json/json.js';

/** The start of a text, and how much is left out. */
export function cutText(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  return `${text.slice(0, maxLength).toWellFormed()}… [${text.length - maxLength} more characters]`;
}

const MIN_KEPT_LENGTH = 64;

/** The value with its longest strings cut so that it fits, or undefined if it is too large even with all of them cut. */
export function cutToFit(json: Json, maxBytes: number): Json | undefined {
  let cut = json;
  for (let maxLength = maxBytes; Buffer.byteLength(cut.text) > maxBytes;) {
    maxLength = Math.floor(maxLength / 4);
    if (maxLength < MIN_KEPT_LENGTH) return undefined;
    const limit = maxLength;
    cut = json.mapStrings((text) => cutText(text, limit));
  }
  return cut;
}
