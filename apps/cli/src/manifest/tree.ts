import { isMap, isScalar, isSeq, type Node, Scalar, type YAMLMap } from 'yaml';
import { quoteName } from '#contracts';
import { type FileError, FileErrors } from './file-errors.js';
import type { Source } from './source.js';
import { ODD_SPACE, ODD_SPACE_ADVICE } from './syntax-advice.js';

const MAX_DEPTH = 64;
const MAX_VALUES = 500_000;
const MAX_ERRORS = 200;

export interface Member {
  key: Node;
  value: Node | null;
}

export function isEmpty(node: Node | null): boolean {
  return node === null || (isScalar(node) && node.value === null);
}

/** One walk over a source: it follows aliases and merge keys within limits, and gathers errors. */
export class Tree {
  private readonly errors: FileError[] = [];
  private values = 0;

  constructor(readonly source: Source) {}

  report(node: Node, message: string): void {
    if (this.errors.length < MAX_ERRORS) this.errors.push({ ...this.source.placeOf(node), message });
  }

  stop(node: Node, message: string): never {
    throw new FileErrors(this.source.file, [...this.errors, { ...this.source.placeOf(node), message }]);
  }

  throwIfInvalid(): void {
    if (this.errors.length > 0) throw new FileErrors(this.source.file, this.errors);
  }

  /** The node, or the one that it is an alias of. */
  enter(node: Node, depth: number): Node {
    if (depth > MAX_DEPTH) this.stop(node, `this nests deeper than ${MAX_DEPTH} levels, or an alias holds itself`);
    if (++this.values > MAX_VALUES)
      this.stop(node, `with its aliases written out, the file has over ${MAX_VALUES} values`);
    return this.source.resolve(node);
  }

  /** A mapping's own members win over merged ones, and earlier merged ones over later. */
  members(map: YAMLMap, depth: number): Map<string, Member> {
    const members = new Map<string, Member>();
    const own = new Map<string, Node>();
    for (const pair of map.items as { key: Node | null; value: Node | null }[]) {
      const key = pair.key && this.enter(pair.key, depth);
      if (!isScalar(key)) {
        this.report(key ?? map, 'a key must be text; put a value that starts with {{ in quotes');
        continue;
      }
      const name = key.source ?? '';
      const plain = key.type === Scalar.PLAIN;
      if (plain && name === '<<') {
        for (const [merged, member] of this.merged(key, pair.value, depth + 1))
          if (!members.has(merged)) members.set(merged, member);
        continue;
      }
      const first = own.get(name);
      if (first) {
        const { line } = this.source.placeOf(first);
        this.report(key, `${quoteName(name)} is given twice, first on line ${line}; remove one`);
      } else if (plain && ODD_SPACE.test(name)) this.report(key, ODD_SPACE_ADVICE);
      own.set(name, key);
      members.set(name, { key, value: pair.value });
    }
    return members;
  }

  private merged(key: Node, value: Node | null, depth: number): [string, Member][] {
    const given = value && this.enter(value, depth);
    return (isSeq(given) ? (given.items as Node[]) : [given]).flatMap((each) => {
      const map = each && this.enter(each, depth);
      if (isMap(map)) return [...this.members(map, depth)];
      this.report(key, '<< takes an alias of a mapping, or a list of them, as in <<: *defaults');
      return [];
    });
  }
}
