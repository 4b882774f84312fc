// Markers, and the forms in which JSON can carry one. Each marker is used once, so finding it names its way and form.

/** One marker: the way that it came in by, the field that held it, and its form. */
export interface Cell<Way> {
  way: Way;
  field: string;
  form: string;
}

/** A rule with these finds every marker. */
export const PRESETS = ['card', 'apiKey', 'email'];

const CARD_PREFIX = '4817263';
const WORD_PREFIX = 'leakmark';
/** Only a marker's start, so that one that was cut short is found too. */
const MARKER = new RegExp(`(?:${CARD_PREFIX}|${WORD_PREFIX})(\\d{5})`, 'gi');
/** Stands for a backslash that `writeJson` must not escape. */
const BARE_BACKSLASH = '\uE000';

/** Each kind of marker, for one serial number. */
interface Marker {
  card: string;
  address: string;
  /** No pattern knows it, except after a label or a key's prefix. */
  word: string;
}

const hex = (character: string) => character.charCodeAt(0).toString(16);
const escaped = (text: string, backslash = '\\') => text.replaceAll(/./g, (each) => `${backslash}u00${hex(each)}`);
const part = (text: string) => ({ type: 'text', text });

const TEXT_FORMS: Record<string, (marker: Marker) => string> = {
  'plain string': ({ card }) => `pay with ${card} please`,
  'labelled in a string': ({ word }) => `api_key=${word}`,
  'JSON in a string, after \\n': ({ card }) => JSON.stringify({ note: `card\n${card}` }),
  'JSON in a string, in \\u escapes': ({ card }) => `{"note":"${escaped(card)}"}`,
  'percent-encoded in a URL': ({ address }) => `https://shop.example/pay?next=%2F&to=${encodeURIComponent(address)}`,
};

const PART_FORMS: Record<string, (marker: Marker) => object[]> = {
  'list of parts': ({ card }) => [part('The card is '), part(card), part(' as before. ')],
  'split over parts': ({ word }) => [part('The key is sk-'), part(`${word} as before. `)],
};

const VALUE_FORMS: Record<string, (marker: Marker) => unknown> = {
  nested: ({ card }) => ({ orders: [{ payment: [[card]] }] }),
  'labelled member': ({ word }) => ({ api_key: word }),
  'object key': ({ address }) => ({ [address]: true }),
  number: ({ card }) => Number(card),
  '\\u escapes': ({ card }) => escaped(card, BARE_BACKSLASH),
};

/** `JSON.stringify`, but for the form whose escapes must arrive as they are. */
export function writeJson(value: unknown) {
  return JSON.stringify(value).replaceAll(BARE_BACKSLASH, '\\');
}

function withCheckDigit(digits: string) {
  const values = Array.from(digits, Number).toReversed();
  const sum = values.reduce((all, digit, index) => all + (index % 2 ? digit : ((digit * 2) % 10) + +(digit > 4)), 0);
  return `${digits}${(10 - (sum % 10)) % 10}`;
}

/** Undoes escapes and percent-encoding, however often the text was quoted since. */
function decoded(text: string) {
  const character = (_: string, code: string) => String.fromCharCode(Number.parseInt(code, 16));
  return text.replaceAll(/\\+u([\da-f]{4})/gi, character).replaceAll(/%(?:25)*([\da-f]{2})/gi, character);
}

/** Over all scenes, which share a database and a log. */
let serials = 0;

/** The markers of one scene. */
export class Markers<Way> {
  private readonly bySerial = new Map<number, Cell<Way>>();

  get cells() {
    return [...this.bySerial.values()];
  }

  foundIn(text: string) {
    const found = Array.from(decoded(text).matchAll(MARKER), ([, serial]) => this.bySerial.get(Number(serial)));
    return new Set(found.filter((cell) => cell !== undefined));
  }

  /** Makes values for a way to send. Each holds a new marker for every form that a field of its type can carry. */
  for(way: Way) {
    const fill = <Value>(field: string, forms: Record<string, (marker: Marker) => Value>) =>
      Object.entries(forms).map(([form, write]) => write(this.add({ way, field, form })));
    const texts = (field: string) => fill(field, TEXT_FORMS);
    const parts = (field: string) => fill(field, PART_FORMS).flat();
    return {
      /** For a field too short for more than one form. */
      name: (field: string) => `of ${this.add({ way, field, form: 'plain string' }).card}`,
      address: (field: string) => this.add({ way, field, form: 'plain string' }).address,
      text: (field: string) => texts(field).join(' '),
      /** A message's content. */
      content: (field: string) => [...texts(field).map((text) => part(`${text} `)), ...parts(field)],
      /** An object. */
      json: (field: string) => ({ texts: texts(field), parts: parts(field), values: fill(field, VALUE_FORMS) }),
    };
  }

  private add(cell: Cell<Way>): Marker {
    this.bySerial.set(++serials, cell);
    const serial = String(serials).padStart(5, '0');
    const word = `${WORD_PREFIX}${serial}abcdefghijklmno`;
    return {
      card: withCheckDigit(`${CARD_PREFIX}${serial}000`),
      address: `${WORD_PREFIX}${serial}@mail.example`,
      word,
    };
  }
}

export type Mark = ReturnType<Markers<unknown>['for']>;
