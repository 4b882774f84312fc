import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { previewLine } from '#contracts/display';
import { type Event, readField, readStringField } from '../../shared/event-fields.js';
import { Badge, sentenceCase, statusTone } from '../../ui/index.js';
import { changedBy, findEvent, findHookReply, sourceOf, type TimelineItem } from './timeline.js';

/** An event that was simply allowed gets no note, so here `allow` means that a person was asked. */
const OUTCOMES = { allow: 'approved', mute: 'muted', ask: 'waits for approval', block: 'blocked' };

/** A tool's call and its result share a row, so a note on the result says so. */
function describeOutcome({ type, verdict }: Event): string {
  return `${type === 'tool.post_execute' ? 'result ' : ''}${OUTCOMES[verdict]}`;
}

/** What hooks did to the item (verdicts, changes, masking, replies and context), and any failure. */
export function HookEffects({ item }: { item: TimelineItem }): ReactNode {
  const events = item.entries.map(({ event }) => event);
  const outcomes = events
    .filter(({ verdict, approvalId }) => verdict !== 'allow' || approvalId)
    .filter((event, at, all) => at === 0 || describeOutcome(all[at - 1]!) !== describeOutcome(event));
  const changers = new Set(events.flatMap((event) => changedBy(event, 'data')));
  const maskers = new Set(events.flatMap(({ maskedBy = [] }) => maskedBy.map(({ name }) => name)));
  const reply = findHookReply(item);
  const withContext = events.find(({ context }) => context.length > 0);
  const failure = readStringField(findEvent(item, 'message.complete')?.data, 'error');
  return (
    <>
      {outcomes.map((event) => (
        <Outcome key={event.id} event={event} />
      ))}
      {changers.size > 0 && <p className="muted">Changed by {[...changers].join(', ')}</p>}
      {maskers.size > 0 && <p className="muted">Masked by {[...maskers].join(', ')}</p>}
      {reply && (
        <p className="muted">
          Replied to by {reply.by}
          {/* Elsewhere the reply follows as a message of its own. */}
          {sourceOf(item.entries[0].event) === 'litellm' && `: ${previewLine(reply.text)}`}
        </p>
      )}
      {withContext && (
        <p className="muted">
          Hooks added <Link to={`/events/${withContext.id}`}>context for the model</Link>
        </p>
      )}
      {failure && <p className="field-error">{sentenceCase(failure)}</p>}
      {readField(findEvent(item, 'tool.post_execute')?.data, 'isError') === true && (
        <p className="field-error">The tool failed.</p>
      )}
    </>
  );
}

function Outcome({ event }: { event: Event }): ReactNode {
  const { verdict, reason, approvalId, hooks } = event;
  const by = hooks.find((hook) => !hook.shadow && hook.verdict === verdict && verdict !== 'allow')?.name;
  return (
    <div className="row">
      <Badge tone={statusTone(verdict)}>{describeOutcome(event)}</Badge>
      <span className="muted">{[by, reason].filter(Boolean).join(': ')}</span>
      {approvalId && <Link to={`/approvals?id=${approvalId}`}>Approval</Link>}
    </div>
  );
}
