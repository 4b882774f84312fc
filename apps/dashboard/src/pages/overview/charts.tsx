import type { ReactNode } from 'react';
import type { Schemas } from '#sdk';
import { formatCount, formatDuration } from '../../ui/index.js';
import { Chart } from './chart.js';
import type { Series } from './plot.js';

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
