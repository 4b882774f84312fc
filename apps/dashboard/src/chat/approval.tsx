import { ShieldQuestion } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { call } from '../api/client.js';
import { exactText } from '../api/exact.js';
import { useAction, useGet } from '../api/queries.js';
import { Button, Callout, Code, Loaded, sentence, Status, Time } from '../ui/index.js';

const RECHECK_MS = 3000;

interface ApprovalProps {
  id: string;
  /** The run is waiting for this one. */
  awaited: boolean;
  canDecide: boolean;
}

export function Approval({ id, awaited, canDecide }: ApprovalProps): ReactNode {
  const params = { path: { id } };
  const query = useGet('/v1/approvals/{id}', params);
  const [reason, setReason] = useState('');
  const decide = useAction(
    (approve: boolean) =>
      call('post', '/v1/approvals/{id}/decision', { params, body: { approve, reason: reason.trim() || undefined } }),
    { quiet: true },
  );
  // It was decided elsewhere, or its run has ended, which withdraws it a moment later.
  const outdated = !awaited && query.data?.status === 'pending';
  const { refetch } = query;
  useEffect(() => {
    if (!outdated) return;
    void refetch();
    const timer = setInterval(() => void refetch(), RECHECK_MS);
    return (): void => clearInterval(timer);
  }, [outdated, refetch]);

  const button = (approve: boolean): ReactNode => (
    <Button
      variant={approve ? 'primary' : 'plain'}
      busy={decide.isPending && decide.variables === approve}
      onClick={() => !decide.isPending && decide.mutate(approve)}
    >
      {approve ? 'Approve' : 'Deny'}
    </Button>
  );
  return (
    <div className="chat-box" role="group" aria-label="Approval" data-asking={awaited}>
      <Loaded query={{ data: decide.data ?? query.data, error: query.error, refetch }}>
        {(approval) => {
          const { status, question, decidedBy, event, eventType, expiresAt } = approval;
          const toolName = (event.data as { toolName?: unknown } | null)?.toolName;
          const isTool = typeof toolName === 'string';
          const subject = exactText(
            approval,
            'event',
            'data',
            ...(eventType === 'tool.pre_execute' ? ['toolInput'] : []),
          );
          const open = status === 'pending' && awaited;
          return (
            <>
              <div className="chat-box-head">
                <ShieldQuestion />
                <strong>
                  Approval for <code>{isTool ? toolName : eventType}</code>
                </strong>
                <Status value={status} />
              </div>
              {question && <p>{sentence(question)}</p>}
              {decidedBy && (
                <p className="muted">
                  By {decidedBy.name}
                  {approval.reason && `: ${approval.reason}`}
                </p>
              )}
              {open && subject && <Code json label="what is to be approved" text={subject} />}
              {open && decide.error && <Callout tone="danger">{sentence(decide.error.message)}</Callout>}
              {open && canDecide && (
                <div className="row chat-decision">
                  <input
                    aria-label="Reason"
                    placeholder="Reason (optional)"
                    maxLength={2000}
                    value={reason}
                    onChange={({ target }) => setReason(target.value)}
                  />
                  {button(false)}
                  {button(true)}
                </div>
              )}
              {open && !canDecide && (
                <p className="muted">
                  Someone with the scope <code>approve</code> must decide. It lapses <Time value={expiresAt} />.
                </p>
              )}
            </>
          );
        }}
      </Loaded>
    </div>
  );
}
