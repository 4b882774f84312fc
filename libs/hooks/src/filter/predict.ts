// Judges a filter before all of its event is known, as when a model has yet to write the text.
import type { Term } from './lower.js';
import { fieldOrNull, has } from './runtime.js';

/** Whether a variable's member is known; with no key, whether all of the variable is. */
export type KnownFieldTest = (variable: string, key?: string) => boolean;

/** Undefined if the result depends on what is not known. `evaluate` is given only conditions that do not. */
export function predictCondition(
  term: Term,
  isKnown: KnownFieldTest,
  evaluate: (term: Term) => boolean | undefined,
): boolean | undefined {
  if (readsOnlyKnown(term, isKnown)) return evaluate(term);
  if (term.kind !== 'logic') return undefined;
  const isDecided = term.operands.some((operand) => predictCondition(operand, isKnown, evaluate) === term.decisive);
  return isDecided ? term.decisive : undefined;
}

function readsOnlyKnown(term: Term, isKnown: KnownFieldTest): boolean {
  if (term.kind === 'variable') return term.name === '@tool' ? isKnown('data', 'tool') : isKnown(term.name);
  if (term.kind === 'member' && term.of.kind === 'variable') return isKnown(term.of.name, term.key);
  if (term.kind === 'operation' && (term.apply === has || term.apply === fieldOrNull)) {
    const [container, key] = term.operands;
    if (container?.kind === 'variable' && key?.kind === 'constant' && typeof key.value === 'string')
      return isKnown(container.name, key.value);
  }
  return partsOf(term).every((part) => readsOnlyKnown(part, isKnown));
}

function partsOf(term: Term): Term[] {
  switch (term.kind) {
    case 'constant':
    case 'variable':
    case 'local':
      return [];
    case 'member':
      return [term.of];
    case 'notFalse':
      return [term.operand];
    case 'choice':
      return [term.test, term.yes, term.no];
    case 'loop':
      return [term.range, term.initial, term.condition, term.step, term.result];
    default:
      return term.operands;
  }
}
