import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import type { Schemas } from '#sdk';
import { exactText } from '../../api/exact.js';
import { Code, counted, formatCount, sentence, Status } from '../../ui/index.js';
import { Warnings } from './warnings.js';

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

export function BacktestReport({ report, blocking }: { report: Report; blocking: boolean }): ReactNode {
  const counts: Record<Group, number> = { ...report, ...report.verdicts };
  const groups: Group[] = blocking
    ? (Object.keys(LABELS) as Group[]).filter((group) => group !== 'delivered')
    : ['delivered', 'failed'];
  const [shown, setShown] = useState(groups.find((group) => counts[group] > 0));
  return (
    <section className="stack" aria-label="Report">
      <p role="status">
        <strong>
          Matched {formatCount(report.matched)} of {counted(report.scanned, 'event')}.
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
        <span className="muted">{error ? sentence(error) : (reason ?? paths.join(', '))}</span>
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
