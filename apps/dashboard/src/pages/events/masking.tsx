import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Event } from '../../traffic/summary.js';
import { Card } from '../../ui/index.js';

/** The rules that masked the stored copy after the chain had ended, which the trace does not show. */
export function Masking({ event: { maskedBy = [] } }: { event: Event }): ReactNode {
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
