import type { Pausable } from '../pace.js';
import { type CutTest, type Finder, type Label, type LabelFinder, outsideSpans } from './matcher.js';

// These run on the native engine, which backtracks, so each must be linear by its form. Every repeat in them is
// bounded, or nothing after it can fail, or a lookbehind lets it start only once in a run of its characters.

const MATCHES_BETWEEN_YIELDS = 200;

type Span = [start: number, end: number];

interface Hint {
  test(text: string): boolean;
}

class Preset implements Finder {
  /**
   * `hint` is a cheaper test that every match passes. `spanOf` narrows, widens or refuses a match. `reach` is for
   * streams: it matches at each character that may yet be part of a match, or of what a match looks at around it.
   */
  constructor(
    private readonly hint: Hint,
    private readonly expression: RegExp,
    private readonly reach: RegExp,
    private readonly spanOf: (match: RegExpExecArray) => Span | undefined = spanAfterLabel,
  ) {}

  with(traits: Pick<Finder, 'labelled' | 'multiline' | 'numberForm' | 'skipsWords'>): Finder {
    return Object.assign(this, traits);
  }

  mayMatch(text: string): boolean {
    return this.hint.test(text);
  }

  *findCuts(text: string): Pausable<CutTest> {
    const isOutside = outsideSpans(this.mayMatch(text) ? yield* this.find(text) : []);
    return (at) => {
      this.reach.lastIndex = at;
      return isOutside(at) && !this.reach.test(text);
    };
  }

  *find(text: string): Pausable<number[]> {
    const spans: number[] = [];
    for (let from = 0, count = 1; ; count++) {
      this.expression.lastIndex = from;
      const match = this.expression.exec(text);
      if (!match) return spans;
      from = this.expression.lastIndex;
      const span = this.spanOf(match);
      const lastEnd = spans.at(-1) ?? 0;
      if (span && span[0] < lastEnd) spans[spans.length - 1] = Math.max(span[1], lastEnd);
      else if (span) spans.push(span[0], span[1]);
      if (count % MATCHES_BETWEEN_YIELDS === 0) yield;
    }
  }
}

/** The match, less the label that its first group holds. */
function spanAfterLabel({ index, 0: whole, 1: label = '' }: RegExpExecArray): Span {
  return [index + label.length, index + whole.length];
}

/** `label: value`, as in a header, a URL, an .env file or JSON inside a string; or a value known by its own form. */
function credential(labels: string, forms: string[]): RegExp {
  const labelled = String.raw`(${labels})(?=[\w.~+/=%-]{0,63}\d)[\w~+/=%-][\w.~+/=%-]{10,}[\w~+/=%-]`;
  return new RegExp(String.raw`${labelled}|(?<![A-Za-z0-9])(?:${forms.join('|')})`, 'g');
}

const SHORTEST_CREDENTIAL = 12;
const IN_CREDENTIAL = Uint8Array.from({ length: 128 }, (_, code) => +/[\w.~+/=%-]/.test(String.fromCharCode(code)));

function credentialHint(words: RegExp): Hint {
  return { test: (text) => hasLongWord(text) && words.test(text) };
}

/** Whether a run of characters is long enough to be a credential. Scans backwards in jumps, so it skips most text. */
function hasLongWord(text: string): boolean {
  for (let start = 0; start + SHORTEST_CREDENTIAL <= text.length;) {
    let at = start + SHORTEST_CREDENTIAL - 1;
    while (at >= start && IN_CREDENTIAL[text.charCodeAt(at)] === 1) at--;
    if (at < start) return true;
    start = at + 1;
  }
  return false;
}

/** The name may end in brackets, as in a query's `auth[token]=` and `token[]=`. */
const ASSIGNED = String.raw`\\?["']?\]?(?:\[\d{0,3}\])?[ \t]{0,8}[:=][ \t]{0,8}\\?["']?`;
/** Also `--token value`, as on a command line. */
const GIVEN = String.raw`(?:${ASSIGNED}|(?<=--[\w-]{1,40})[ \t]{1,8}["']?)`;
/** A character of a credential, or one between a label and its value. `others` are further places. */
function credentialReach(labels: string, others: string): RegExp {
  const between = String.raw`[ \t:="'\\[\]\d]`;
  return new RegExp(String.raw`[\w.~+/=%:@-]|${between}(?<=(?:${labels})${between}{1,32})|${others}`, 'iy');
}

const anyCase = (source: string): string => source.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);

