import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Schemas } from '#sdk';
import type { Event } from '../../shared/event-fields.js';
import { Badge, Card, Code, formatDuration, sentenceCase, Status, statusTone } from '../../ui/index.js';

type Entry = Schemas['TraceEntry'];

export function totalMs(hooks: Entry[]): number {
  return hooks.reduce((sum, { durationMs }) => sum + durationMs, 0);
}

export function formatHookDuration(ms: number): string {
  return ms < 1 ? '< 1 ms' : formatDuration(ms);
}

/** Hooks run one after another, so each bar starts where the one before it ends. */
export function Trace({ hooks }: { hooks: Entry[] }): ReactNode {
  const total = totalMs(hooks) || 1;
  return (
    <ol className="divided trace" aria-label="Hook trace">
      {hooks.map((entry, at) => {
        const start = totalMs(hooks.slice(0, at));
        return <Step key={at} entry={entry} start={start / total} share={entry.durationMs / total} />;
      })}
    </ol>
  );
}

function Step({ entry, start, share }: { entry: Entry; start: number; share: number }): ReactNode {
  const { hookId, name, mode, shadow, verdict, reason, changed, paths, durationMs, error, logs } = entry;
  const tone = error ? 'danger' : shadow ? 'neutral' : statusTone(verdict ?? 'delivered');
  const places = paths.length > 0 ? paths : changed;
  return (
    <li>
      <div className="row trace-name">
        <Link to={`/hooks/${hookId}`}>{name}</Link>
        {mode === 'sync' && <Badge>sync</Badge>}
        {shadow ? <Badge>shadow: would {verdict}</Badge> : verdict && <Status value={verdict} />}
      </div>
      <div className="trace-track" aria-hidden>
        <span data-tone={tone} style={{ left: `min(${start * 100}%, 100% - 3px)`, width: `${share * 100}%` }} />
      </div>
      <span className="muted trace-time">{formatHookDuration(durationMs)}</span>
      <div className="trace-notes">
        {error && (
          <p className="field-error">
            {sentenceCase(error)}
            {verdict && !shadow && ` (counted as ${verdict})`}
          </p>
        )}
        {reason && !(error && reason.includes(error)) && <p className="muted">{reason}</p>}
        {places.length > 0 && (
          <div className="row">
            <span className="muted">{shadow ? 'Would change' : 'Changed'}</span>
            {places.map((path) => (
              <code key={path}>{path}</code>
            ))}
          </div>
        )}
        {logs && logs.length > 0 && <Code label={`log of ${name}`} text={logs.join('\n')} />}
      </div>
    </li>
  );
}

/** The rules that masked the stored copy after the chain had ended, which the trace does not show. */
export function MaskedByCard({ event: { maskedBy = [] } }: { event: Event }): ReactNode {
  if (maskedBy.length === 0) return null;
  return (
    <Card title="Masked in the record" description="These rules changed the stored copy once the other hooks had run.">
      {maskedBy.map(({ hookId, name, paths }, at) => (
        <div key={at} className="row">
          <span>
            Masked by <Link to={`/hooks/${hookId}`}>{name}</Link>
          </span>
          {paths.map((path) => (
            <code key={path}>{path}</code>
          ))}
        </div>
      ))}
    </Card>
  );
}
