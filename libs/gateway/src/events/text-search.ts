import { Json } from '#contracts';

const SEARCHED = ['sessionKey', 'data', 'metadata', 'reply'];
const ESCAPES = /(?:\\u[\da-fA-F]{4}|\\["\\/bfnrt])+/g;

export function folded(text: string): string {
  return text.normalize('NFC').toLowerCase();
}

/** Whether a stored event holds the text, in any case, and however its sender escaped it. */
export function textMatcher(text: string): (body: Uint8Array) => boolean {
  const wanted = folded(text);
  const holds = (json: string): boolean =>
    folded(json).includes(wanted) || (json.includes('\\') && folded(unescaped(json)).includes(wanted));
  return (body) => {
    const whole = Buffer.from(body).toString();
    // Most events fail this, and are never parsed.
    if (!holds(whole)) return false;
    const event = Json.trusted(whole);
    return SEARCHED.some((name) => {
      const part = event.get(name);
      return part !== undefined && part.kind !== 'null' && holds(part.text);
    });
  };
}

function unescaped(json: string): string {
  return json.replace(ESCAPES, (escapes) => JSON.parse(`"${escapes}"`) as string);
}
