import type { Container, Field, ValuePosition } from './json-fields.js';
import type { Label } from './matcher.js';

/** Longer strings are not treated as names. */
export const MAX_NAME = 128;
const MAX_LEVELS = 4;
const MAX_PAIR_FIELDS = 16;
const HOLDS_VALUE = /^(?:string_?)?val(?:ues?)?$/i;
const HOLDS_NAME = /^(?:name|key|header|field)$/i;
/** Members that describe a secret, such as its id or type, and are not secret themselves. */
const DESCRIBES =
  /(?:id|name|namespace|address|type|kind|status|ref|path|file|label|prefix|version|scope|date|time|description|_at|[a-z]dAt)s?$/i;
/** In a list of files, `src/token` does not name the next one. */
const IS_PATH = /[/\\]/;

/** Finds a value's names in `{"token": v}`, `{"tokens": [v]}`, `{name: "token", value: v}` and `["--token", v]`. */
export function findLabel(field: Field): Label {
  const label: Label = { names: [] };
  let place: ValuePosition | undefined = field;
  for (let level = 0; place && level < MAX_LEVELS; level++) {
    const { parent, name, index, previous }: ValuePosition = place;
    place = parent.place;
    if (parent.isList) {
      // Pairs, flat lists of names and values, and command lines.
      const mayName = previous && previous.length <= MAX_NAME && !IS_PATH.test(previous);
      if (mayName && (index % 2 === 1 || previous.startsWith('-'))) {
        label.names.push(previous.replace(/[:=] ?$/, ''));
      }
      if (name?.endsWith('s')) label.names.push(singular(name));
    } else if (name !== undefined && HOLDS_VALUE.test(name)) {
      label.names.push(name, ...pairNames(parent));
    } else if (name !== undefined) {
      const own = name.slice(-MAX_NAME);
      const outer = place?.name && singular(place.name);
      label.names.push(own);
      if (outer && own.toLowerCase() === 'key') label.names.push(`${outer}_${own}`);
      if (!DESCRIBES.test(own)) label.group = outer;
      break;
    }
  }
  return label;
}

function singular(name: string): string {
  return name.slice(-MAX_NAME).replace(/s$/i, '');
}

function pairNames({ fields }: Container): string[] {
  return fields
    .slice(0, MAX_PAIR_FIELDS)
    .filter(({ kind, name = '', text }) => kind === 'string' && HOLDS_NAME.test(name) && text.length <= MAX_NAME)
    .map(({ text }) => text);
}

/** Strings of one list that a reader takes as one text. */
export interface Sequence {
  /** The text parts of a message, or else strings that may be lines. */
  isMessage: boolean;
  fields: Field[];
}

/** The list that a string is an item or a text part of, if it is. */
export function findSequence({ kind, parent, name }: Field): { list: Container; isMessage: boolean } | undefined {
  if (kind !== 'string') return undefined;
  if (parent.isList) return { list: parent, isMessage: holdsParts(name) };
  const { place } = parent;
  if (name !== 'text' || !place?.parent.isList) return undefined;
  const isText = (field: Field): boolean => field.name === 'type' && field.text.endsWith('text');
  const isMessage = holdsParts(place.name) || parent.fields.slice(0, MAX_PAIR_FIELDS).some(isText);
  return { list: place.parent, isMessage };
}

function holdsParts(name: string | undefined): boolean {
  return name === 'content' || name === 'parts';
}
