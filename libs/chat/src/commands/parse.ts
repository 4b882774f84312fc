import { type Json, textOfContent } from '#contracts';
import type { BotIdentity } from '../channels/platform.js';
import { splitQuotes } from '../message-text.js';
import { metadataId } from '../metadata.js';

export const MAX_COMMAND_NAME_LENGTH = 32;

export interface ParsedCommand extends CommandArguments {
  /** Normalised, and without its prefix. */
  name: string;
  /** All that follows the name, as typed. For a line from `appendLiteralArgument`, just the arguments. */
  text: string;
  /** It came with an `@` for the bot. */
  addressed: boolean;
}

const NAME = String.raw`[\p{L}\p{N}][\p{L}\p{M}\p{N}_＿\-－]{0,${MAX_COMMAND_NAME_LENGTH - 1}}`;
const BLANK = String.raw`[\s\u200b-\u200f\u2060]`;
const WHOLE_NAME = new RegExp(`^${NAME}$`, 'u');
const HEAD = new RegExp(
  String.raw`^${BLANK}*(?:[@＠]([^\s/／!！]{1,64}?)[,:，：]?${BLANK}{0,16})?[/!／！](${NAME})(?:[@＠](\w{1,64}))?(?=[\s“‘「『]|$)`,
  'u',
);

/** ASCII's "start of text", which no keyboard types. */
const LITERAL = ' \u0002';

/** Appends an argument that is taken as it is, with no parsing of options or quotes. */
export function appendLiteralArgument(line: string, literal: string): string {
  return line + LITERAL + literal;
}

export function isCommandName(name: string): boolean {
  return WHOLE_NAME.test(name);
}

/** Null for ordinary text, and for a command that is meant for another bot. */
export function parseCommand(text: string, bot?: Partial<BotIdentity> | null): ParsedCommand | null {
  const head = HEAD.exec(text);
  if (!head) return null;
  const [whole, mention, name = '', suffix] = head;
  const addressees = [mention, suffix].filter((addressee) => addressee !== undefined);
  if (bot && addressees.some((addressee) => isOtherBot(addressee, bot))) return null;
  return { name: normalizeCommandName(name), addressed: addressees.length > 0, ...readRest(text.slice(whole.length)) };
}

function readRest(rest: string): CommandArguments & { text: string } {
  const at = rest.indexOf(LITERAL);
  if (at === -1) return { text: rest.trim(), ...parseArguments(rest.trim()) };
  const { args, options } = parseArguments(rest.slice(0, at));
  args.push(rest.slice(at + LITERAL.length));
  return { text: args.join(' '), args, options };
}

/** The command in a message. If the bot was not mentioned, `@ann /stop` and `/stop@ann` are said to Ann. */
export function findCommand(content: Json | undefined, metadata: Json): ParsedCommand | null {
  const text = splitQuotes(textOfContent(content?.value) ?? '').own;
  const id = metadataId(metadata, 'botSelfId');
  const [, mention, , suffix] = HEAD.exec(text) ?? [];
  const namesAnother = [mention, suffix].some((name) => name !== undefined && name !== id);
  if (namesAnother && metadata.get('mentioned')?.value === false) return null;
  return parseCommand(text, { id });
}

/** Without a username, only a number can be told from the bot's nickname. */
function isOtherBot(addressee: string, { id, username }: Partial<BotIdentity>): boolean {
  if (addressee === id) return false;
  if (username) return normalizeCommandName(addressee) !== normalizeCommandName(username);
  return id !== undefined && /^\d+$/.test(addressee);
}

/** These commands act on the message that blocks the session's queue, so they cannot wait behind it. */
export function skipsQueue(command: ParsedCommand | null): boolean {
  return command !== null && ['stop', 'approve', 'deny'].includes(command.name);
}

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
export function normalizeCommandName(name: string): string {
  return name.normalize('NFKC').toLowerCase();
}

/** It never fails: a quote that is not closed is part of its word, like the apostrophe in `it's`. */
function parseArguments(text: string): CommandArguments {
  const reader = new ArgumentScanner(text);
  const found: CommandArguments = { args: [], options: new Map() };
  let takesOptions = true;
  while (reader.hasMore()) {
    if (takesOptions && reader.take(END_OF_OPTIONS)) {
      takesOptions = false;
      continue;
    }
    const option = takesOptions ? reader.take(OPTION) : null;
    if (option) found.options.set(normalizeCommandName(option[1] ?? ''), option[2] ? reader.value() : true);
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
