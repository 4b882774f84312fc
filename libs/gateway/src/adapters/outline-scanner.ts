import { MAX_EVENT_NAME } from './adapter.js';

const [QUOTE, BACKSLASH, COLON, COMMA, OPEN_OBJECT, OPEN_LIST, CLOSE_OBJECT, CLOSE_LIST] = Buffer.from('"\\:,{[}]');
const WORDS: Record<string, boolean | null> = { t: true, f: false, n: null };
const MAX_DEPTH = 8;
const MAX_MEMBERS = 1000;
/** A string with an escape in it is treated as unknown, which errs on the side of blocking. */
const PLAIN = /^[\w./+-]*$/;

type Members = Record<string, unknown>;

/**
 * Reads a JSON object in chunks, even one that is too large, too deep or malformed, and builds its outline: a small
 * object of the same shape. Lists are emptied, numbers become 0, and strings are kept only if they are short words.
 */
export class OutlineScanner {
  readonly outline: Members = Object.create(null) as Members;
  /** The object has been read to its end. */
  isWhole = false;
  private readonly open: Members[] = [];
  /** The nesting depth within what is skipped: lists, and objects past MAX_DEPTH. */
  private skipped = 0;
  private members = 0;
  /** The start of the string that is being read, if one is. */
  private text?: string;
  private escaped = false;
  private lastText = '';
  /** The name of the member whose value comes next. */
  private key?: string;

  read(chunk: Uint8Array): void {
    for (let at = 0; at < chunk.length && !this.isWhole; at++) {
      const byte = chunk[at] as number;
      if (this.text !== undefined) this.inString(byte, this.text);
      else if (byte === QUOTE) this.text = '';
      else if (byte === OPEN_OBJECT || byte === OPEN_LIST) this.enter(byte === OPEN_LIST);
      else if (byte === CLOSE_OBJECT || byte === CLOSE_LIST) this.leave();
      else if (this.skipped > 0 || byte <= 0x20 || byte === COMMA) continue;
      else if (byte === COLON) this.key = this.lastText;
      else if (this.key !== undefined) this.put(wordAt(byte));
    }
  }

  private inString(byte: number, text: string): void {
    if (byte !== QUOTE || this.escaped) {
      this.escaped = !this.escaped && byte === BACKSLASH;
      if (text.length <= MAX_EVENT_NAME) this.text = text + String.fromCharCode(byte);
      return;
    }
    this.text = undefined;
    this.lastText = text.length <= MAX_EVENT_NAME && PLAIN.test(text) ? text : '';
    this.put(this.lastText);
  }

  private enter(isList: boolean): void {
    const members = this.open.length === 0 ? this.outline : (Object.create(null) as Members);
    this.put(isList ? [] : members);
    if (isList || this.skipped > 0 || this.open.length === MAX_DEPTH) this.skipped++;
    else this.open.push(members);
  }

  private leave(): void {
    this.key = undefined;
    if (this.skipped > 0) this.skipped--;
    else if (this.open.pop()) this.isWhole = this.open.length === 0;
  }

  private put(value: unknown): void {
    const { key } = this;
    const members = this.open.at(-1);
    this.key = undefined;
    if (!key || !members || key in members) return;
    if (++this.members <= MAX_MEMBERS || key === 'hook_event_name') members[key] = value;
  }
}

function wordAt(byte: number): boolean | number | null {
  const word = WORDS[String.fromCharCode(byte)];
  return word === undefined ? 0 : word;
}
