import type { ReactNode } from 'react';
import { previewLine } from '#contracts/display';
import type { Schemas } from '#sdk';
import { useGet } from '../../api/queries.js';
import { readStringField, summarizeEvent } from '../../shared/event-fields.js';

/** Keys that Hookline's proxies make up, and that tell a person nothing. */
const GENERATED_KEY = /^(proxy|mcp|litellm):/;

/** A session in the list. One with a generated key is shown by how it began, with its connection and model. */
export function SessionLine({ session, name }: { session: Schemas['Session']; name: string }): ReactNode {
  const first = useGet(
    '/v1/sessions/{id}/events',
    { path: { id: session.id }, query: { limit: 1 } },
    { enabled: GENERATED_KEY.test(session.sessionKey), isFixed: true },
  ).data?.items[0];
  if (!first) return name;
  const origin = ['connection', 'model'].flatMap((field) => readStringField(first.metadata, field) || []);
  return (
    <span className="session-line">
      <span>{summarizeEvent(first) || first.type}</span>
      <span className="muted">{[...origin.map(previewLine), name].join(' · ')}</span>
    </span>
  );
}
