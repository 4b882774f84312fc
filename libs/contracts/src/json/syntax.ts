import { Problem } from '../problem.js';
import { BACKSLASH, isSpace, QUOTE, skipSpace } from './scan.js';

const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
const LITERAL = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y;
const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;
const LONE_SURROGATE = /\p{Surrogate}/gu;
/** Common mistakes, and the advice to give when one is at the position of the error. */
const COMMON_MISTAKES: [RegExp, string][] = [
  [/^\/[/*]/, 'JSON has no comments; remove this one'],
  [/^```/, 'remove the Markdown code fence around the JSON'],
  [/^(NaN|-?Infinity)\b/, 'JSON has no NaN or Infinity; send null or text'],
];

/** The input as text, without any byte-order mark. */
export function decodeInput(input: string | Uint8Array): string {
  const text = typeof input === 'string' ? input : decodeBytes(input);
  return text.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
}

function decodeBytes(bytes: Uint8Array): string {
  const [first, second] = bytes;
  const marked = (first === 0xff && second === 0xfe) || (first === 0xfe && second === 0xff);
  if (marked || (bytes.length >= 2 && (first === 0) !== (second === 0))) {
    throw new Problem('invalid_json', 'the JSON is encoded as UTF-16; send it as UTF-8');
  }
  try {
    return utf8.decode(bytes);
  } catch {
    throw new Problem('invalid_json', 'the JSON is not valid UTF-8; send it as UTF-8');
  }
}

export function trimSpace(text: string): string {
  const start = skipSpace(text, 0);
  let end = text.length;
  while (end > start && isSpace(text.charCodeAt(end - 1))) end--;
  return text.slice(start, end);
}

/** UTF-8 cannot carry half a surrogate pair, but a JSON escape can. */
export function escapeLoneSurrogates(text: string): string {
  return text.isWellFormed() ? text : text.replace(LONE_SURROGATE, (half) => `\\u${half.charCodeAt(0).toString(16)}`);
}

export function parseNative(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The engine's own message quotes the payload and often has no position.
    if (skipSpace(text, 0) === text.length) throw new Problem('invalid_json', 'the JSON is empty; send a JSON value');
    throw new SyntaxErrorFinder(text).firstError();
  }
}

/** Reads a text that is known to be invalid, to say where and why. */
class SyntaxErrorFinder {
  #at = 0;
  readonly #closers: string[] = [];

  constructor(readonly text: string) {}

  firstError(): Problem {
    let fault: string | undefined;
    while (!fault) fault = this.#value() ?? this.#afterValue();
    const ahead = this.text.slice(this.#at, this.#at + 10);
    fault = COMMON_MISTAKES.find(([pattern]) => pattern.test(ahead))?.[1] ?? fault;
    let line = 1;
    let lineStart = 0;
    for (let at = this.text.indexOf('\n'); at !== -1 && at < this.#at; at = this.text.indexOf('\n', at + 1)) {
      line++;
      lineStart = at + 1;
    }
    const cause = this.#at >= this.text.length ? `it ends too early (${fault})` : fault;
    return new Problem('invalid_json', `invalid JSON at line ${line}, column ${this.#at - lineStart + 1}: ${cause}`);
  }

  /** Reads up to the end of the next scalar or empty container. */
  #value(): string | undefined {
    for (;;) {
      if (this.#closers.at(-1) === '}') {
        if (this.#peek() !== '"') return 'expected a key in double quotes';
        const fault = this.#string();
        if (fault) return fault;
        if (!this.#take(':')) return 'expected ":" after the key';
      }
      if (this.#peek() === '"') return this.#string();
      const closer = this.#take('{') ? '}' : this.#take('[') ? ']' : undefined;
      if (!closer) return this.#match(LITERAL) ? undefined : 'expected a value; text goes in double quotes';
      if (this.#take(closer)) return undefined;
      this.#closers.push(closer);
    }
  }

  #afterValue(): string | undefined {
    for (let closer = this.#closers.at(-1); closer; closer = this.#closers.at(-1)) {
      if (this.#take(',')) return this.#peek() === closer ? `remove the comma before "${closer}"` : undefined;
      if (!this.#take(closer)) return `expected "," or "${closer}"`;
      this.#closers.pop();
    }
    this.#peek();
    return 'more follows the value; send one JSON value';
  }

  #string(): string | undefined {
    this.#at++;
    while (this.#at < this.text.length) {
      const code = this.text.charCodeAt(this.#at);
      if (code < 0x20) return 'a line break or control character in a string must be escaped, as in \\n';
      if (code !== BACKSLASH) this.#at++;
      else if (!this.#match(ESCAPE)) return 'unknown escape; write a backslash as \\\\';
      if (code === QUOTE) return undefined;
    }
    return 'expected a closing quote';
  }

  #peek(): string | undefined {
    this.#at = skipSpace(this.text, this.#at);
    return this.text[this.#at];
  }

  #take(character: string): boolean {
    if (this.#peek() !== character) return false;
    this.#at++;
    return true;
  }

  #match(pattern: RegExp): boolean {
    pattern.lastIndex = this.#at;
    if (!pattern.test(this.text)) return false;
    this.#at = pattern.lastIndex;
    return true;
  }
}
