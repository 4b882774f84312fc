import { Json } from '#contracts';

/** So that the event which carries a result stays within the limit on nesting. */
const MAX_DEPTH = 32;

/** JSON stays JSON, byte for byte, so that hooks can read its fields. */
export function parseJsonOrText(text: string): Json | string {
  return Json.tryParse(text, MAX_DEPTH) ?? text;
}
