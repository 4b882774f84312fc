import { type Alias, type Document, isAlias, LineCounter, type Node, parseAllDocuments, visit } from 'yaml';
import { type FileError, FileErrors, type Place, START } from './file-errors.js';
import { decodeText } from './read-text.js';
import { DEPTH_ADVICE, STAR_ADVICE, syntaxAdvice, TAG_ADVICE } from './syntax-advice.js';

const KNOWN_TAG = /^tag:yaml\.org,2002:(str|int|float|bool|null|map|seq)$/;
const JSON_STRING_OR_COMMENT = /"(?:[^"\\\n]|\\.)*"|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;

/** A file whose syntax is right. JSON is read as YAML, of which it is a part, so that its values have places too. */
export class Source {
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

  placeOf(node: Node): Place {
    return this.placeAt(node.range?.[0] ?? 0);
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
      throw error instanceof RangeError ? new FileErrors(this.file, [{ ...START, message: DEPTH_ADVICE }]) : error;
    }
  }

  private placeAt(offset: number): Place {
    const { line, col } = this.lines.linePos(offset);
    return { line: Math.max(line, 1), column: Math.max(col, 1) };
  }

  private syntaxErrors(document: Document.Parsed, text: string): FileError[] {
    // Only the first: the others mostly follow from it.
    const [first] = document.errors.toSorted((a, b) => a.pos[0] - b.pos[0]);
    if (first) {
      const place = this.placeAt(first.pos[0]);
      return [{ ...place, message: syntaxAdvice(first, text.split('\n', place.line + 1).slice(place.line - 1)) }];
    }
    const errors: FileError[] = [];
    // The library would search the whole document for each alias.
    const anchors = new Map<string, Node>();
    visit(document, {
      Node: (_, node) => {
        const report = (message: string): void => void errors.push({ ...this.placeOf(node), message });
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

/** Editors allow comments in JSON, and YAML would read them as text. Spaces keep every place as it was. */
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
