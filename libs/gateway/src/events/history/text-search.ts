import { eventSummary, Json, type NamedChannel, searchable, searchTerm, sessionName } from '#contracts/display';

const SEARCHED = ['sessionKey', 'data', 'metadata', 'reply'];
const ESCAPES = /(?:\\u[\da-fA-F]{4}|\\["\\/bfnrt])+/g;
/** Words that a summary may have though its event does not. */
const ADDED_WORDS = 'outgoing part';

/** Whether a stored event holds the text, however its sender escaped it, or a list shows the event with that text. */
export function textMatcher(text: string, channels: readonly NamedChannel[] = []): (body: Uint8Array) => boolean {
  const wanted = searchTerm(text);
  const added = searchable([ADDED_WORDS, ...channels.map(({ name }) => name)].join(' '));
  // A list writes some characters as escapes, which the event need not have.
  const ownWords = wanted.split(/\\u[\da-f]{4}|[^\p{L}\p{N}]/u).filter((word) => !added.includes(word));
  const longestWord = ownWords.reduce((longest, word) => (word.length > longest.length ? word : longest), '');
  return (body) => {
    const whole = Buffer.from(body).toString();
    // Most events fail this, and are never parsed.
    if (!contains(whole, longestWord)) return false;
    const event = Json.trusted(whole);
    const inPart = (name: string): boolean => {
      const part = event.get(name);
      return part !== undefined && part.kind !== 'null' && contains(part.text, wanted);
    };
    return SEARCHED.some(inPart) || shownAs(event, channels).some((cell) => searchable(cell).includes(wanted));
  };
}

function shownAs(event: Json, channels: readonly NamedChannel[]): string[] {
  const type = event.get('type')?.value as string;
  const sessionKey = (event.get('sessionKey')?.value ?? '') as string;
  return [`${type} ${eventSummary(type, event.get('data') ?? Json.NULL)}`, sessionName(sessionKey, channels)];
}

function contains(json: string, wanted: string): boolean {
  return searchable(json).includes(wanted) || (json.includes('\\') && searchable(unescaped(json)).includes(wanted));
}

function unescaped(json: string): string {
  return json.replace(ESCAPES, (escapes) => JSON.parse(`"${escapes}"`) as string);
}
