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
import { spendOnCall } from './costs.js';
import { ABSENT, lacksOperand, missingResult, missingTest, missingValue } from './missing.js';
import { displayName, FUNCTIONS } from './overloads.js';
import { fault, spend } from './run.js';

const { BOOL, DYN, STRING } = CelScalar;

export function typeName(value: CelValue): string {
  return celType(value).name;
}

function lookUp(container: CelValue, key: CelValue): CelValue | undefined {
  spend(1);
  if (typeof key === 'string') return isCelMap(container) ? container.get(key) : undefined;
  if (key === null || key === ABSENT) return undefined;
  if (isCelMap(container) && (typeof key !== 'object' || isCelUint(key))) {
    spend(container.size / 4);
    return container.get(key);
  }
  const index = isCelUint(key) ? key.value : key;
  if (typeof index !== 'bigint' && !Number.isInteger(index)) throw fault(`an index cannot be a ${typeName(key)}`);
  return isCelList(container) ? container.get(Number(index)) : undefined;
}

function call(name: string, isMethod: boolean, operands: CelValue[]): CelValue {
  spendOnCall(name, operands);
  if (lacksOperand(name, operands)) return missingResult(name);
  const overloads = FUNCTIONS.find(name);
  const result = isMethod
    ? overloads?.call(0, operands[0], operands.slice(1))
    : overloads?.call(0, undefined, operands);
  if (result === undefined) {
    if (operands.includes(null)) return missingResult(name);
    throw fault(`"${displayName(name)}" cannot be applied to (${operands.map(typeName).join(', ')})`);
  }
  // The library's message may quote the event.
  if (isCelError(result)) throw fault(`"${displayName(name)}" was given a value that is invalid or out of range`);
  if (name === 'split' && isCelList(result)) spend(result.size / 4);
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
 * What a lowered filter calls in place of CEL's own field access and calls. These count their cost and tell a
 * missing field from a fault. No filter can spell a name with "@".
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
      if (value === null || value === ABSENT) return missingTest();
      throw fault(`expected true or false, but found a value of type ${typeName(value)}`);
    }),
    celFunc('@range', [DYN], DYN, (value) => {
      if (value === null || value === ABSENT) return missingValue();
      if (!isCelList(value) && !isCelMap(value)) throw fault(`cannot loop over a value of type ${typeName(value)}`);
      spend(value.size / 16);
      return value;
    }),
    celFunc('@isAbsent', [DYN], BOOL, (value) => value === ABSENT),
    celFunc('@turn', [DYN, DYN], DYN, (steps, goOn) => {
      spend(Number(steps));
      return goOn;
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
