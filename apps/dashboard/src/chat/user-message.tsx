import type { ReactNode } from 'react';
import { contentText } from '#contracts/display';
import { useGet } from '../api/queries.js';

/** The message that started a run. Without `text` it is fetched from its event, which needs the scope `read`. */
export function UserMessage({ text, eventId }: { text?: string; eventId?: string }): ReactNode {
  const enabled = text === undefined && eventId !== undefined;
  const { data, error } = useGet('/v1/events/{id}', { path: { id: eventId ?? '' } }, { enabled });
  const stored = data && (contentText((data.data as { content?: unknown } | null)?.content) ?? '[no text]');
  return <p className="chat-question">{text ?? stored ?? (error ? 'This message could not be loaded.' : '…')}</p>;
}