const apiKey = new Preset(
  credentialHint(/key|secret|sk[-_]|rk_|AKIA|ASIA|AIza|whsec_|hl_|hf_|xai-|SG\./i),
  credential(anyCase('(?:(?:api|access|secret)[ _-]?key|secret)') + GIVEN, [
    String.raw`sk-(?=[\w-]{0,63}[\dA-Z])[\w-]{20,}`,
    String.raw`[sr]k_(?:live|test)_\w{10,}`,
    String.raw`(?:AKIA|ASIA)[A-Z0-9]{16,}`,
    String.raw`AIza[\w-]{35,}`,
    String.raw`wh(?:sec|sk)_[\w+/=]{24,}`,
    String.raw`(?:hl_|hf_|gsk_|xai-)[A-Za-z0-9]{30,}`,
    String.raw`SG\.[\w-]{16,32}\.[\w-]{16,}`,
  ]),
  credentialReach('(?:api|access|secret)[ _-]?key|secret', '(?<=api|access) '),
);

const tokenHint = credentialHint(/token|bearer|basic |eyJ|gh[pousr]_|_pat_|glpat-|xox|xapp-|npm_|ya29\.|:AA/i);
const IN_USERINFO = String.raw`[^\s/?#@:"'<>\\]`;
const token = new Preset(
  { test: (text): boolean => tokenHint.test(text) || (text.includes('@') && text.includes('://')) },
  credential(`${anyCase('token')}${GIVEN}|${anyCase('bearer')}[ \\t]{1,8}`, [
    String.raw`(?<![_-])eyJ[\w-]{8,}\.[\w-]{2,}\.[\w-]*`,
    String.raw`(?<=${anyCase('bearer')} |${anyCase('authorization')}${ASSIGNED}${anyCase('basic')} )[\w.~+/-]{16,}={0,2}`,
    String.raw`(?:gh[pousr]_|npm_)[A-Za-z0-9]{30,}`,
    String.raw`(?:github_pat_|glpat-|ya29\.)[\w-]{20,}`,
    String.raw`(?:xox[abeprs]|xapp)-[\w-]{10,}`,
    String.raw`(?:bot)?\d{6,12}:AA[\w-]{30,}`,
    // The password in a URL, unless it is a variable, and a token in the place of the user.
    String.raw`(?<=://${IN_USERINFO}{0,128}:)(?![$\[{])(?:${IN_USERINFO}|[:@]){1,256}(?=@)`,
    String.raw`(?<=://)(?=[\w-]{0,63}\d)[\w-]{20,256}(?=:?@|:x-oauth-basic@)`,
  ]),
  credentialReach('token|bearer|authorization', `(?<=basic) |${IN_USERINFO}(?<=://(?:${IN_USERINFO}|[:@]){1,400})`),
);

// A block that was cut short is hidden to the end of its string.
const KEY_LINE = '[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}';
const privateKey = new Preset(
  /PRIVATE KEY/,
  new RegExp(`-{4,5} ?BEGIN ${KEY_LINE}[^]*?(?:-{4,5} ?END ${KEY_LINE}|$)`, 'g'),
  /-| (?<=----[A-Z0-9 ]{1,64})/y,
);

// Chinese and Japanese put no space around an address, so other scripts count only where these give nothing.
const SPACED = String.raw`\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{M}`;
const ANY = String.raw`\p{L}\p{M}`;
const mailbox = (letters: string): string => `[${letters}0-9_][${letters}0-9_.+%'’-]{0,127}`;
const domain = (letters: string): string =>
  `(?:[${letters}0-9-]{1,63}\\.){1,8}(?:xn--[a-z0-9-]{2,59}|[${letters}]{2,63})`;
const IN_ADDRESS = `[${ANY}0-9_.+%'’-]`;
const email = new Preset(
  { test: (text): boolean => text.includes('@') || text.includes('＠') },
  new RegExp(`[@＠](?<=(${mailbox(SPACED)}|${mailbox(ANY)}).)(?:${domain(SPACED)}|${domain(ANY)})`, 'gu'),
  new RegExp(`${IN_ADDRESS}{0,128}(?:[@＠]|$)|${IN_ADDRESS}(?<=[@＠]${IN_ADDRESS}{1,576})`, 'uy'),
  ({ index, 0: whole, 1: name = '' }) => [index - name.length, index + whole.length],
);

