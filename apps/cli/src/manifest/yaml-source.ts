import {
  type Alias,
  type Document,
  isAlias,
  LineCounter,
  type Node,
  parseAllDocuments,
  visit,
  type YAMLError,
} from 'yaml';
import { FILE_START, type FileError, FileErrors, type FilePosition } from './file-errors.js';
import { decodeText } from './read-text.js';

const KNOWN_TAG = /^tag:yaml\.org,2002:(str|int|float|bool|null|map|seq)$/;
const JSON_STRING_OR_COMMENT = /"(?:[^"\\\n]|\\.)*"|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;

/** A file with no syntax errors. JSON is a subset of YAML and is parsed as such, so its values get positions too. */
export class YamlSource {
  readonly documents: Node[];
  private readonly lines = new LineCounter();
  private readonly anchored = new Map<Alias, Node>();

  constructor(
    readonly file: string,
    bytes: Buffer,
  ) {
    const text = blankJsonComments(decodeText(file, bytes));
    const documents = this.parse(text);
    const errors = documents.flatMap((document) => this.syntaxErrors(document, text));
    if (errors.length > 0) throw new FileErrors(file, errors);
    this.documents = documents.flatMap(({ contents }) => contents ?? []);
  }

  positionOf(node: Node): FilePosition {
    return this.positionAt(node.range?.[0] ?? 0);
  }

  resolve(node: Node): Node {
    return isAlias(node) ? (this.anchored.get(node) ?? node) : node;
  }

  private parse(text: string): Document.Parsed[] {
    try {
      // Repeated keys are found later, by their text: to YAML, 007 and 7 are the same key.
      return parseAllDocuments(text, { lineCounter: this.lines, uniqueKeys: false, prettyErrors: false });
    } catch (error) {
      // The library reports most nesting that overflows its stack, but not all.
      throw error instanceof RangeError ? new FileErrors(this.file, [{ ...FILE_START, message: DEPTH_ADVICE }]) : error;
    }
  }

  private positionAt(offset: number): FilePosition {
    const { line, col } = this.lines.linePos(offset);
    return { line: Math.max(line, 1), column: Math.max(col, 1) };
  }

  private syntaxErrors(document: Document.Parsed, text: string): FileError[] {
    // Only the first: the others mostly follow from it.
    const [first] = document.errors.toSorted((a, b) => a.pos[0] - b.pos[0]);
    if (first) {
      const position = this.positionAt(first.pos[0]);
      return [
        { ...position, message: syntaxAdvice(first, text.split('\n', position.line + 1).slice(position.line - 1)) },
      ];
    }
    const errors: FileError[] = [];
    // Aliases are resolved here in one pass. The library would search the whole document for each.
    const anchors = new Map<string, Node>();
    visit(document, {
      Node: (_, node) => {
        const report = (message: string): void => void errors.push({ ...this.positionOf(node), message });
        if (node.tag && !KNOWN_TAG.test(node.tag)) report(TAG_ADVICE);
        if (!isAlias(node)) return void (node.anchor && anchors.set(node.anchor, node));
        const target = anchors.get(node.source);
        if (target) this.anchored.set(node, target);
        else report(`no anchor &${node.source} comes before this in its document; ${STAR_ADVICE}`);
      },
    });
    return errors;
  }
}

/** Editors allow comments in JSON, and YAML would read them as text. They become spaces, so no position moves. */
function blankJsonComments(text: string): string {
  if (!/^\s*[[{/]/.test(text)) return text;
  const blanked = text.replaceAll(JSON_STRING_OR_COMMENT, (token) =>
    token.startsWith('"') ? token : token.replaceAll(/[^\n]/g, ' '),
  );
  try {
    JSON.parse(blanked.replaceAll(/,(?=\s*[\]}])/g, ''));
    return blanked;
  } catch {
    return text;
  }
}

const STAR_ADVICE = 'a value that starts with * must be in quotes, as in events: ["*"]';
const TAG_ADVICE = `a value that starts with ! must be in quotes, as in filter: '!has(data.a)'`;
const DEPTH_ADVICE = 'values are nested too deeply';
export const ODD_SPACE = /^ *(?:- +)?[\u00A0\u2000-\u200B\u3000]/;
export const ODD_SPACE_ADVICE = 'this line is indented with a non-breaking or wide space; use ordinary spaces';

const QUOTE_ADVICE = 'check the indentation, and put a value that holds ": " or quotes wholly in single quotes';

/** Says how to mend a syntax error, given its line and the next. It quotes neither, since they may hold a secret. */
function syntaxAdvice({ code, message }: YAMLError, [line = '', next = '']: string[]): string {
  if (code === 'TAB_AS_INDENT') return 'YAML cannot be indented with tabs; replace them with spaces';
  if (code === 'RESOURCE_EXHAUSTION') return DEPTH_ADVICE;
  if (ODD_SPACE.test(line)) return ODD_SPACE_ADVICE;
  if (/:[\u00A0\u3000]|^[\w -]+\uFF1A/.test(line)) return 'write an ordinary colon and an ordinary space after the key';
  if (line.startsWith('```')) return 'remove the ``` lines, which belong to Markdown';
  if (code === 'BAD_ALIAS') return STAR_ADVICE;
  if (/:\s+!/.test(line)) return TAG_ADVICE;
  if (/[[{](?:[^"']*[\s,])?\$\{/.test(line)) return 'inside [ ] or { }, put a value with ${NAME} in quotes';
  if (code === 'BAD_DQ_ESCAPE') return 'in double quotes a \\ starts an escape; write \\\\, or use single quotes';
  if (/^ *\t/.test(next) && !/^\s*["[\]{}]/.test(next)) return 'the next line is indented with a tab; use spaces';
  const cause = message.replace(/: ".*$/s, '');
  return ['BLOCK_AS_IMPLICIT_KEY', 'MULTILINE_IMPLICIT_KEY', 'UNEXPECTED_TOKEN', 'BAD_SCALAR_START'].includes(code)
    ? `${cause}; ${QUOTE_ADVICE}`
    : cause;
}
