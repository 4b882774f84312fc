import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Schemas } from '#sdk';
import { useGet } from '../../api/queries.js';
import type { Event } from '../../traffic/summary.js';

const SHOWN = 10;

/** Only what is known: how a hook was set up when the event came is not recorded. */
function whyNot(hook: Schemas['Hook'], { receivedAt, verdict }: Event): string {
  if (hook.createdAt > receivedAt) return 'was made after it came';
  if (!hook.enabled) return 'is disabled';
  if (hook.updatedAt > receivedAt) return 'has been changed since, and may have been disabled then';
  if (verdict !== 'ask' && !hook.verdicts.includes(verdict)) return `does not take the verdict ${verdict}`;
  return hook.filter ? 'has a filter, which it may not have matched' : 'takes it, so all hooks may have been off';
}

/** Why an event went nowhere. */
export function NoDeliveries({ event }: { event: Event }): ReactNode {
  const chain = useGet('/v1/chain', { query: { type: event.type } }).data;
  const hooksEnabled = useGet('/v1/settings').data?.hooksEnabled;
  const hooks = chain && [...chain.sync, ...chain.async];
  return (
    <div className="card-body stack muted">
      <p>
        It was sent to no hook. {hooks?.length === 0 && 'No async or sync hook takes this type at present. '}
        {hooksEnabled === false && <Link to="/settings">All hooks are switched off.</Link>}
      </p>
      {hooks?.slice(0, SHOWN).map((hook) => (
        <p key={hook.id}>
          <Link to={`/hooks/${hook.id}`}>{hook.name}</Link> {whyNot(hook, event)}.
        </p>
      ))}
      {hooks && hooks.length > SHOWN && (
        <Link to={`/hooks/chain?type=${event.type}`}>See all {hooks.length} hooks for this type</Link>
      )}
    </div>
  );
}
