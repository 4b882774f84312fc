import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { type ReactNode, useEffect, useState } from 'react';
import { Link } from 'react-router';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { Badge, Callout, pluralize, sentenceCase, Time } from '../../ui/index.js';
import type { Mode } from './hook-parts.js';

type Preview = UseQueryResult<Schemas['FilterPreview'] | null>;

const DEBOUNCE_MS = 250;

/** The server evaluates the filter, so the preview agrees with the hook. The data is null if `events` is empty. */
export function useFilterPreview(events: string[], filter: string, mode?: Mode): Preview {
  const [settled, setSettled] = useState(filter);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(filter), DEBOUNCE_MS);
    return (): void => clearTimeout(timer);
  }, [filter]);
  const body = { events, filter: settled.trim() || undefined, mode };
  return useQuery({
    queryKey: ['/v1/hooks/filter-preview', body],
    queryFn: ({ signal }) => (events.length > 0 ? call('post', '/v1/hooks/filter-preview', { body, signal }) : null),
    placeholderData: keepPreviousData,
  });
}

export function FilterMatches({ preview: { data, error } }: { preview: Preview }): ReactNode {
  if (error) return <Callout tone="warning">{sentenceCase(error.message)}</Callout>;
  const events = data?.events ?? [];
  const matching = events.filter(({ matches }) => matches);
  const failed = events.filter((event) => event.error);
  const others = events.filter((event) => !event.matches && !event.error);
  return (
    <>
      <section className="matches" aria-label="Recent events">
        <p role="status">{describeMatches(data, matching.length)}</p>
        {events.length > 0 && (
          <ul>
            {[...failed, ...matching, ...others].map((event) => (
              <li key={event.id}>
                <Badge tone={event.error ? 'danger' : event.matches ? 'success' : 'neutral'}>
                  {event.error ? 'error' : event.matches ? 'match' : 'no match'}
                </Badge>
                {/* In a new tab, so that the form is not lost. */}
                <Link to={`/events/${event.id}`} target="_blank">
                  {event.type}
                </Link>
                <Time value={event.receivedAt} />
                <code title={event.excerpt}>{event.excerpt}</code>
                {event.error && <span className="field-error">{sentenceCase(event.error)}</span>}
              </li>
            ))}
          </ul>
        )}
      </section>
    </>
  );
}

function describeMatches(data: Preview['data'], matching: number): string {
  if (!data) return 'Choose events to see which recent ones match.';
  if (data.error) return 'Mend the filter to see which recent events match.';
  if (data.events.length === 0) return 'No events of these types have come yet.';
  return `Matches ${matching} of the last ${pluralize(data.events.length, 'event')} of these types.`;
}
