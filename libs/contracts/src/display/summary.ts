import type { Json } from '../json/json.js';
import { oneLine, escapeControls } from '../printable.js';

const LINE_LENGTH = 200;

/** The start of a text, as one line of a list. A mark that would reorder the line is escaped. */
export function previewLine(text: string): string {
  return escapeControls(oneLine(text.slice(0, 5 * LINE_LENGTH), LINE_LENGTH));
}

/** A message's text. A part of another kind is named in brackets. */
export function contentText(content: unknown): string | undefined {
  if (!Array.isArray(content)) return typeof content === 'string' ? content : undefined;
  const textOf = (part: string | { text?: unknown; type?: unknown } | null): string => {
    if (typeof part === 'string') return part;
    if (typeof part?.text === 'string') return part.text;
    return `[${typeof part?.type === 'string' ? part.type : 'part'}]`;
  };
  return content.map(textOf).join('\n');
}

/** Text without its quotes, and anything else as it was written. */
function plainText(json: Json | undefined): string | undefined {
  if (!json || json.kind === 'null') return undefined;
  return json.kind === 'string' ? (json.value as string) : json.text;
}

/** What an event is about, in one line. Lists show it, and a search finds the event by it. */
export function eventSummary(type: string, data: Json): string {
  const field = (name: string): string | undefined => plainText(data.get(name));
  const tool = field('toolName');
  if (tool) return previewLine(`${tool} ${field('toolOutput') ?? field('toolInput') ?? ''}`);
  if (type === 'hookline.delivery.failed') return previewLine(`${field('hookName')}: ${field('error')}`);
  if (type === 'hookline.channel.outgoing') return `Outgoing ${field('part')}`;
  const text = contentText(data.get('content')?.value) ?? data.text;
  return text === '{}' ? '' : previewLine(text);
}

export interface ApprovalSubject {
  toolName: string | null;
  /** Whether `content` is a tool's input. If not, it is the event's data. */
  isInput: boolean;
  content: Json;
}

/** What an approver is asked to allow. Once a tool has run, it is not its input that waits. */
export function approvalSubject(type: string, data: Json): ApprovalSubject {
  const name = data.get('toolName')?.value;
  const input = type === 'tool.pre_execute' || type === 'permission.request' ? data.get('toolInput') : undefined;
  return { toolName: typeof name === 'string' ? name : null, isInput: input !== undefined, content: input ?? data };
}
