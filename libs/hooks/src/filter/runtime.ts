import {
  celEnv,
  celFunc,
  type CelList,
  celList,
  CelScalar,
  celType,
  type CelValue,
  isCelError,
  isCelList,
  isCelMap,
  isCelUint,
} from '@bufbuild/cel';
import { charge, chargeForCall, Evaluation, evaluationError, MISSING } from './cost-meter.js';
import { displayName, FUNCTIONS } from './functions.js';

/**
 * In most filters a missing field is an error, which propagates outwards and ends as "no match". For a blocking hook
 * that would let the event through unchecked, so there a missing field is this special value, compared by identity. It
 * propagates through functions only as far as the nearest condition, which is false. `!=` negates `==`, so it is true.
 */

const ABSENT: CelValue = new Uint8Array();

const PREDICATES = new Set([...FUNCTIONS].filter(({ result }) => result.name === 'bool').map(({ name }) => name));
/** These read a whole list or map, so one absent item makes the operand absent. */
const READ_WHOLE = new Set(['_==_', '_!=_', 'join', 'format']);

function missingValue(): CelValue {
  if (!Evaluation.current.isBlocking) throw MISSING;
  Evaluation.current.sawAbsent = true;
  return ABSENT;
}

function missingCondition(result = false): boolean {
  if (!Evaluation.current.isBlocking) throw MISSING;
  return result;
}

/** What a function gives when a value that it needs is missing. */
function missingResult(name: string): CelValue {
  return PREDICATES.has(name) ? missingCondition(name === '_!=_') : missingValue();
}

function hasAbsentOperand(name: string, operands: CelValue[]): boolean {
  if (!Evaluation.current.sawAbsent) return false;
  return operands.includes(ABSENT) || (READ_WHOLE.has(name) && operands.some(containsAbsent));
}

function containsAbsent(value: CelValue): boolean {
  if (!isCelList(value) && !isCelMap(value)) return value === ABSENT;
  charge(1 + value.size / 4);
  return [...value.values()].some(containsAbsent);
}

const { BOOL, DYN, STRING } = CelScalar;

function typeName(value: CelValue): string {
  return celType(value).name;
}

function lookUp(container: CelValue, key: CelValue): CelValue | undefined {
  charge(1);
  if (typeof key === 'string') return isCelMap(container) ? container.get(key) : undefined;
  if (key === null || key === ABSENT) return undefined;
  if (isCelMap(container) && (typeof key !== 'object' || isCelUint(key))) {
    charge(container.size / 4);
    return container.get(key);
  }
  const index = isCelUint(key) ? key.value : key;
  if (typeof index !== 'bigint' && !Number.isInteger(index))
    throw evaluationError(`an index cannot be a ${typeName(key)}`);
  return isCelList(container) ? container.get(Number(index)) : undefined;
}

function call(name: string, isMethod: boolean, operands: CelValue[]): CelValue {
  chargeForCall(name, operands);
  if (hasAbsentOperand(name, operands)) return missingResult(name);
  const overloads = FUNCTIONS.find(name);
  const result = isMethod
    ? overloads?.call(0, operands[0], operands.slice(1))
    : overloads?.call(0, undefined, operands);
  if (result === undefined) {
    if (operands.includes(null)) return missingResult(name);
    throw evaluationError(`"${displayName(name)}" cannot be applied to (${operands.map(typeName).join(', ')})`);
  }
  // The library's message may quote the event.
  if (isCelError(result))
    throw evaluationError(`"${displayName(name)}" was given a value that is invalid or out of range`);
  if (name === 'split' && isCelList(result)) charge(result.size / 4);
  return result;
}

const growing = new WeakMap<CelList, CelValue[]>();

/** `map` and `filter` build their list an item at a time. Nothing else sees it meanwhile, so it grows in place. */
function append(list: CelList, more: CelList): CelList {
  const items = growing.get(list);
  if (items) {
    items.push(...more);
    return list;
  }
  const first = [...list, ...more];
  const started = celList(first);
  growing.set(started, first);
  return started;
}

/**
 * The functions that a lowered filter calls in place of CEL's own field access and calls. They charge for their work,
 * and tell a missing field from an error. A filter cannot call them itself, since its names cannot contain "@".
 */
export const RUNTIME = celEnv({
  funcs: [
    celFunc('@field', [DYN, DYN], DYN, (container, key) => {
      const value = lookUp(container, key);
      return value === undefined ? missingValue() : value;
    }),
    celFunc('@fieldOrNull', [DYN, DYN], DYN, (container, key) => lookUp(container, key) ?? null),
    celFunc('@has', [DYN, DYN], BOOL, (container, key) => lookUp(container, key) !== undefined),
    celFunc('@bool', [DYN], BOOL, (value) => {
      if (typeof value === 'boolean') return value;
      if (value === null || value === ABSENT) return missingCondition();
      throw evaluationError(`expected true or false, but found a value of type ${typeName(value)}`);
    }),
    celFunc('@range', [DYN], DYN, (value) => {
      if (value === null || value === ABSENT) return missingValue();
      if (!isCelList(value) && !isCelMap(value))
        throw evaluationError(`cannot loop over a value of type ${typeName(value)}`);
      charge(value.size / 16);
      return value;
    }),
    celFunc('@isAbsent', [DYN], BOOL, (value) => value === ABSENT),
    celFunc('@iteration', [DYN, DYN], DYN, (steps, shouldContinue) => {
      charge(Number(steps));
      return shouldContinue;
    }),
    celFunc('@append', [DYN, DYN], DYN, (list, more) => append(list as CelList, more as CelList)),
    ...[1, 2, 3, 4].map((arity) =>
      celFunc(
        `@call${arity}`,
        [STRING, BOOL, ...Array.from({ length: arity }, () => DYN)],
        DYN,
        (name, isMethod, ...operands) => call(name, isMethod, operands),
      ),
    ),
  ],
});
