import { type CelValue, isCelList, isCelMap } from '@bufbuild/cel';
import { FUNCTIONS } from './overloads.js';
import { MISSING, Run, spend } from './run.js';

/*
 * In most filters a missing field is an error, which spreads outwards and ends as "no match". A guard must not let an
 * event through that way, so there the field is a value of its own, ABSENT. It spreads through functions only as far
 * as the nearest test, which is false; `!=` is the negation of `==`, and so true.
 */

/** Told from any other value by its identity. */
export const ABSENT: CelValue = new Uint8Array();

const TESTS = new Set([...FUNCTIONS].filter(({ result }) => result.name === 'bool').map(({ name }) => name));
/** These read a list or map as a whole, which one absent item spoils. */
const READ_WHOLE = new Set(['_==_', '_!=_', 'join', 'format']);

export function missingValue(): CelValue {
  if (!Run.current.guards) throw MISSING;
  Run.current.metAbsent = true;
  return ABSENT;
}

export function missingTest(result = false): boolean {
  if (!Run.current.guards) throw MISSING;
  return result;
}

/** What a function gives when a value that it needs is missing. */
export function missingResult(name: string): CelValue {
  return TESTS.has(name) ? missingTest(name === '_!=_') : missingValue();
}

export function lacksOperand(name: string, operands: CelValue[]): boolean {
  if (!Run.current.metAbsent) return false;
  return operands.includes(ABSENT) || (READ_WHOLE.has(name) && operands.some(holdsAbsent));
}

function holdsAbsent(value: CelValue): boolean {
  if (!isCelList(value) && !isCelMap(value)) return value === ABSENT;
  spend(1 + value.size / 4);
  return [...value.values()].some(holdsAbsent);
}
