import { isMap, isScalar, isSeq, type Node, Scalar, type YAMLMap } from 'yaml';
import { quoteName } from '#contracts';
import { type FileError, FileErrors } from './file-errors.js';
import { ODD_SPACE, ODD_SPACE_ADVICE, type YamlSource } from './yaml-source.js';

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

/** One walk over a file. It resolves aliases and merge keys, limits their expansion, and collects errors. */
export class YamlWalker {
  private readonly errors: FileError[] = [];
  private valueCount = 0;

  constructor(readonly source: YamlSource) {}

  report(node: Node, message: string): void {
    if (this.errors.length < MAX_ERRORS) this.errors.push({ ...this.source.positionOf(node), message });
  }

  fail(node: Node, message: string): never {
    throw new FileErrors(this.source.file, [...this.errors, { ...this.source.positionOf(node), message }]);
  }

  throwIfInvalid(): void {
    if (this.errors.length > 0) throw new FileErrors(this.source.file, this.errors);
  }

  /** Counts the node against the limits, and resolves it if it is an alias. */
  enter(node: Node, depth: number): Node {
    if (depth > MAX_DEPTH) this.fail(node, `this nests deeper than ${MAX_DEPTH} levels, or an alias holds itself`);
    if (++this.valueCount > MAX_VALUES)
      this.fail(node, `with its aliases written out, the file has over ${MAX_VALUES} values`);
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
        for (const [merged, member] of this.mergedMembers(key, pair.value, depth + 1))
          if (!members.has(merged)) members.set(merged, member);
        continue;
      }
      const first = own.get(name);
      if (first) {
        const { line } = this.source.positionOf(first);
        this.report(key, `${quoteName(name)} is given twice, first on line ${line}; remove one`);
      } else if (plain && ODD_SPACE.test(name)) this.report(key, ODD_SPACE_ADVICE);
      own.set(name, key);
      members.set(name, { key, value: pair.value });
    }
    return members;
  }

  private mergedMembers(key: Node, value: Node | null, depth: number): [string, Member][] {
    const given = value && this.enter(value, depth);
    return (isSeq(given) ? (given.items as Node[]) : [given]).flatMap((each) => {
      const map = each && this.enter(each, depth);
      if (isMap(map)) return [...this.members(map, depth)];
      this.report(key, '<< takes an alias of a mapping, or a list of them, as in <<: *defaults');
      return [];
    });
  }
}
