import { Brain, CircleDot, Wrench } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import { previewLine } from '#contracts/display';
import { receiverName, displayStatus } from '../../shared/delivery-parts.js';
import { readField, formatField, summarizeEvent, readStringField } from '../../shared/event-fields.js';
import { Badge, Button, Code, pluralize, sentenceCase, Status, Time, statusTone } from '../../ui/index.js';
import { type Entry, findEvent, type TimelineItem, finalText } from './timeline.js';

const PREVIEW_LENGTH = 2000;

export function TimelineRow({ item }: { item: TimelineItem }): ReactNode {
  const { kind, entries } = item;
  const [{ event }] = entries;
  const sender = formatField(event, 'metadata', 'senderName') ?? formatField(event, 'metadata', 'userId');
  const agent = entries.find((entry) => entry.event.actor.type === 'run')?.event.actor;
  const Icon = kind === 'tool' ? Wrench : event.type === 'agent.think' ? Brain : CircleDot;
  const tool = readStringField(event.data, 'toolName');
  // Ungrouped stages of one message repeat its text, so each shows its event type.
  const isLoneStage =
    (kind === 'user' || kind === 'assistant') && entries.length === 1 && event.type !== 'message.generate';
  return (
    <li className="stack moment" data-kind={kind}>
      <div className="bar moment-head">
        {kind === 'user' && <strong>{sender ? previewLine(sender) : 'User'}</strong>}
        {kind === 'assistant' && (
          <strong>{agent ? <Link to={`/agents/runs/${agent.id}`}>{agent.name}</Link> : 'Assistant'}</strong>
        )}
        {(kind === 'tool' || kind === 'other') && (
          <>
            <Icon />
            <Link to={`/events/${event.id}`}>
              <code>{kind === 'tool' && tool ? previewLine(tool) : event.type}</code>
            </Link>
            <span className="muted truncate moment-glimpse">
              {kind === 'tool' ? previewLine(formatField(event, 'data', 'toolInput') ?? '') : summarizeEvent(event)}
            </span>
          </>
        )}
        {isLoneStage && <code className="muted">{event.type}</code>}
        <span className="muted moment-time">
          <Time value={event.receivedAt} />
        </span>
      </div>
      {(kind === 'user' || kind === 'assistant') && <Bubble text={finalText(item) ?? ''} />}
      <HookEffects item={item} />
      {(kind !== 'other' || entries[0].deliveries.length > 0) && <Stages item={item} />}
    </li>
  );
}

function Bubble({ text }: { text: string }): ReactNode {
  const [whole, setWhole] = useState(false);
  const cut = !whole && text.length > PREVIEW_LENGTH;
  return (
    <div className="moment-text">
      {cut ? `${text.slice(0, PREVIEW_LENGTH)}… ` : text}
      {cut && (
        <Button small onClick={() => setWhole(true)}>
          Show all
        </Button>
      )}
    </div>
  );
}

/** What hooks did to the item (verdicts, changes and masking), and any failure. */
function HookEffects({ item }: { item: TimelineItem }): ReactNode {
  const events = item.entries.map(({ event }) => event);
  const notable = events.filter(({ verdict, approvalId }) => verdict !== 'allow' || approvalId);
  const changers = events
    .flatMap(({ hooks }) => hooks)
    .filter(({ shadow, changed }) => !shadow && changed.includes('data'));
  const maskers = new Set(events.flatMap(({ maskedBy = [] }) => maskedBy.map(({ name }) => name)));
  const failure = readStringField(findEvent(item, 'message.complete')?.data, 'error');
  const notes = notable
    .filter((event, at) => notable[at - 1]?.verdict !== event.verdict)
    .map(({ id, verdict, reason, approvalId, hooks }) => {
      const by = hooks.find((hook) => !hook.shadow && hook.verdict === verdict && verdict !== 'allow')?.name;
      return (
        <div key={id} className="row">
          <Status value={verdict === 'allow' ? 'approved' : verdict} />
          <span className="muted">{[by, reason].filter(Boolean).join(': ')}</span>
          {approvalId && <Link to={`/approvals?id=${approvalId}`}>Approval</Link>}
        </div>
      );
    });
  return (
    <>
      {notes}
      {changers.length > 0 && (
        <p className="muted">Changed by {[...new Set(changers.map(({ name }) => name))].join(', ')}</p>
      )}
      {maskers.size > 0 && <p className="muted">Masked by {[...maskers].join(', ')}</p>}
      {failure && <p className="field-error">{sentenceCase(failure)}</p>}
      {readField(findEvent(item, 'tool.post_execute')?.data, 'isError') === true && (
        <p className="field-error">The tool failed.</p>
      )}
    </>
  );
}

function Stages({ item }: { item: TimelineItem }): ReactNode {
  const [open, setOpen] = useState(false);
  const { entries, kind } = item;
  const byStatus = Object.entries(
    Object.groupBy(
      entries.flatMap(({ deliveries }) => deliveries),
      displayStatus,
    ),
  );
  const parts = kind === 'tool' && open ? { toolInput: 'Input', toolOutput: 'Output' } : {};
  return (
    <details className="moment-stages" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        {pluralize(entries.length, 'event')}
        {byStatus.map(([status, some]) => (
          <Badge key={status} tone={status === 'delivered' ? 'neutral' : statusTone(status)}>
            {some?.length} {status}
          </Badge>
        ))}
      </summary>
      {open && (
        <div>
          {Object.entries(parts).map(([name, label]) => {
            const text = entries.map(({ event }) => formatField(event, 'data', name)).findLast(Boolean);
            return (
              text && (
                <div key={name}>
                  <span className="muted">{label}</span>
                  <Code label={label} text={text} />
                </div>
              )
            );
          })}
          {entries.map((entry) => (
            <Stage key={entry.event.id} entry={entry} />
          ))}
        </div>
      )}
    </details>
  );
}

function Stage({ entry: { event, deliveries } }: { entry: Entry }): ReactNode {
  return (
    <div className="row">
      <Link to={`/events/${event.id}`}>
        <code>{event.type}</code>
      </Link>
      {event.verdict !== 'allow' && <Status value={event.verdict} />}
      {deliveries.map((delivery) => (
        <Link
          key={delivery.id}
          className="moment-delivery"
          data-tone={statusTone(displayStatus(delivery))}
          to={`/deliveries/${delivery.id}`}
        >
          {receiverName(delivery)}: {displayStatus(delivery)}
        </Link>
      ))}
    </div>
  );
}