const DIGIT = '[0-9０-９]';
const GAP = String.raw`[\s.\u2010-\u2015-]`;
/** The likeliest first, so that an expiry date after a number is not taken for its end. */
const CARD_LENGTHS = [16, 15, 19, 14, 13, 18, 17];
/** The starts and lengths that the card networks give out. */
const ISSUED = /^(?:4\d{12}|3[0689]\d{12}|3[47]\d{13}|(?:[456]\d|2[2-7]|35)\d{14}|62\d{17})$/;
// Only the first group is consumed: the true number may start at the next one.
const card = new Preset(
  new RegExp(`[2-6２-６]${DIGIT}${DIGIT}${DIGIT}(?<!\\d\\.?.{4})(?:${GAP}{0,3}${DIGIT}){3}`),
  new RegExp(
    `(?<![0-9０-９A-Za-z]|\\d\\.)(?:[3-6３-６]${DIGIT}|[2２][2-7２-７])${DIGIT}{2}` +
      `(?=(${DIGIT}{9,15}|(?:${GAP}{1,3}${DIGIT}{3,12}){1,4}(?:${GAP}${DIGIT}{1,2})?))`,
    'g',
  ),
  new RegExp(`[^](?<=${DIGIT}${GAP}{0,3})`, 'y'),
  cardAt,
);

function cardAt({ input, index, 0: first, 1: rest = '' }: RegExpExecArray): Span | undefined {
  const digits: number[] = [];
  const ends: number[] = [];
  for (let at = index; at < index + first.length + rest.length; at++) {
    const code = input.charCodeAt(at);
    if ((code < 0x30 || code > 0x39) && code < 0xff10) continue;
    digits.push(code & 0xf);
    ends.push(at + 1);
  }
  for (const length of CARD_LENGTHS) {
    const end = ends[length - 1];
    if (end && !/[0-9０-９A-Za-z]/.test(input.charAt(end)) && passesLuhn(digits.slice(0, length))) return [index, end];
  }
  return undefined;
}

function passesLuhn(digits: number[]): boolean {
  const weighed = digits.map((digit, at) => ((digits.length - at) % 2 ? digit : 2 * digit - (digit > 4 ? 9 : 0)));
  return weighed.reduce((sum, digit) => sum + digit, 0) % 10 === 0;
}

/** The ready-made patterns, by name. */
export const PRESETS = {
  apiKey: apiKey.with({
    labelled: credentialLabelFinder('key|secret', /(?:(?:api|access|secret)[ _.-]?key|secret)$/i),
  }),
  token: token.with({
    labelled: credentialLabelFinder('token|bearer|authorization', /(?:token|bearer|authorization)$/i),
  }),
  privateKey: privateKey.with({ multiline: true, skipsWords: () => true }),
  email,
  card: card.with({ numberForm: ISSUED, skipsWords: () => true }),
} satisfies Record<string, Finder>;
export type PresetName = keyof typeof PRESETS;

const SCHEME = /^\s{0,8}(?:(?:bearer|basic|token|bot|key|api-?key) {1,8})?/i;
const WORD = /^[\w.~+/=%-]*/;
/** A URL, a date or a variable describes the credential or is a placeholder for it. */
const NOT_A_CREDENTIAL = /^(?:[a-z][a-z+]{1,20}:\/\/|\d{4}-\d\d-\d\d(?:[T ]\d\d:|$)|\$\{|\{\{|[A-Z]:\\)/i;
const MIN_LENGTH = 12;
/** After `Basic` or `Bearer` there is nothing but a credential, however it looks. */
const MIN_LENGTH_AFTER_SCHEME = 8;

/** Finds the credential in a value whose name fits `name`. Every such name ends in one of `endings`. */
function credentialLabelFinder(endings: string, name: RegExp): LabelFinder {
  // A plural counts only as the name of a list or an object, so `max_tokens` costs no search.
  const hint = new RegExp(String.raw`(?:${endings})(?:[:= ]{0,2}"|s"\s*:\s*[[{])`, 'i');
  return {
    mayMatch: (json) => hint.test(json),
    // oxlint-disable-next-line require-yield -- one look at the value
    *find({ names, group }: Label, value: string): Pausable<number[]> {
      const isNamed = names.some((each) => name.test(each));
      return isNamed || (group !== undefined && name.test(group)) ? findCredential(value) : [];
    },
  };
}

function findCredential(value: string): number[] {
  const scheme = SCHEME.exec(value)?.[0] ?? '';
  const rest = value.slice(scheme.length).trimEnd();
  // JSON says where the value ends, so one with no space in it may have any character.
  const isAlone = !/\s/.test(rest);
  const word = isAlone ? rest : (WORD.exec(rest)?.[0] ?? '');
  const isCredential =
    (word.length >= MIN_LENGTH && /\d/.test(word)) ||
    (isAlone && scheme.trim() !== '' && word.length >= MIN_LENGTH_AFTER_SCHEME && !word.startsWith('['));
  return isCredential && !NOT_A_CREDENTIAL.test(rest) ? [scheme.length, scheme.length + word.length] : [];
}
