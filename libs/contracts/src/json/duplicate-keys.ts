import { Problem } from '../problem.js';
import { appendPath, quoteName } from './path.js';
import { decodeString, walk } from './scan.js';

/** Reads a text that is known to repeat a key, to say where. */
export function throwOnDuplicateKey(text: string): void {
  const open: { seen?: Set<string>; step: string | number }[] = [];
  const nextItem = (): void => {
    const parent = open.at(-1);
    if (typeof parent?.step === 'number') parent.step++;
  };
  walk(text, {
    open(kind) {
      nextItem();
      open.push(kind === 'object' ? { seen: new Set(), step: '' } : { step: -1 });
    },
    close: () => open.pop(),
    scalar: nextItem,
    key(token) {
      const parent = open.at(-1);
      if (!parent?.seen) return;
      const key = decodeString(token);
      if (parent.seen.has(key)) {
        throw duplicateKeyError(
          open.slice(0, -1).reduce((path, { step }) => appendPath(path, step), ''),
          key,
        );
      }
      parent.seen.add(key);
      parent.step = key;
    },
  });
}

export function duplicateKeyError(parent: string, key: string): Problem {
  const message = `the key ${quoteName(key)} is given twice${parent && ` in ${parent}`}; give it once`;
  return new Problem('invalid_json', message, { errors: [{ path: appendPath(parent, key), message }] });
}
