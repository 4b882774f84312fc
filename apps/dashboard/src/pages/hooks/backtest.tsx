import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { exactText } from '../../api/exact.js';
import { useAction } from '../../api/queries.js';
import { DEFAULT_TIME_RANGE, TimeRangeField, timeRangeStart } from '../../shared/time-range.js';
import {
  Callout,
  Code,
  Form,
  formatCount,
  pluralize,
  SelectField,
  sentenceCase,
  Status,
  Warnings,
} from '../../ui/index.js';
import type { Kind, Mode } from './hook-parts.js';

const SAMPLES = ['10', '50', '200', '1000'].map((value) => ({ value, label: `${value} events` }));

interface BacktestProps {
  subject: Pick<Schemas['CreateBacktest'], 'hook' | 'hookId'>;
  kind: Kind;
  mode: Mode | null;
}

export function Backtest({ subject, kind, mode }: BacktestProps): ReactNode {
  const [range, setRange] = useState(DEFAULT_TIME_RANGE);
  const [sample, setSample] = useState('10');
  const blocking = mode === 'blocking';
  const callsOut = blocking && !kind.local;
  const run = useAction(
    () =>
      call('post', '/v1/backtests', {
        body: { ...subject, since: timeRangeStart(range), sample: callsOut ? Number(sample) : undefined },
      }),
    { quiet: true },
  );
  if (blocking && kind.startsRuns)
    return <Callout>Its runs can act, so it cannot be backtested. Try it on new events in shadow.</Callout>;
  return (
    <>
      <Form action={run} submit="Run backtest" onSubmit={() => run.mutate()}>
        <div className="columns hook-narrow">
          <TimeRangeField range={range} onChange={setRange} />
          {callsOut && (
            <SelectField
              label="At most"
              path="sample"
              hint="The hook makes a real call for each event."
              choices={SAMPLES}
              value={sample}
              onChange={setSample}
            />
          )}
        </div>
      </Form>
      {run.data && <BacktestReport key={run.submittedAt} report={run.data} blocking={blocking} />}
    </>
  );
}

type Report = Schemas['Backtest'];
type Group = keyof Report['examples'];

const LABELS: Record<Group, string> = {
  block: 'Blocked',
  ask: 'Asked',
  mute: 'Muted',
  changed: 'Changed',
  delivered: 'Delivered',
  failed: 'Failed',
  allow: 'Allowed',
  different: 'New verdict',
};

function BacktestReport({ report, blocking }: { report: Report; blocking: boolean }): ReactNode {
  const counts: Record<Group, number> = { ...report, ...report.verdicts };
  const groups: Group[] = blocking
    ? (Object.keys(LABELS) as Group[]).filter((group) => group !== 'delivered')
    : ['delivered', 'failed'];
  const [shown, setShown] = useState(groups.find((group) => counts[group] > 0));
  return (
    <section className="stack" aria-label="Report">
      <p role="status">
        <strong>
          Matched {formatCount(report.matched)} of {pluralize(report.scanned, 'event')}.
        </strong>{' '}
        {report.nextCursor && 'It stopped before the older ones. '}
        Nothing was delivered or changed.
      </p>
      <Warnings warnings={report.warnings} />
      <div className="tallies">
        {groups.map((group) => (
          <button key={group} type="button" aria-pressed={group === shown} onClick={() => setShown(group)}>
            <strong>{formatCount(counts[group])}</strong> {LABELS[group]}
          </button>
        ))}
      </div>
      {shown && report.examples[shown].length === 0 && <p className="muted">No event had this outcome.</p>}
      {shown &&
        report.examples[shown].map((example, at) => (
          <Example key={`${shown}${example.eventId}`} example={example} open={at === 0} />
        ))}
    </section>
  );
}

function Example({ example, open }: { example: Schemas['BacktestExample']; open: boolean }): ReactNode {
  const { eventId, type, verdict, storedVerdict, reason, error, paths, after } = example;
  const side = (label: string, part: 'before' | 'after'): ReactNode => (
    <div className="field">
      <strong>{label}</strong>
      <Code json label={`${label}: ${eventId}`} text={exactText(example, part) ?? ''} />
    </div>
  );
  return (
    <details className="example" open={open}>
      <summary>
        <code>{type}</code> <Status value={storedVerdict} />
        {verdict && verdict !== storedVerdict && (
          <>
            {' → '}
            <Status value={verdict} />
          </>
        )}{' '}
        <span className="muted">{error ? sentenceCase(error) : (reason ?? paths.join(', '))}</span>
      </summary>
      <div className="columns hook-narrow">
        {side('As stored', 'before')}
        {after && side('With this hook', 'after')}
      </div>
      <Link to={`/events/${eventId}`} target="_blank">
        Open the event
      </Link>
    </details>
  );
}
