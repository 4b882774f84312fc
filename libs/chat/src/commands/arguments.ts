export interface CommandArguments {
  /** In order, without their quotes, and otherwise as typed. */
  args: string[];
  /** By normalised key. A `--key` with no value is true. */
  options: Map<string, string | true>;
}

const DOUBLE = '"“”＂';
const SINGLE = "'‘’＇";
/** Keyboards guess the direction of a quote, often wrongly, so any of a family closes any other. */
const CLOSERS = new Map<string, string>([
  ...Array.from(DOUBLE + '„', (quote) => [quote, DOUBLE] as const),
  ...Array.from(SINGLE, (quote) => [quote, SINGLE] as const),
  ['「', '」'],
  ['『', '』'],
]);
/** Phones turn `--` into a dash, and Chinese keyboards type two of those. */
const OPTION = /(?:[-－]{2}|[—–]{1,2})(\p{L}[\p{L}\p{M}\p{N}_-]{0,63})(?:([=＝])|(?=\s|$))/uy;
const END_OF_OPTIONS = /[-－]{2}(?=\s|$)/y;
const WORD = /\S*/y;
const SPACE = /\s*/y;

/** The form in which names are compared: without regard to case or width. */
export function foldName(name: string): string {
  return name.normalize('NFKC').toLowerCase();
}

/** It never fails: a quote that is not closed is part of its word, like the apostrophe in `it's`. */
export function parseArguments(text: string): CommandArguments {
  const reader = new ArgumentScanner(text);
  const found: CommandArguments = { args: [], options: new Map() };
  let takesOptions = true;
  while (reader.hasMore()) {
    if (takesOptions && reader.take(END_OF_OPTIONS)) {
      takesOptions = false;
      continue;
    }
    const option = takesOptions ? reader.take(OPTION) : null;
    if (option) found.options.set(foldName(option[1] ?? ''), option[2] ? reader.value() : true);
    else found.args.push(reader.value());
  }
  return found;
}

class ArgumentScanner {
  private at = 0;
  /** Closers that the rest of the text lacks. Looking for them again would make the time quadratic. */
  private readonly missing = new Set<string>();

  constructor(private readonly text: string) {}

  hasMore(): boolean {
    this.take(SPACE);
    return this.at < this.text.length;
  }

  take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text);
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  value(): string {
    return this.quoted() ?? this.take(WORD)?.[0] ?? '';
  }

  private quoted(): string | undefined {
    const { text, at } = this;
    const closers = CLOSERS.get(text.charAt(at));
    if (!closers || this.missing.has(closers)) return undefined;
    for (let end = at + 1; end < text.length; end++) {
      if (!closers.includes(text.charAt(end)) || !endsArgument(text.charAt(end), text[end + 1])) continue;
      this.at = end + 1;
      return text.slice(at + 1, end);
    }
    this.missing.add(closers);
    return undefined;
  }
}

/** Chinese puts no space between two quotations. */
function endsArgument(closer: string, next: string | undefined): boolean {
  return next === undefined || /\s/.test(next) || ('”’」』'.includes(closer) && '“‘「『'.includes(next));
}
