import { Brain, CircleDot, Wrench } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import { listLine } from '#contracts/display';
import { receiverOf, standingOf } from '../../traffic/delivery-parts.js';
import { fieldOf, plainField, summaryOf, textField } from '../../traffic/summary.js';
import { Badge, Button, Code, counted, sentence, Status, Time, toneOf } from '../../ui/index.js';
import { type Entry, eventOf, type Moment, textOf } from './conversation.js';

const SHOWN_AT_FIRST = 2000;

export function MomentView({ moment }: { moment: Moment }): ReactNode {
  const { kind, entries } = moment;
  const [{ event }] = entries;
  const sender = plainField(event, 'metadata', 'senderName') ?? plainField(event, 'metadata', 'userId');
  const agent = entries.find((entry) => entry.event.actor.type === 'run')?.event.actor;
  const Icon = kind === 'tool' ? Wrench : event.type === 'agent.think' ? Brain : CircleDot;
  const tool = textField(event.data, 'toolName');
  // Such events may repeat a text, and their types say why.
  const isLoneStage =
    (kind === 'user' || kind === 'assistant') && entries.length === 1 && event.type !== 'message.generate';
  return (
    <li className="moment" data-kind={kind}>
      <div className="moment-head">
        {kind === 'user' && <strong>{sender ? listLine(sender) : 'User'}</strong>}
        {kind === 'assistant' && (
          <strong>{agent ? <Link to={`/agents/runs/${agent.id}`}>{agent.name}</Link> : 'Assistant'}</strong>
        )}
        {(kind === 'tool' || kind === 'other') && (
          <>
            <Icon />
            <Link to={`/events/${event.id}`}>
              <code>{kind === 'tool' && tool ? listLine(tool) : event.type}</code>
            </Link>
            <span className="muted moment-glimpse">
              {kind === 'tool' ? listLine(plainField(event, 'data', 'toolInput') ?? '') : summaryOf(event)}
            </span>
          </>
        )}
        {isLoneStage && <code className="muted">{event.type}</code>}
        <span className="muted moment-time">
          <Time value={event.receivedAt} />
        </span>
      </div>
      {(kind === 'user' || kind === 'assistant') && <Bubble text={textOf(moment) ?? ''} />}
      <Rulings moment={moment} />
      {(kind !== 'other' || entries[0].deliveries.length > 0) && <Stages moment={moment} />}
    </li>
  );
}

function Bubble({ text }: { text: string }): ReactNode {
  const [whole, setWhole] = useState(false);
  const cut = !whole && text.length > SHOWN_AT_FIRST;
  return (
    <div className="moment-text">
      {cut ? `${text.slice(0, SHOWN_AT_FIRST)}… ` : text}
      {cut && (
        <Button small onClick={() => setWhole(true)}>
          Show all
        </Button>
      )}
    </div>
  );
}

/** Whatever kept it from passing untouched. */
function Rulings({ moment }: { moment: Moment }): ReactNode {
  const events = moment.entries.map(({ event }) => event);
  const ruled = events.filter(({ verdict, approvalId }) => verdict !== 'allow' || approvalId);
  const changers = events
    .flatMap(({ hooks }) => hooks)
    .filter(({ shadow, changed }) => !shadow && changed.includes('data'));
  const maskers = new Set(events.flatMap(({ maskedBy = [] }) => maskedBy.map(({ name }) => name)));
  const failure = textField(eventOf(moment, 'message.complete')?.data, 'error');
  const notes = ruled
    .filter((event, at) => ruled[at - 1]?.verdict !== event.verdict)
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
      {failure && <p className="field-error">{sentence(failure)}</p>}
      {fieldOf(eventOf(moment, 'tool.post_execute')?.data, 'isError') === true && (
        <p className="field-error">The tool failed.</p>
      )}
    </>
  );
}

function Stages({ moment }: { moment: Moment }): ReactNode {
  const [open, setOpen] = useState(false);
  const { entries, kind } = moment;
  const standings = Object.entries(
    Object.groupBy(
      entries.flatMap(({ deliveries }) => deliveries),
      standingOf,
    ),
  );
  const parts = kind === 'tool' && open ? { toolInput: 'Input', toolOutput: 'Output' } : {};
  return (
    <details className="moment-stages" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        {counted(entries.length, 'event')}
        {standings.map(([standing, some]) => (
          <Badge key={standing} tone={standing === 'delivered' ? 'neutral' : toneOf(standing)}>
            {some?.length} {standing}
          </Badge>
        ))}
      </summary>
      {open && (
        <div>
          {Object.entries(parts).map(([name, label]) => {
            const text = entries.map(({ event }) => plainField(event, 'data', name)).findLast(Boolean);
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
          data-tone={toneOf(standingOf(delivery))}
          to={`/deliveries/${delivery.id}`}
        >
          {receiverOf(delivery)}: {standingOf(delivery)}
        </Link>
      ))}
    </div>
  );
}
