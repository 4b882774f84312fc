import type { Schemas } from '#sdk';
import { exactText } from '../api/exact.js';

export type Event = Schemas['Event'];

const LINE_LENGTH = 200;

export function fieldOf(value: unknown, name: string): unknown {
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>)[name] : undefined;
}

export function textField(value: unknown, name: string): string | undefined {
  const field = fieldOf(value, name);
  return typeof field === 'string' ? field : undefined;
}

/** A message's text. A part of another kind is named in brackets. */
export function contentOf({ data }: Event): string | undefined {
  const content = fieldOf(data, 'content');
  if (!Array.isArray(content)) return typeof content === 'string' ? content : undefined;
  const textOf = (part: unknown): string =>
    typeof part === 'string' ? part : (textField(part, 'text') ?? `[${textField(part, 'type') ?? 'part'}]`);
  return content.map(textOf).join('\n');
}

/** Text without its quotes, and anything else as it was written. */
export function plainField(event: Event, part: 'data' | 'metadata', name: string): string | undefined {
  const value = fieldOf(event[part], name);
  if (value == null) return undefined;
  return typeof value === 'string' ? value : exactText(event, part, name);
}

export function oneLine(text: string): string {
  const line = text
    .slice(0, 5 * LINE_LENGTH)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > LINE_LENGTH ? `${line.slice(0, LINE_LENGTH).toWellFormed()}…` : line;
}

/** What the event is about, in one line. */
export function summaryOf(event: Event): string {
  const field = (name: string): string | undefined => plainField(event, 'data', name);
  const tool = field('toolName');
  if (tool) return oneLine(`${tool} ${field('toolOutput') ?? field('toolInput') ?? ''}`);
  if (event.type === 'hookline.delivery.failed') return oneLine(`${field('hookName')}: ${field('error')}`);
  if (event.type === 'hookline.channel.outgoing') return `Outgoing ${field('part')}`;
  const text = contentOf(event) ?? exactText(event, 'data') ?? '';
  return text === '{}' ? '' : oneLine(text);
}

export function sessionPath(sessionKey: string): string {
  // A URL cannot hold these two, but the list finds them.
  return /^\.\.?$/.test(sessionKey) ? `/sessions?text=${sessionKey}` : `/sessions/${encodeURIComponent(sessionKey)}`;
}
