import { getNodeValue, type JSONPath, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { ConfigFileError } from './config-file.js';

const BOM = '\uFEFF';

/**
 * Edits a JSON file in place, keeping its comments, indentation and line endings. Each edit is spliced into the text,
 * because jsonc-parser's own `modify` would reformat the lines nearby.
 */
export class JsonFile {
  private readonly bom: string;
  private readonly lineEnd: string;
  /** Empty in a file that is written on one line. */
  private readonly indent: string;
  private body: string;
  private root: Node;

  constructor(text: string) {
    this.bom = text.startsWith(BOM) ? BOM : '';
    const body = text.slice(this.bom.length);
    this.lineEnd = /\r\n|\r|\n/.exec(body)?.[0] ?? '\n';
    this.body = body.trim() ? body : `{}${this.lineEnd}`;
    this.root = this.parse();
    const first = this.root.children?.[0];
    const isOneLine = !/[\r\n]/.test(this.body.slice(this.root.offset, endOf(this.root)));
    this.indent = first && isOneLine ? '' : (first && this.marginAt(first.offset)) || '  ';
  }

  get text(): string {
    return this.bom + this.body;
  }

  /** Whether it is plain JSON, with no comment or trailing comma. */
  get isStrict(): boolean {
    const errors: ParseError[] = [];
    parseTree(this.body, errors, { disallowComments: true });
    return errors.length === 0;
  }

  get hasTrailingComma(): boolean {
    const errors: ParseError[] = [];
    parseTree(this.body, errors);
    return errors.length > 0;
  }

  /** The path of each item, if there is a list at this path. */
  itemPaths(path: JSONPath): JSONPath[] {
    const node = this.nodeAt(path);
    return node?.type === 'array' ? (node.children ?? []).map((_, index) => [...path, index]) : [];
  }

  valueAt(path: JSONPath): unknown {
    const node = this.nodeAt(path);
    return node && getNodeValue(node);
  }

  /** Also creates any parent objects that are missing or null. */
  set(path: JSONPath, value: unknown): void {
    const node = this.nodeAt(path);
    if (node) return this.splice(node.offset, endOf(node), this.render(value, this.marginAt(node.offset)));
    const [parentPath, key] = [path.slice(0, -1), String(path.at(-1))];
    const parent = this.containerAt(parentPath, 'object');
    if (parent) this.add(parent, `${JSON.stringify(key)}:${this.indent && ' '}`, value);
    else this.set(parentPath, { [key]: value });
  }

  append(path: JSONPath, value: unknown): void {
    const list = this.containerAt(path, 'array');
    if (list) this.add(list, '', value);
    else this.set(path, [value]);
  }

  private containerAt(path: JSONPath, type: 'object' | 'array'): Node | undefined {
    const node = this.nodeAt(path);
    if (!node || (node.type === 'null' && path.length > 0)) return undefined;
    if (node.type === type) return node;
    const name = path.length > 0 ? `"${path.join('.')}"` : 'the file';
    throw this.errorAt(`${name} must be ${type === 'array' ? 'a list, in [ ]' : 'an object, in { }'}`, node.offset);
  }

  /** If a key is repeated, the last one wins, as in JSON.parse. */
  private nodeAt(path: JSONPath): Node | undefined {
    return path.reduce<Node | undefined>((node, step) => {
      if (typeof step === 'number') return node?.type === 'array' ? node.children?.[step] : undefined;
      if (node?.type !== 'object') return undefined;
      return node.children?.findLast(({ children }) => children?.[0]?.value === step)?.children?.[1];
    }, this.root);
  }

  /** Inserts a member after the container's last one, and after any comment that follows it. */
  private add(container: Node, label: string, value: unknown): void {
    const last = container.children?.at(-1);
    const from = last ? endOf(last) : container.offset + 1;
    const gap = this.body.slice(from, endOf(container) - 1);
    const [kept, closing] = [gap.trimEnd(), gap.slice(gap.trimEnd().length)];
    const comma = last && !kept.replace(/\/\*[^]*?\*\/|\/\/.*/g, '').includes(',') ? ',' : '';
    const outer = this.marginAt(container.offset);
    const sibling = last && this.marginAt(last.offset);
    const margin = sibling && sibling.length > outer.length ? sibling : outer + this.indent;
    const newLine = this.indent && this.lineEnd;
    const end = /[\r\n]/.test(closing) || !newLine ? closing : newLine + outer;
    const member = newLine + (newLine && margin) + label + this.render(value, margin);
    this.splice(from, from + gap.length, comma + kept + member + end);
  }

  private render(value: unknown, margin: string): string {
    return JSON.stringify(value, null, this.indent).replaceAll('\n', this.lineEnd + margin);
  }

  private marginAt(offset: number): string {
    const start = Math.max(this.body.lastIndexOf('\n', offset), this.body.lastIndexOf('\r', offset)) + 1;
    return /^[ \t]*/.exec(this.body.slice(start, offset))?.[0] ?? '';
  }

  private splice(from: number, to: number, text: string): void {
    this.body = this.body.slice(0, from) + text + this.body.slice(to);
    this.root = this.parse();
  }

  private parse(): Node {
    const errors: ParseError[] = [];
    let root: Node | undefined;
    try {
      root = parseTree(this.body, errors, { allowTrailingComma: true });
    } catch (error) {
      throw error instanceof RangeError ? new ConfigFileError('it nests too deeply to be a settings file') : error;
    }
    const [first] = errors;
    if (root && !first) return root;
    const cause = first ? printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&') : 'value expected';
    throw this.errorAt(`it is not valid JSON (${cause.toLowerCase()})`, first?.offset ?? 0);
  }

  private errorAt(message: string, offset: number): ConfigFileError {
    const line = this.body.slice(0, offset).split(/\r\n|\r|\n/).length;
    return new ConfigFileError(message, { advice: 'correct it and run this again', line });
  }
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}
