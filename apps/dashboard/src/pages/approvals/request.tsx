import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Link } from 'react-router';
import type { Schemas } from '#sdk';
import { ApiError, call } from '../../api/client.js';
import { exactText } from '../../api/exact.js';
import { useAction, useGet } from '../../api/queries.js';
import { useCan } from '../../shell/me.js';
import {
  Button,
  Callout,
  Card,
  Code,
  Countdown,
  Facts,
  Field,
  Id,
  Loaded,
  sentence,
  Status,
  Time,
  toneOf,
} from '../../ui/index.js';

type Approval = Schemas['ApprovalDetail'];

const EVERY_MS = 2000;
/** Characters that are invisible, or that reorder the text around them. */
const UNSEEN = /[\p{Cf}\p{Zl}\p{Zp}\u007f-\u009f]/gu;

/** The same JSON, with nothing in it that the reader cannot see. */
function visible(json = 'null'): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return json.replaceAll(UNSEEN, (character) => character.split('').map(escaped).join(''));
}

export function Request({ id, onNext }: { id: string; onNext?: () => void }): ReactNode {
  const params = { path: { id } };
  const [settled, setSettled] = useState(false);
  const query = useGet('/v1/approvals/{id}', params, { everyMs: !settled && EVERY_MS });
  const [reason, setReason] = useState('');
  const decide = useAction(
    (approve: boolean) =>
      call('post', '/v1/approvals/{id}/decision', { params, body: { approve, reason: reason.trim() || undefined } }),
    { quiet: true },
  );
  const canDecide = useCan('approve');
  const data = decide.data ?? query.data;
  const isGone = query.error instanceof ApiError && query.error.status === 404;
  if (!settled && (isGone || (data && data.status !== 'pending'))) setSettled(true);
  const tooLate = decide.error instanceof ApiError && decide.error.status === 409;
  const place = useRef<HTMLDivElement>(null);
  // On a phone it is above the lists.
  useEffect(() => void place.current?.scrollIntoView({ block: 'nearest' }), []);

  const button = (approve: boolean): ReactNode => (
    <Button
      variant={approve ? 'primary' : 'plain'}
      busy={decide.isPending && decide.variables === approve}
      onClick={() => !decide.isPending && decide.mutate(approve, { onError: () => void query.refetch() })}
    >
      {approve ? 'Approve' : 'Deny'}
    </Button>
  );
  return (
    <div ref={place} className="inbox-request" role="region" aria-label="Request">
      <Loaded query={{ data, error: query.error, refetch: query.refetch }}>
        {(approval) => (
          <Card title={approval.question ?? approval.eventType} actions={<Status value={approval.status} />}>
            <Subject approval={approval} />
            <div role="status">
              {approval.status !== 'pending' && <Outcome approval={approval} tooLate={tooLate} />}
            </div>
            {decide.error && !tooLate && <Callout tone="danger">{sentence(decide.error.message)}</Callout>}
            {approval.status !== 'pending' ? (
              onNext && (
                <div className="row">
                  <Button onClick={onNext}>Next waiting</Button>
                </div>
              )
            ) : canDecide ? (
              <>
                <Field label="Reason" optional hint="Whoever asked is told.">
                  {(control) => (
                    <input
                      {...control}
                      maxLength={2000}
                      value={reason}
                      onChange={({ target }) => setReason(target.value)}
                    />
                  )}
                </Field>
                <div className="row form-buttons">
                  {button(false)}
                  {button(true)}
                </div>
              </>
            ) : (
              <p className="muted">
                Someone with the scope <code>approve</code> must decide.
              </p>
            )}
          </Card>
        )}
      </Loaded>
    </div>
  );
}

function Subject({ approval }: { approval: Approval }): ReactNode {
  const { event, eventId, eventType, sessionKey, status, createdAt, expiresAt } = approval;
  const canRead = useCan('read');
  const toolName = (event.data as { toolName?: unknown } | null)?.toolName;
  // After a tool has run, it is its output that waits.
  const isCall = eventType === 'tool.pre_execute' || eventType === 'permission.request';
  const input = isCall ? exactText(approval, 'event', 'data', 'toolInput') : undefined;
  const { actor } = event;
  return (
    <>
      <Facts
        facts={{
          Tool: typeof toolName === 'string' && <code>{visible(toolName)}</code>,
          Type: <code>{eventType}</code>,
          'Asked by': (
            <>
              {canRead && actor.type === 'run' ? <Link to={`/agents/runs/${actor.id}`}>{actor.name}</Link> : actor.name}{' '}
              <span className="muted">
                ({actor.type}), <Time value={createdAt} />
              </span>
            </>
          ),
          Session:
            sessionKey && canRead ? (
              <Link to={`/sessions/${encodeURIComponent(sessionKey)}`}>{sessionKey}</Link>
            ) : (
              sessionKey
            ),
          Event: <Id value={eventId} to={canRead ? `/events/${eventId}` : undefined} />,
          'Time left': status === 'pending' && <Countdown until={expiresAt} />,
        }}
      />
      <div className="field">
        <h3>{input ? "The tool's input" : "The event's data"}</h3>
        <Code json label="what is to be approved" text={visible(input ?? exactText(approval, 'event', 'data'))} />
      </div>
      <details>
        <summary>The whole event</summary>
        <Code json label="the whole event" text={visible(exactText(approval, 'event'))} />
      </details>
    </>
  );
}

function Outcome({ approval, tooLate }: { approval: Approval; tooLate: boolean }): ReactNode {
  const { status, decidedBy, decidedAt, reason } = approval;
  return (
    <Callout tone={tooLate ? 'warning' : toneOf(status)}>
      {tooLate && 'Your decision came too late. '}
      {decidedBy ? `${status === 'approved' ? 'Approved' : 'Denied'} by ${decidedBy.name}` : 'Expired, and so blocked'}
      {decidedAt && (
        <>
          , <Time value={decidedAt} />
        </>
      )}
      {reason ? `: ${reason}` : '.'}
    </Callout>
  );
}
