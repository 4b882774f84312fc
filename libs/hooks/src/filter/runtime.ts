// What a filter's field accesses and calls do. They charge for their work, and tell a missing field from an error.

import {
  type CelError,
  type CelList,
  celList,
  celMap,
  celType,
  type CelValue,
  isCelError,
  isCelList,
  isCelMap,
  isCelUint,
} from '@bufbuild/cel';
import { charge, chargeForCall, Evaluation, evaluationError, FAILED, MISSING } from './cost-meter.js';
import { displayName, FUNCTIONS } from './functions.js';

export type Result = CelValue | CelError;
/** It gets no operand that is an error. */
export type Operation = (operands: CelValue[]) => Result;

/**
 * In most filters a missing field is an error, which propagates outwards and ends as "no match". For a blocking hook
 * that would let the event through unchecked, so there a missing field is this special value, compared by identity. It
 * propagates through functions only as far as the nearest condition, which is false. `!=` negates `==`, so it is true.
 */
export const ABSENT: CelValue = new Uint8Array();

const PREDICATES = new Set([...FUNCTIONS].filter(({ result }) => result.name === 'bool').map(({ name }) => name));
/** These read a whole list or map, so one absent item makes the operand absent. */
const READ_WHOLE = new Set(['_==_', '_!=_', 'join', 'format']);

function missingValue(): Result {
  if (!Evaluation.current.isBlocking) return MISSING;
  Evaluation.current.sawAbsent = true;
  return ABSENT;
}

function missingCondition(result = false): Result {
  return Evaluation.current.isBlocking ? result : MISSING;
}

/** What a function gives when a value that it needs is missing. */
function missingResult(name: string): Result {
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

function typeName(value: CelValue): string {
  return celType(value).name;
}

function lookUp(container: CelValue, key: CelValue): Result | undefined {
  charge(1);
  if (typeof key === 'string') return isCelMap(container) ? container.get(key) : undefined;
  if (key === null || key === ABSENT) return undefined;
  if (isCelMap(container) && (typeof key !== 'object' || isCelUint(key))) {
    charge(container.size / 4);
    return container.get(key);
  }
  const index = isCelUint(key) ? key.value : key;
  if (typeof index !== 'bigint' && !Number.isInteger(index))
    return evaluationError(`an index cannot be a ${typeName(key)}`);
  return isCelList(container) ? container.get(Number(index)) : undefined;
}

export function call(name: string, isMethod: boolean, operands: CelValue[]): Result {
  chargeForCall(name, operands);
  if (hasAbsentOperand(name, operands)) return missingResult(name);
  const overloads = FUNCTIONS.find(name);
  const result = isMethod
    ? overloads?.call(0, operands[0], operands.slice(1))
    : overloads?.call(0, undefined, operands);
  if (result === undefined) {
    if (operands.includes(null)) return missingResult(name);
    return evaluationError(`"${displayName(name)}" cannot be applied to (${operands.map(typeName).join(', ')})`);
  }
  // The library's message may quote the event.
  if (isCelError(result))
    return evaluationError(`"${displayName(name)}" was given a value that is invalid or out of range`);
  if (name === 'split' && isCelList(result)) charge(result.size / 4);
  return result;
}

const growing = new WeakMap<CelList, CelValue[]>();

/** `map` and `filter` build their list an item at a time. Nothing else sees it meanwhile, so it grows in place. */
export function append(operands: CelValue[]): CelList {
  const [list, more] = operands as [CelList, CelList];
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

export function field([container = null, key = null]: CelValue[]): Result {
  const value = lookUp(container, key);
  return value === undefined ? missingValue() : value;
}

export function fieldOrNull([container = null, key = null]: CelValue[]): Result {
  return lookUp(container, key) ?? null;
}

export function has([container = null, key = null]: CelValue[]): Result {
  return lookUp(container, key) !== undefined;
}

export function asCondition([value = null]: CelValue[]): Result {
  if (typeof value === 'boolean') return value;
  if (value === null || value === ABSENT) return missingCondition();
  return evaluationError(`expected true or false, but found a value of type ${typeName(value)}`);
}

export function asRange([value = null]: CelValue[]): Result {
  if (value === null || value === ABSENT) return missingValue();
  if (!isCelList(value) && !isCelMap(value))
    return evaluationError(`cannot loop over a value of type ${typeName(value)}`);
  charge(value.size / 16);
  return value;
}

export function asKey([value = null]: CelValue[]): Result {
  if (typeof value === 'number') return Number.isInteger(value) ? BigInt(value) : FAILED;
  return typeof value !== 'object' || isCelUint(value) ? value : FAILED;
}

/** The operands are each key, followed by its value. */
export function buildMap(operands: CelValue[]): Result {
  const entries = new Map<string, CelValue>();
  for (let index = 0; index < operands.length; index += 2)
    entries.set(operands[index] as string, operands[index + 1] as CelValue);
  return entries.size === operands.length / 2 ? celMap(entries) : FAILED;
}
