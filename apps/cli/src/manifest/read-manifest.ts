import { isMap, isScalar, isSeq, type Node, type Scalar, type YAMLMap } from 'yaml';
import { Json, pathTo } from '#contracts';
import { type Environment, expand, isCode, type Steps } from '#contracts/manifest';
import type { Expectation } from './expectation.js';
import { FileErrors, type Place, START } from './file-errors.js';
import { MAX_BYTES } from './read-text.js';
import { scalarJson } from './scalars.js';
import type { Source } from './source.js';
import { isEmpty, type Member, Tree } from './tree.js';

export interface Manifest {
  body: Json;
  /** For a path such as `hooks[2].config.url`; if the file lacks that, for the nearest thing around it. */
  placeOf(path: string): Place;
  /** Whether a value at or under the path came from the environment. */
  usesEnvironment(path: string): boolean;
}

/** Turns a file into the body that the server takes, or throws FileErrors. */
export function readManifest(source: Source, env: Environment, expected: Expectation): Manifest {
  return new ManifestReader(new Tree(source), env).read(expected);
}

function pathOf(steps: Steps): string {
  return steps.reduce<string>(pathTo, '');
}

function objectJson(members: [name: string, json: string][]): string {
  return `{${members.map(([name, json]) => `${JSON.stringify(name)}:${json}`).join(',')}}`;
}

class ManifestReader {
  private readonly nodes = new Map<string, Node>();
  private readonly fromEnvironment = new Set<string>();
  private size = 0;

  constructor(
    private readonly tree: Tree,
    private readonly env: Environment,
  ) {}

  read(expected: Expectation): Manifest {
    const { source } = this.tree;
    const sections = new Map<string, string[]>();
    for (const [name, { key, value }] of source.documents.flatMap((document) => this.sectionsOf(document))) {
      // A place for anchors. A section with nothing under it is absent, so that only `[]` can prune it all.
      if (name.startsWith('x-') || !value || isEmpty(value)) continue;
      const list = this.tree.enter(value, 1);
      if (!isSeq(list)) {
        this.tree.report(key, `${pathOf([name])} must be a section such as hooks: a list, with "- " before each entry`);
        continue;
      }
      if (!sections.has(name)) this.nodes.set(pathOf([name]), key);
      const entries = sections.get(name) ?? [];
      sections.set(name, entries);
      const entry = expected.member(name).item();
      for (const item of list.items as Node[]) entries.push(this.json(item, item, [name, entries.length], entry));
    }
    this.tree.throwIfInvalid();
    if (sections.size === 0) {
      const message = 'the file is empty, so nothing was applied; to delete every hook, prune with "hooks: []"';
      throw new FileErrors(source.file, [{ ...START, message }]);
    }
    return {
      body: Json.trusted(objectJson([...sections].map(([name, entries]) => [name, `[${entries.join(',')}]`]))),
      placeOf: (path) => this.placeOf(path),
      usesEnvironment: (path) => this.fromEnvironment.has(path),
    };
  }

  private sectionsOf(document: Node): [string, Member][] {
    if (isMap(document)) return [...this.tree.members(document, 0)];
    if (isSeq(document)) return document.items.length > 0 ? [['hooks', { key: document, value: document }]] : [];
    if (!isEmpty(document)) this.tree.report(document, 'expected sections such as "hooks:", or a list of hooks');
    return [];
  }

  private placeOf(path: string): Place {
    for (let end = path.length; end > 0; end--) {
      const node = /^[.[]?$/.test(path.charAt(end)) ? this.nodes.get(path.slice(0, end)) : undefined;
      if (node) return this.tree.source.placeOf(node);
    }
    return START;
  }

  /** Errors that the server finds in the value are shown at `label`: its key, if it has one. */
  private json(given: Node | null, label: Node, steps: Steps, expected: Expectation): string {
    const path = pathOf(steps);
    this.nodes.set(path, label);
    const node = given && this.tree.enter(given, steps.length);
    this.size += String(steps.at(-1)).length + (isScalar(node) ? (node.source?.length ?? 0) : 0);
    if (this.size > MAX_BYTES) this.tree.stop(label, 'with its aliases written out, the file is larger than 8 MiB');
    if (isMap(node)) return this.mapJson(node, steps, expected);
    if (isSeq(node)) {
      const each = expected.item();
      return `[${(node.items as Node[]).map((item, index) => this.json(item, item, [...steps, index], each)).join(',')}]`;
    }
    if (!isScalar(node) || node.value === null) return 'null';
    const oneOfList = expected.allows('array') && !expected.allows('string');
    return oneOfList ? `[${this.scalar(node, steps, expected.item())}]` : this.scalar(node, steps, expected);
  }

  private mapJson(map: YAMLMap, steps: Steps, expected: Expectation): string {
    const members = this.tree.members(map, steps.length);
    const given = members.get('kind')?.value;
    const kindNode = given && this.tree.source.resolve(given);
    const kind = isScalar(kindNode) ? expand(kindNode.source ?? '', this.env).text : undefined;
    return objectJson(
      [...members].map(([name, { key, value }]) => [
        name,
        this.json(value, key, [...steps, name], expected.member(name, kind)),
      ]),
    );
  }

  private scalar(node: Scalar, steps: Steps, expected: Expectation): string {
    const written = node.source ?? '';
    if (isCode(steps)) return scalarJson(written, typeof node.value, expected);
    const { text, fromEnvironment, faults } = expand(written, this.env);
    for (const fault of faults) this.tree.report(node, fault);
    if (fromEnvironment) steps.forEach((_, index) => this.fromEnvironment.add(pathOf(steps.slice(0, index + 1))));
    return scalarJson(text, typeof node.value, expected);
  }
}
