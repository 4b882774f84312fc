import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Schemas } from '#sdk';
import { formatCount, formatDuration } from '../../ui/index.js';
import { Chart } from './chart.js';
import type { Series } from './plot.js';

/** Where the API stops counting. */
const MAX_BACKLOG = 100_000;

export function StatTiles({ stats: { total, backlog } }: { stats: Schemas['Stats'] }): ReactNode {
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
      to: '/settings/usage',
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

type Period = Schemas['Period'];

export function Charts({ stats: { periods, periodSeconds } }: { stats: Schemas['Stats'] }): ReactNode {
  const series = (name: string, colour: Series['colour'], read: (period: Period) => number | null): Series => ({
    name,
    colour,
    values: periods.map(read),
  });
  const percentiles = (field: 'blockingMs' | 'attemptMs'): Series[] => [
    series('p99', 'grey', (period) => period[field].p99),
    series('p95', 'amber', (period) => period[field].p95),
    series('median', 'indigo', (period) => period[field].p50),
  ];
  const times = { starts: periods.map(({ startsAt }) => Date.parse(startsAt)), periodMs: periodSeconds * 1000 };
  const bars = { ...times, shape: 'bars', format: formatCount } as const;
  const lines = { ...times, shape: 'lines', format: formatDuration } as const;
  return (
    <div className="charts">
      <Chart
        {...bars}
        title="Events by verdict"
        empty="No events"
        series={[
          series('allow', 'teal', ({ verdicts }) => verdicts.allow),
          series('mute', 'grey', ({ verdicts }) => verdicts.mute),
          series('ask', 'amber', ({ verdicts }) => verdicts.ask),
          series('block', 'red', ({ verdicts }) => verdicts.block),
        ]}
      />
      <Chart
        {...bars}
        title="Deliveries"
        empty="No attempts"
        series={[
          series('delivered', 'teal', ({ delivered }) => delivered),
          series('failed, to be retried', 'amber', ({ failedAttempts, givenUp }) => failedAttempts - givenUp),
          series('given up', 'red', ({ givenUp }) => givenUp),
        ]}
      />
      <Chart
        {...lines}
        title="Time in blocking hooks"
        empty="No blocking hook ran"
        series={percentiles('blockingMs')}
      />
      <Chart {...lines} title="Time of an attempt" empty="No attempts" series={percentiles('attemptMs')} />
      <Chart
        {...bars}
        title="Backlog"
        empty="Nothing had to wait"
        series={[series('most pending deliveries', 'indigo', ({ peakBacklog }) => peakBacklog)]}
      />
      <Chart
        {...bars}
        title="Tokens"
        empty="No model was called"
        series={[
          series('input', 'indigo', ({ inputTokens }) => inputTokens),
          series('output', 'amber', ({ outputTokens }) => outputTokens),
        ]}
      />
    </div>
  );
}
