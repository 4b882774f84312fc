import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { visible } from '#contracts/display';
import { useGet } from '../../api/queries.js';
import { type Delivery, hasFailed, REFRESH_MS, standingOf } from '../../traffic/delivery-parts.js';
import type { Event } from '../../traffic/summary.js';
import { Callout, Card, counted, Facts, Loaded, Status, Time, toneOf } from '../../ui/index.js';

const VERDICT_WORDS = { allow: 'Allowed', mute: 'Muted', ask: 'Held for approval', block: 'Blocked' };

function deliveryWords(deliveries: Delivery[], more: boolean): string {
  if (deliveries.length === 0) return 'It has no deliveries.';
  const standings = Object.entries(Object.groupBy(deliveries, standingOf));
  const counts = standings.map(([standing, some]) => `${some?.length} ${standing}`).join(', ');
  return `${more ? 'The newest ' : ''}${counted(deliveries.length, 'delivery', 'deliveries')}: ${counts}.`;
}

/** What happened to it, in two sentences. */
export function Outcome(props: { event: Event; deliveries?: Delivery[]; more: boolean }): ReactNode {
  const { event, deliveries, more } = props;
  const { verdict, reason, hooks, approvalId } = event;
  const decider = verdict === 'allow' ? undefined : hooks.find((hook) => !hook.shadow && hook.verdict === verdict);
  const by = decider ? ` by ${decider.name}` : approvalId ? ' after a hook asked for approval' : '';
  const troubled = verdict === 'allow' && deliveries?.some(hasFailed);
  return (
    <Callout tone={troubled ? 'warning' : toneOf(verdict)}>
      <p>
        <strong>
          {VERDICT_WORDS[verdict]}
          {by}
          {reason ? ': ' : '.'}
        </strong>
        {reason}
      </p>
      {deliveries && <p>{deliveryWords(deliveries, more)}</p>}
    </Callout>
  );
}

export function Approval({ id, pending }: { id: string; pending: boolean }): ReactNode {
  const approval = useGet('/v1/approvals/{id}', { path: { id } }, { everyMs: pending && REFRESH_MS });
  return (
    <Card title="Approval" actions={<Link to={`/approvals?id=${id}`}>Open in approvals</Link>}>
      <Loaded query={approval}>
        {({ status, question, reason, decidedBy, decidedAt, expiresAt }) => (
          <Facts
            facts={{
              Status: <Status value={status} />,
              Question: question && visible(question),
              'Decided by': decidedBy?.name,
              Reason: reason,
              Decided: decidedAt && <Time value={decidedAt} />,
              Expires: status === 'pending' && <Time value={expiresAt} />,
            }}
          />
        )}
      </Loaded>
    </Card>
  );
}
