import type { ReactNode } from 'react';
import { useGet } from '../api/queries.js';

/** What a run was asked. Without `text` it is read from its event, which needs the scope `read`. */
export function Question({ text, eventId }: { text?: string; eventId?: string }): ReactNode {
  const enabled = text === undefined && eventId !== undefined;
  const { data, error } = useGet('/v1/events/{id}', { path: { id: eventId ?? '' } }, { enabled });
  const stored = data && textOf((data.data as { content?: unknown } | null)?.content);
  return <p className="chat-question">{text ?? stored ?? (error ? 'This message could not be loaded.' : '…')}</p>;
}

function textOf(content: unknown): string {
  if (typeof content === 'string') return content;
  if (!Array.isArray(content)) return '[no text]';
  const partText = (part: { text?: unknown } | string | null): string =>
    typeof part === 'string' ? part : typeof part?.text === 'string' ? part.text : '[image]';
  return content.map(partText).join('\n');
}
