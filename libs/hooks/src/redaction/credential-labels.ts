import type { Pausable } from '../pace.js';
import type { Label, LabelFinder } from './finder.js';

const SCHEME = /^\s{0,8}(?:(?:bearer|basic|token|bot|key|api-?key) {1,8})?/i;
const WORD = /^[\w.~+/=%-]*/;
/** A URL, a time or a variable is about the credential, or stands in for it. */
const STAND_IN = /^(?:[a-z][a-z+]{1,20}:\/\/|\d{4}-\d\d-\d\d(?:[T ]\d\d:|$)|\$\{|\{\{|[A-Z]:\\)/i;
const SHORTEST = 12;
/** After `Basic` or `Bearer` there is nothing but a credential, however it looks. */
const SHORTEST_AFTER_SCHEME = 8;

/** Finds the credential in a value whose name fits `name`. Every such name ends in one of `endings`. */
export function credentialNamed(endings: string, name: RegExp): LabelFinder {
  // A plural counts only as the name of a list or an object, so `max_tokens` costs no search.
  const hint = new RegExp(String.raw`(?:${endings})(?:[:= ]{0,2}"|s"\s*:\s*[[{])`, 'i');
  return {
    mayMatch: (json) => hint.test(json),
    // oxlint-disable-next-line require-yield -- one look at the value
    *find({ names, group }: Label, value: string): Pausable<number[]> {
      const isNamed = names.some((each) => name.test(each));
      return isNamed || (group !== undefined && name.test(group)) ? credentialIn(value) : [];
    },
  };
}

function credentialIn(value: string): number[] {
  const scheme = SCHEME.exec(value)?.[0] ?? '';
  const rest = value.slice(scheme.length).trimEnd();
  // JSON says where the value ends, so one with no space in it may have any character.
  const isAlone = !/\s/.test(rest);
  const word = isAlone ? rest : (WORD.exec(rest)?.[0] ?? '');
  const isCredential =
    (word.length >= SHORTEST && /\d/.test(word)) ||
    (isAlone && scheme.trim() !== '' && word.length >= SHORTEST_AFTER_SCHEME && !word.startsWith('['));
  return isCredential && !STAND_IN.test(rest) ? [scheme.length, scheme.length + word.length] : [];
}
