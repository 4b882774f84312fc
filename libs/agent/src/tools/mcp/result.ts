import { asObject, isObject, Json } from '#contracts';
import type { RunProgress } from '../../progress.js';
import { decodeText } from '../content/decode-text.js';
import { parseJsonOrText } from '../json-or-text.js';
import { pictureFault } from '../picture.js';
import type { SecretMask } from '../secret-mask.js';
import type { ToolImage, ToolOutput } from '../tool.js';
import { ToolError } from '../tool-error.js';

const MAX_COMPARED_ITEMS = 1000;
const TEXT_TYPE = /^text\/|[/+](?:json|xml|yaml)(?:;|$)/i;

/** One part of a result, as far as it is text. A server may leave out any field, or send a type that is new. */
type Block = Partial<Record<'type' | 'text' | 'data' | 'blob' | 'mimeType' | 'uri' | 'name' | 'description', string>>;

/** Converts an MCP result to tool output. A part that cannot be shown is replaced by a placeholder. */
export function readMcpOutput(result: Json, mask: SecretMask, progress: Readonly<RunProgress>): ToolOutput {
  const { content, isError } = asObject(result.kind === 'object' ? result.value : { content: result.value });
  const blocks = [content ?? []].flat().map(readBlock);
  const shown = blocks.find((block) => !isError && !pictureFault(blockImage(block), progress));
  const texts = blocks.map((block) => (block === shown ? `[${block.mimeType}, attached]` : blockText(block)));
  const text = withStructure(texts, result.get('structuredContent'));
  if (isError === true) throw new ToolError('refused', mask.failure(text) || 'the tool failed, and did not say why');
  const output = parseJsonOrText(mask.result(text));
  return shown ? { output: Json.of(output), picture: blockImage(shown) } : output;
}

/** An embedded resource is read like the block that holds it. */
function readBlock(part: unknown): Block {
  if (!isObject(part)) return { text: typeof part === 'string' ? part : Json.of(part).text };
  const fields = Object.entries({ ...part, ...asObject(part.resource) });
  return Object.fromEntries(fields.filter(([, value]) => typeof value === 'string'));
}

function blockImage({ mimeType, blob = '', data = blob }: Block): ToolImage {
  return { mediaType: mimeType as ToolImage['mediaType'], data };
}

function blockText({ type, text, blob, mimeType = '', uri, name, description }: Block): string {
  if (text !== undefined) return text;
  if (type === 'resource_link')
    return [name && `${name}:`, uri, mimeType && `(${mimeType})`, description].filter(Boolean).join(' ');
  const decoded = blob && TEXT_TYPE.test(mimeType) ? decodeText(Buffer.from(blob, 'base64'), mimeType) : undefined;
  return decoded ?? `[${[uri, mimeType].filter(Boolean).join(', ') || (type ?? 'a part')}, which cannot be shown]`;
}

/** Structured content stays JSON, so that hooks can read its fields and redaction sees its strings unescaped. */
function withStructure(texts: string[], structure: Json | undefined): string {
  const text = texts.join('\n');
  if (!structure || structure.kind === 'null') return text;
  if (!text) return structure.text;
  return isRepeated(parseJsonOrText(structure.text), texts)
    ? text
    : Json.of({ text: parseJsonOrText(text), structuredContent: structure }).text;
}

/** As the specification asks, most servers give the structure as text too. Python's SDK wraps a plain value in `result`. */
function isRepeated(structure: Json | string, texts: string[]): boolean {
  if (typeof structure === 'string') return texts.includes(structure);
  const read = (text: string): Json => Json.of(parseJsonOrText(text));
  const longest = read(texts.reduce((most, text) => (text.length > most.length ? text : most)));
  if (longest.equals(structure)) return true;
  const wrapped = structure.members()?.size === 1 ? structure.get('result') : undefined;
  if (!wrapped) return false;
  const isList = texts.length <= MAX_COMPARED_ITEMS && wrapped.items()?.length === texts.length;
  return longest.equals(wrapped) || Json.of(isList ? texts.map(read) : texts.join('\n')).equals(wrapped);
}
