import { type ReactNode, useEffect, useEffectEvent } from 'react';
import { Link, useSearchParams } from 'react-router';
import { visible } from '#contracts/display';
import type { Schemas } from '#sdk';
import { usePages } from '../../api/queries.js';
import { ApprovalLine } from '../../approval/approval-line.js';
import { Card, ChoiceFilter, Countdown, Empty, Page, Paged, Status, Time, useFilters } from '../../ui/index.js';
import { Request } from './request.js';

const OUTCOMES = ['approved', 'denied', 'expired'] as const;
const EVERY_MS = 2000;
const PAGE = 25;

export function Inbox(): ReactNode {
  const filters = useFilters('id', 'status');
  const { id } = filters.values;
  const status = OUTCOMES.find((each) => each === filters.values.status) ?? 'decided';
  const pending = usePages('/v1/approvals', { query: { status: 'pending', limit: PAGE } }, { everyMs: EVERY_MS });
  const decided = usePages('/v1/approvals', { query: { status, limit: PAGE } }, { everyMs: EVERY_MS });
  const next = pending.items?.find((each) => each.id !== id)?.id;
  const open = (chosen?: string): void => filters.set({ id: chosen });
  // Kept in the URL, so that a newcomer never takes the place of the one that is being read.
  const openFirst = useEffectEvent(open);
  useEffect(() => {
    if (!id && next) openFirst(next);
  }, [id, next]);
  return (
    <Page title="Approvals" description="Events that a hook has held for a person. The first decision stands.">
      <div className="inbox" data-open={id !== undefined}>
        {id && <Request key={id} id={id} onNext={next ? (): void => open(next) : undefined} />}
        <div className="stack">
          <Card flush title="Waiting">
            <Paged
              pages={pending}
              empty={
                <Empty title="Nothing is waiting">
                  When a blocking hook answers <code>ask</code>, its event shows up here by itself.
                </Empty>
              }
            >
              {(items) => <Entries label="Waiting" items={items} />}
            </Paged>
          </Card>
          <Card
            flush
            title="Decided"
            actions={<ChoiceFilter filters={filters} name="status" label="Outcome" choices={OUTCOMES} />}
          >
            <Paged pages={decided} empty={<p className="card-body muted">None yet.</p>}>
              {(items) => <Entries label="Decided" items={items} />}
            </Paged>
          </Card>
        </div>
      </div>
    </Page>
  );
}

function Entries({ label, items }: { label: string; items: Schemas['Approval'][] }): ReactNode {
  const [params] = useSearchParams();
  return (
    <ul className="inbox-entries" aria-label={label}>
      {items.map((approval) => {
        const { id, status, sessionKey, decidedBy, decidedAt, expiresAt } = approval;
        return (
          <li key={id}>
            <Link
              to={`?${new URLSearchParams({ ...Object.fromEntries(params), id }).toString()}`}
              aria-current={id === params.get('id') || undefined}
            >
              <ApprovalLine approval={approval} />
              {status !== 'pending' && <Status value={status} />}
              <span className="muted">{visible(decidedBy ? `By ${decidedBy.name}` : (sessionKey ?? ''))}</span>
              <span className="muted">
                {decidedAt ? (
                  <Time value={decidedAt} />
                ) : (
                  <>
                    <Countdown until={expiresAt} /> left
                  </>
                )}
              </span>
            </Link>
          </li>
        );
      })}
    </ul>
  );
}
