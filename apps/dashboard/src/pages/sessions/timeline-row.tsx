import { Brain, CircleDot, CornerDownRight, Wrench } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import { contentText, previewLine } from '#contracts/display';
import { receiverName, displayStatus } from '../../shared/delivery-parts.js';
import { type Event, readField, formatField, summarizeEvent, readStringField } from '../../shared/event-fields.js';
import { Badge, Code, pluralize, Status, Time, statusTone } from '../../ui/index.js';
import { HookEffects } from './hook-effects.js';
import { MessageContent } from './message-content.js';
import { type Entry, finalStage, findEvent, isMessage, type TimelineItem } from './timeline.js';

export function TimelineRow({ item }: { item: TimelineItem }): ReactNode {
  const { kind, entries } = item;
  const [{ event, deliveries }] = entries;
  const content = readField(finalStage(item).data, 'content');
  return (
    <li className="stack moment" data-kind={kind}>
      {kind === 'thinking' ? (
        <Thinking event={event} />
      ) : (
        <div className="bar moment-head">
          {isMessage(item) ? <Speaker item={item} /> : <Subject item={item} />}
          <ReceivedAt event={event} />
        </div>
      )}
      {isMessage(item) && <MessageContent className="moment-text" content={content} />}
      {kind === 'tool' && <ToolResult item={item} />}
      <HookEffects item={item} />
      {(isMessage(item) || kind === 'tool' || deliveries.length > 0) && <Stages item={item} />}
    </li>
  );
}

function ReceivedAt({ event }: { event: Event }): ReactNode {
  return (
    <Link className="moment-time" to={`/events/${event.id}`}>
      <Time value={event.receivedAt} />
    </Link>
  );
}

function Speaker({ item: { kind, entries, author } }: { item: TimelineItem }): ReactNode {
  const [{ event }] = entries;
  const name =
    kind === 'user'
      ? (formatField(event, 'metadata', 'senderName') ?? formatField(event, 'metadata', 'userId') ?? 'User')
      : (author ?? readStringField(event.metadata, 'model')) || 'Assistant';
  const run = kind === 'assistant' && entries.find((entry) => entry.event.actor.type === 'run')?.event.actor;
  // Ungrouped stages of one message repeat its text, so each shows its event type.
  const isLoneStage = entries.length === 1 && event.type !== 'message.generate';
  return (
    <>
      <strong>{run ? <Link to={`/agents/runs/${run.id}`}>{run.name}</Link> : previewLine(name)}</strong>
      {author && <Badge>hook</Badge>}
      {isLoneStage && <code className="muted">{event.type}</code>}
    </>
  );
}

/** The heading of a tool call, or of an event that is no message. */
function Subject({ item: { kind, entries } }: { item: TimelineItem }): ReactNode {
  const [{ event }] = entries;
  const tool = kind === 'tool' && readStringField(event.data, 'toolName');
  return (
    <>
      {kind === 'tool' ? <Wrench /> : <CircleDot />}
      <Link to={`/events/${event.id}`}>
        <code>{tool ? previewLine(tool) : event.type}</code>
      </Link>
      <span className="muted truncate moment-glimpse">
        {kind === 'tool' ? previewLine(formatField(event, 'data', 'toolInput') ?? '') : summarizeEvent(event)}
      </span>
    </>
  );
}

function Thinking({ event }: { event: Event }): ReactNode {
  return (
    <div className="bar moment-head moment-thinking">
      <Brain />
      <details>
        <summary>Thinking</summary>
        <MessageContent className="muted" content={readField(event.data, 'content')} />
      </details>
      <ReceivedAt event={event} />
    </div>
  );
}

/** The start of the result. It may be text, a provider's parts, MCP's object around such parts, or any other JSON. */
function ToolResult({ item }: { item: TimelineItem }): ReactNode {
  const result = findEvent(item, 'tool.post_execute');
  if (!result) return null;
  const output = readField(result.data, 'toolOutput');
  const parts = [output, readField(output, 'content')].find(
    (each) => Array.isArray(each) && each.length > 0 && each.every((part) => readStringField(part, 'type')),
  );
  const text = contentText(parts) ?? formatField(result, 'data', 'toolOutput') ?? '';
  return (
    <div className="bar moment-head">
      <CornerDownRight role="img" aria-label="Result" />
      <span className="truncate moment-glimpse moment-result">{previewLine(text) || 'No output'}</span>
      <ReceivedAt event={result} />
    </div>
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
