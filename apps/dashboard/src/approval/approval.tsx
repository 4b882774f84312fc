import { ShieldQuestion } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { approvalSubject, Json, escapeInvisible, visibleName } from '#contracts/display';
import type { Schemas } from '#sdk';
import { call, hasStatus } from '../api/client.js';
import { exactText } from '../api/exact.js';
import { useAction, useGet } from '../api/queries.js';
import { Button, Callout, Code, Countdown, Loaded, sentenceCase, Status, Time, statusTone } from '../ui/index.js';
import './approval.css';

export type ApprovalDetail = Schemas['ApprovalDetail'];

const REFRESH_MS = 2000;

interface ApprovalProps {
  id: string;
  canDecide: boolean;
  /** The run has stopped waiting for it, so it is already decided or about to be withdrawn. */
  outdated?: boolean;
  /** Hide the details once it is decided. */
  compact?: boolean;
  /** Extra details, shown below the question. */
  details?: (approval: ApprovalDetail) => ReactNode;
  /** Shown below the outcome. */
  afterwards?: ReactNode;
}

/** Shows an approval request and lets the user decide it. It needs no router, so the companion can use it too. */
export function Approval({ id, canDecide, outdated, compact, details, afterwards }: ApprovalProps): ReactNode {
  const params = { path: { id } };
  const query = useGet('/v1/approvals/{id}', params, { everyMs: ({ status }) => status === 'pending' && REFRESH_MS });
  const [reason, setReason] = useState('');
  const decide = useAction(
    (approve: boolean) =>
      call('post', '/v1/approvals/{id}/decision', { params, body: { approve, reason: reason.trim() || undefined } }),
    { quiet: true },
  );
  const { refetch } = query;
  const isBehind = outdated && query.data?.status === 'pending';
  useEffect(() => void (isBehind && refetch()), [isBehind, refetch]);
  const tooLate = hasStatus(decide.error, 409);

  const button = (approve: boolean): ReactNode => (
    <Button
      variant={approve ? 'primary' : 'plain'}
      busy={decide.isPending && decide.variables === approve}
      onClick={() => decide.mutate(approve)}
    >
      {approve ? 'Approve' : 'Deny'}
    </Button>
  );
  const decision = canDecide ? (
    <div className="row approval-decision">
      <input
        aria-label="Reason"
        placeholder="Reason for the asker (optional)"
        maxLength={2000}
        value={reason}
        onChange={({ target }) => setReason(target.value)}
      />
      {button(false)}
      {button(true)}
    </div>
  ) : (
    <p className="muted">
      Someone with the scope <code>approve</code> must decide.
    </p>
  );
  return (
    <Loaded query={{ data: decide.data ?? query.data, error: query.error, refetch }}>
      {(approval) => {
        const pending = approval.status === 'pending';
        return (
          <div className="stack approval">
            <Subject approval={approval} brief={compact === true && !pending} details={details?.(approval)} />
            <div role="status">{!pending && <Outcome approval={approval} tooLate={tooLate} />}</div>
            {decide.error && !tooLate && <Callout tone="danger">{sentenceCase(decide.error.message)}</Callout>}
            {pending ? !outdated && decision : afterwards}
          </div>
        );
      }}
    </Loaded>
  );
}

/** The actor is the run even for the event that carries its input, which a user wrote. */
function describeOrigin({ event: { actor, data } }: ApprovalDetail): string {
  if (actor.type !== 'run') return `Asked by the ${actor.type}`;
  return (data as { role?: unknown } | null)?.role === 'user' ? 'Sent to the agent' : 'Asked by the agent';
}

function Subject(props: { approval: ApprovalDetail; brief: boolean; details: ReactNode }): ReactNode {
  const { approval, brief, details } = props;
  const { status, question, event, eventType, createdAt, expiresAt } = approval;
  const data = Json.trusted(exactText(approval, 'event', 'data') ?? 'null');
  const { toolName, isInput, content } = approvalSubject(eventType, data);
  return (
    <>
      <div className="bar box-head">
        <ShieldQuestion />
        <strong>
          Approval for <code>{visibleName(toolName ?? eventType)}</code>
        </strong>
        <Status value={status} />
      </div>
      {question && <p>{escapeInvisible(question)}</p>}
      {!brief && (
        <>
          <p className="muted">
            {describeOrigin(approval)} <bdi>{escapeInvisible(event.actor.name)}</bdi>, <Time value={createdAt} />.{' '}
            {status === 'pending' && (
              <>
                It expires in <Countdown until={expiresAt} />.
              </>
            )}
          </p>
          {details}
          <div className="field">
            <span className="muted">{isInput ? "The tool's input" : `The data of ${eventType}`}</span>
            <Code json label="what is to be approved" text={escapeInvisible(content.text)} />
          </div>
          <FullEvent approval={approval} />
        </>
      )}
    </>
  );
}

/** Rendered only when expanded, since the event may be large. */
function FullEvent({ approval }: { approval: ApprovalDetail }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>The whole event</summary>
      {open && <Code json label="the whole event" text={escapeInvisible(exactText(approval, 'event') ?? 'null')} />}
    </details>
  );
}

function Outcome({ approval, tooLate }: { approval: ApprovalDetail; tooLate: boolean }): ReactNode {
  const { status, decidedBy, decidedAt, reason } = approval;
  const verb = status === 'approved' ? 'Approved' : 'Denied';
  return (
    <Callout tone={tooLate ? 'warning' : statusTone(status)}>
      {tooLate && 'Your decision came too late. '}
      {decidedBy ? `${verb} by ${escapeInvisible(decidedBy.name)}` : 'Expired, and so blocked'}
      {decidedAt && (
        <>
          , <Time value={decidedAt} />
        </>
      )}
      {reason ? `: ${escapeInvisible(reason)}` : '.'}
    </Callout>
  );
}
