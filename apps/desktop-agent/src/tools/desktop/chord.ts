import { type Chord, MODIFIERS, NAMED_KEYS } from '../../native/desktop.js';
import { ToolFailure } from '../tool.js';

const ALIASES = new Map(
  Object.entries({
    ctrl: 'control ctl strg ⌃',
    alt: 'option opt ⌥',
    shift: '⇧',
    meta: 'cmd command win windows super ⌘',
    enter: 'return ↵ 回车',
    escape: 'esc',
    space: 'spacebar 空格',
    backspace: 'bksp',
    delete: 'del',
    insert: 'ins',
    pageup: 'pgup prior',
    pagedown: 'pgdn pgdown next',
    up: 'arrowup uparrow ↑',
    down: 'arrowdown downarrow ↓',
    left: 'arrowleft leftarrow ←',
    right: 'arrowright rightarrow →',
    '+': 'plus',
    '-': 'minus',
    '=': 'equal equals',
    ',': 'comma',
    '.': 'period',
    '/': 'slash',
  }).flatMap(([name, aliases]) => aliases.split(' ').map((alias) => [alias, name] as const)),
);

const FIRST_WORD = /^(?:([⌃⌥⇧⌘])\s*(?:[+-](?=.))?|([a-z]+)(?:\s*[+-](?=.)|\s))\s*(?=.)/u;

/** Reads a chord as people write it: `Ctrl+Shift+T`, `ctrl-c`, `⌘K`, `Ctrl + +`, `Page Down`. */
export function parseChord(written: string): Chord {
  let rest = written.normalize('NFKC').toLowerCase().trim();
  const held = new Set<string>();
  for (let match = FIRST_WORD.exec(rest); match; match = FIRST_WORD.exec(rest)) {
    const word = canonical(match[1] ?? match[2]!);
    if (!isModifier(word)) break;
    held.add(word);
    rest = rest.slice(match[0].length);
  }
  const key = canonical(rest.length > 1 ? rest.replace(/(?<=[a-z])[\s_-](?=[a-z]{2})/g, '') : rest);
  if (NAMED_KEYS.includes(key) || /^[^\p{C}\s]$/u.test(key)) {
    return { modifiers: MODIFIERS.filter((modifier) => held.has(modifier)), key };
  }
  const fault =
    key === '' || isModifier(key.replace(/\+$/, '').trimEnd()) ? 'it names no key' : `"${rest}" is not one key`;
  throw new ToolFailure(
    'invalid_input',
    `"${written}" is not a chord: ${fault}. Write any of ${MODIFIERS.join(', ')}, joined by "+" to one character or one of: ${NAMED_KEYS.join(', ')}`,
  );
}

function canonical(word: string): string {
  return ALIASES.get(word) ?? word;
}

function isModifier(word: string): boolean {
  return MODIFIERS.some((modifier) => modifier === canonical(word));
}
