import { type ReactNode, useEffect, useRef } from 'react';
import { Link } from 'react-router';
import { visible } from '#contracts/display';
import { Approval, type ApprovalDetail } from '../../approval/approval.js';
import { useCan } from '../../shell/me.js';
import { sessionPath } from '../../traffic/summary.js';
import { Button, Card, Facts, Id } from '../../ui/index.js';

export function Request({ id, onNext }: { id: string; onNext?: () => void }): ReactNode {
  const place = useRef<HTMLDivElement>(null);
  // On a phone it is above the lists.
  useEffect(() => void place.current?.scrollIntoView({ block: 'nearest' }), []);
  const next = onNext && (
    <div className="row">
      <Button onClick={onNext}>Next waiting</Button>
    </div>
  );
  return (
    <div ref={place} className="inbox-request" role="region" aria-label="Request">
      <Card>
        <Approval
          id={id}
          canDecide={useCan('approve')}
          details={(approval) => <Origin approval={approval} />}
          afterwards={next}
        />
      </Card>
    </div>
  );
}

function Origin({ approval: { event, eventId, eventType, sessionKey } }: { approval: ApprovalDetail }): ReactNode {
  const canRead = useCan('read');
  const { actor } = event;
  const session = sessionKey && visible(sessionKey);
  return (
    <Facts
      facts={{
        Type: <code>{eventType}</code>,
        Run: actor.type === 'run' && <Id value={actor.id} to={canRead ? `/agents/runs/${actor.id}` : undefined} />,
        Session: sessionKey && canRead ? <Link to={sessionPath(sessionKey)}>{session}</Link> : session,
        Event: <Id value={eventId} to={canRead ? `/events/${eventId}` : undefined} />,
      }}
    />
  );
}
