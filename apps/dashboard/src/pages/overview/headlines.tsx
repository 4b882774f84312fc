import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Schemas } from '#sdk';
import { formatCount, formatDuration } from '../../ui/index.js';

/** Where the API stops counting. */
const MAX_BACKLOG = 100_000;

export function Headlines({ stats: { total, backlog } }: { stats: Schemas['Stats'] }): ReactNode {
  const { events, verdicts, delivered, failedAttempts, givenUp, blockingMs, attemptMs } = total;
  const timed = (ms: number | null): string => (ms === null ? '–' : formatDuration(ms));
  const tiles = [
    { name: 'Events', value: formatCount(events), note: `${formatCount(verdicts.block)} blocked`, to: '/events' },
    {
      name: 'Delivered',
      value: formatCount(delivered),
      note: attemptMs.p50 === null ? 'No attempts' : `median ${timed(attemptMs.p50)}`,
      to: '/deliveries?status=delivered',
    },
    {
      name: 'Failed attempts',
      value: formatCount(failedAttempts),
      note: `${formatCount(givenUp)} given up`,
      to: givenUp > 0 ? '/deliveries?status=failed' : '/deliveries',
    },
    {
      name: 'Pending now',
      value: formatCount(backlog) + (backlog >= MAX_BACKLOG ? '+' : ''),
      note: `peak ${formatCount(total.peakBacklog)}`,
      to: '/deliveries?status=pending',
    },
    { name: 'Blocking, p95', value: timed(blockingMs.p95), note: `median ${timed(blockingMs.p50)}`, to: '/hooks' },
    {
      name: 'Tokens',
      value: formatCount(total.inputTokens + total.outputTokens),
      note: `${formatCount(total.outputTokens)} output`,
      to: '/agents',
    },
  ];
  return (
    <div className="headlines">
      {tiles.map(({ name, value, note, to }) => (
        <Link key={name} className="card" to={to}>
          <span>{name}</span> <strong>{value}</strong> <span className="muted">{note}</span>
        </Link>
      ))}
    </div>
  );
}
