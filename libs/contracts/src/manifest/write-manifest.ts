import { Document, Pair, Scalar, type ScalarTag, YAMLMap, YAMLSeq } from 'yaml';
import type { Json } from '../json/json.js';
import { escapeVariables, isScriptField, type ManifestPath } from './variables.js';

/** Lines that a `|` block holds as they are, whatever an editor does to line ends. */
const BLOCK_SAFE_LINES = /^(?=\S)(?:(?:[^\p{C}\p{Zl}\p{Zp}]*[^\p{C}\s])?\n)*[^\p{C}\p{Zl}\p{Zp}]*[^\p{C}\s]\n?$/u;

class ExactNumber {
  constructor(readonly text: string) {}
}

const EXACT_NUMBER_TAG: ScalarTag = {
  tag: 'tag:yaml.org,2002:float',
  default: true,
  identify: (value) => value instanceof ExactNumber,
  resolve: (text) => new ExactNumber(text),
  stringify: ({ value }) => (value as ExactNumber).text,
};

/** A file that `readManifest` reads back as this manifest. */
export function writeManifest(manifest: Json, format: 'yaml' | 'json'): string {
  if (format === 'json') return `${jsonText(manifest, [])}\n`;
  const document = new Document(null, { customTags: [EXACT_NUMBER_TAG], compat: 'yaml-1.1' });
  document.contents = yamlNode(manifest, []);
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true, flowCollectionPadding: false });
}

function escapedText(json: Json, steps: ManifestPath): string {
  return isScriptField(steps) ? (json.value as string) : escapeVariables(json.value as string);
}

function jsonText(json: Json, steps: ManifestPath): string {
  if (json.kind === 'string') return JSON.stringify(escapedText(json, steps));
  const parts =
    json.items()?.map((item, index) => jsonText(item, [...steps, index])) ??
    [...(json.members() ?? [])].map(([name, value]) => `${JSON.stringify(name)}: ${jsonText(value, [...steps, name])}`);
  if (parts.length === 0) return json.minified();
  const indent = `\n${'  '.repeat(steps.length)}`;
  return `${json.text.at(0)}${parts.map((part) => `${indent}  ${part}`).join(',')}${indent}${json.text.at(-1)}`;
}

function yamlNode(json: Json, steps: ManifestPath): Scalar | YAMLMap | YAMLSeq {
  const [members, items] = [json.members(), json.items()];
  if (members) {
    const map = new YAMLMap();
    map.items = [...members].map(([name, value]) => new Pair(keyNode(name), yamlNode(value, [...steps, name])));
    return map;
  }
  if (items) {
    const list = new YAMLSeq();
    list.items = items.map((item, index) => yamlNode(item, [...steps, index]));
    list.flow = items.every((item) => item.kind === 'number' || /^"[\w.*]+"$/.test(item.text));
    return list;
  }
  if (json.kind === 'string') return textNode(escapedText(json, steps));
  return new Scalar(json.kind === 'number' ? new ExactNumber(json.text) : json.value);
}

function keyNode(name: string): Scalar {
  return /^[\p{L}\p{N}_][\p{L}\p{N}_.-]*$/u.test(name) ? new Scalar(name) : styled(name, Scalar.QUOTE_DOUBLE);
}

function textNode(text: string): Scalar {
  if (!BLOCK_SAFE_LINES.test(text)) return styled(text, Scalar.QUOTE_DOUBLE);
  return text.includes('\n') ? styled(text, Scalar.BLOCK_LITERAL) : new Scalar(text);
}

function styled(text: string, type: Scalar.Type): Scalar {
  return Object.assign(new Scalar(text), { type });
}
