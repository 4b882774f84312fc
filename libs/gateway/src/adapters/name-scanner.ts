import { MAX_EVENT_NAME } from './report.js';

const [QUOTE, BACKSLASH, COLON, COMMA] = Buffer.from('"\\:,');
const OPENERS = Buffer.from('{[');
const CLOSERS = Buffer.from('}]');

/** Finds the top-level `hook_event_name` of a JSON text that comes in pieces, and keeps nothing else of it. */
export class NameScanner {
  name?: string;
  private depth = 0;
  private escaped = false;
  /** The start of the string that is being read, if one is. */
  private text?: string;
  private lastText = '';
  private isNext = false;

  read(chunk: Uint8Array): void {
    for (let at = 0; at < chunk.length && this.name === undefined; at++) {
      const byte = chunk[at] as number;
      if (this.text !== undefined) this.inString(byte, this.text);
      else if (byte === QUOTE) this.text = '';
      else if (byte === COLON && this.depth === 1) this.isNext = this.lastText === 'hook_event_name';
      else if (byte === COMMA && this.depth === 1) this.isNext = false;
      else if (byte === OPENERS[0] || byte === OPENERS[1]) this.depth++;
      else if (byte === CLOSERS[0] || byte === CLOSERS[1]) this.depth--;
    }
  }

  private inString(byte: number, text: string): void {
    if (byte !== QUOTE || this.escaped) {
      this.escaped = !this.escaped && byte === BACKSLASH;
      if (text.length <= MAX_EVENT_NAME) this.text = text + String.fromCharCode(byte);
      return;
    }
    this.text = undefined;
    this.lastText = text;
    // A name with an escape in it is left unknown, which is the safe way round.
    if (this.isNext && this.depth === 1 && text.length <= MAX_EVENT_NAME && /^[\w.-]+$/.test(text)) this.name = text;
  }
}
