import { type ReactNode, useState } from 'react';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { useAction } from '../../api/queries.js';
import { Callout, Choices, Field, Form } from '../../ui/index.js';
import { BacktestReport } from './backtest-report.js';
import type { Kind, Mode } from './hook.js';
import { DEFAULT_SPAN, SpanField, startOf } from './spans.js';

const SAMPLES = ['10', '50', '200', '1000'];

interface BacktestProps {
  subject: Pick<Schemas['CreateBacktest'], 'hook' | 'hookId'>;
  kind: Kind;
  mode: Mode | null;
}

export function Backtest({ subject, kind, mode }: BacktestProps): ReactNode {
  const [span, setSpan] = useState(DEFAULT_SPAN);
  const [sample, setSample] = useState('10');
  const blocking = mode === 'blocking';
  const callsOut = blocking && !kind.local;
  const run = useAction(
    () =>
      call('post', '/v1/backtests', {
        body: { ...subject, since: startOf(span), sample: callsOut ? Number(sample) : undefined },
      }),
    { quiet: true },
  );
  if (blocking && kind.startsRuns)
    return <Callout>Its runs can act, so it cannot be backtested. Try it on new events in shadow.</Callout>;
  return (
    <>
      <Form action={run} submit="Run backtest" onSubmit={() => run.mutate()}>
        <div className="columns hook-narrow">
          <SpanField span={span} onChange={setSpan} />
          {callsOut && (
            <Field label="At most" path="sample" hint="The hook makes a real call for each event.">
              {(control) => (
                <select {...control} value={sample} onChange={({ target }) => setSample(target.value)}>
                  <Choices choices={SAMPLES.map((value) => ({ value, label: `${value} events` }))} />
                </select>
              )}
            </Field>
          )}
        </div>
      </Form>
      {run.data && <BacktestReport key={run.submittedAt} report={run.data} blocking={blocking} />}
    </>
  );
}
