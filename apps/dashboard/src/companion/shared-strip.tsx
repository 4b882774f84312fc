import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { act, type CompanionView } from './local.js';
import { rowOf } from './rows.js';

/** What the agent can see, kept in sight while chatting. */
export function SharedStrip({ view }: { view: CompanionView }): ReactNode {
  const rows = view.sources.map(({ id }) => rowOf(id, view));
  return (
    <div className="shared-strip" role="group" aria-label="Shared">
      <span className="muted">{rows.length === 0 ? 'Nothing is shared' : view.paused ? 'Paused' : 'Shared'}</span>
      {rows.map(({ id, label, icon: Icon, colour, state, error }) => (
        <span
          key={id}
          className="shared-chip"
          data-state={state}
          title={error ?? label}
          style={{ borderColor: colour }}
        >
          <Icon color={colour} />
          <span>{label}</span>
          <button
            type="button"
            aria-label={`Stop sharing ${label}`}
            onClick={() => void act({ action: 'disconnect', source: id })}
          >
            <X />
          </button>
        </span>
      ))}
    </div>
  );
}
