import { readNumber } from './numbers.js';
import { decodeString, kindAt, walk } from './scan.js';

type Container = unknown[] | Record<string, unknown>;

/** What JSON.parse gives, except that large integers are bigints. */
export function exactValue(text: string): unknown {
  const root: unknown[] = [];
  const open: Container[] = [];
  let parent: Container = root;
  let key = '';
  const add = (value: unknown): void => {
    if (Array.isArray(parent)) parent.push(value);
    else if (key !== '__proto__') parent[key] = value;
    else Object.defineProperty(parent, key, { value, enumerable: true, writable: true, configurable: true });
  };
  walk(text, {
    open(kind) {
      const container = kind === 'object' ? {} : [];
      add(container);
      open.push(parent);
      parent = container;
    },
    close() {
      parent = open.pop() ?? root;
    },
    key(token) {
      key = decodeString(token);
    },
    scalar(start, end) {
      const token = text.slice(start, end);
      add(kindAt(text, start) === 'number' ? readNumber(token) : JSON.parse(token));
    },
  });
  return root[0];
}
