import type { ReactNode } from 'react';
import { useGet } from '../../api/queries.js';
import { Button, Loaded, Page, useFilters } from '../../ui/index.js';
import { FailingChannels, FailingHooks, StoppedHooks, Waiting } from './attention.js';
import { Charts } from './charts.js';
import { FirstSteps, useFirstSteps } from './first-steps.js';
import { Headlines } from './headlines.js';
import './overview.css';

const RANGES = { hour: 'Hour', day: 'Day', week: 'Week', month: 'Month' } as const;
const SPANS = { hour: 'hour', day: '24 hours', week: '7 days', month: '30 days' };
const EVERY_MS = 5000;

type Range = keyof typeof RANGES;

export default function Overview(): ReactNode {
  const filters = useFilters('range');
  const ranges = Object.keys(RANGES) as Range[];
  const range = ranges.find((each) => each === filters.values.range) ?? 'hour';
  const stats = useGet('/v1/stats', { query: { range } }, { everyMs: EVERY_MS });
  const steps = useFirstSteps();
  const isEmpty = steps.shown && !steps.sent;
  const choice = (
    <div className="row ranges" role="group" aria-label="Range">
      {ranges.map((each) => (
        <Button key={each} aria-pressed={each === range} onClick={() => filters.set({ range: each })}>
          {RANGES[each]}
        </Button>
      ))}
    </div>
  );
  return (
    <Page title="Overview" description={!isEmpty && `The last ${SPANS[range]}.`} actions={!isEmpty && choice}>
      <StoppedHooks />
      {stats.data && <FailingHooks hooks={stats.data.failingHooks} />}
      <FailingChannels />
      <Waiting />
      {steps.shown && <FirstSteps {...steps} />}
      <Loaded query={{ data: steps.known ? stats.data : undefined, error: stats.error, refetch: stats.refetch }}>
        {(data) =>
          !isEmpty && (
            <>
              <Headlines stats={data} />
              <Charts stats={data} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
