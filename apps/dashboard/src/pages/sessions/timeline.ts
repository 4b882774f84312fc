import type { Schemas } from '#sdk';
import { messageText, type Event, readStringField } from '../../shared/event-fields.js';

export type Entry = Schemas['TimelineEntry'];

/** One row of a session's timeline, such as a message or a tool call, with all its events, oldest first. */
export interface TimelineItem {
  kind: 'user' | 'assistant' | 'tool' | 'other';
  entries: [Entry, ...Entry[]];
}

const STAGES = /^message\.(receive|generate|send|sent|complete)$/;
const TOOL_STAGES = ['tool.pre_execute', 'permission.request', 'tool.post_execute'];
const FIRST_STAGES = ['message.receive', 'tool.pre_execute'];
/** These notices only repeat what other events show, so they are hidden unless they have deliveries. */
const REDUNDANT_NOTICES = /^hookline\.(approval|run)\./;

function itemKind({ type, data }: Event): TimelineItem['kind'] {
  if (TOOL_STAGES.includes(type)) return 'tool';
  if (!STAGES.test(type)) return 'other';
  const role = readStringField(data, 'role') ?? (type.startsWith('message.sen') ? 'assistant' : 'user');
  return role === 'assistant' ? 'assistant' : 'user';
}

export function findEvent({ entries }: TimelineItem, type: string): Event | undefined {
  return entries.find(({ event }) => event.type === type)?.event;
}

/** The text as the last hooks left it. */
export function finalText({ entries }: TimelineItem): string | undefined {
  const stages = entries.filter(({ event }) => event.type !== 'message.complete' || entries.length === 1);
  return stages.map(({ event }) => messageText(event)).findLast((text) => text !== undefined);
}

/**
 * Identifies the message or tool call that the event is a stage of. Only ids are reliable: in a group chat the stages
 * of several messages interleave, and redaction makes different texts look alike.
 */
function groupingKey({ actor, messageId, data }: Event, kind: TimelineItem['kind']): string | undefined {
  if (kind === 'other') return undefined;
  if (kind === 'tool') {
    const callId = readStringField(data, 'toolCallId');
    return callId && JSON.stringify([actor.id, readStringField(data, 'toolName'), callId]);
  }
  const id = messageId ?? (actor.type === 'run' ? actor.id : undefined);
  return id && `${kind} ${id}`;
}

/** Among items with the same key, the unfinished one that lacks this stage. Undefined if that is ambiguous. */
function findOpenItem(timeline: TimelineItem[], { type }: Event): TimelineItem | undefined {
  if (FIRST_STAGES.includes(type)) return undefined;
  const open = timeline.filter((item) => !findEvent(item, type) && !findEvent(item, 'tool.post_execute'));
  return open.length === 1 ? open[0] : undefined;
}

/** Groups a session's events, oldest first, so that the stages of a message or a tool call become one item. */
export function groupEntries(entries: readonly Entry[]): TimelineItem[] {
  const timeline: TimelineItem[] = [];
  const byKey = new Map<string, TimelineItem[]>();
  const byEventId = new Map<string | undefined, TimelineItem>();
  for (const entry of entries) {
    const { event, deliveries } = entry;
    if (REDUNDANT_NOTICES.test(event.type) && deliveries.length === 0) continue;
    const kind = itemKind(event);
    const subject = groupingKey(event, kind);
    const candidates = (subject && byKey.get(subject)) || [];
    const isOutgoing = event.type === 'hookline.channel.outgoing';
    let item = isOutgoing ? byEventId.get(readStringField(event.data, 'eventId')) : findOpenItem(candidates, event);
    if (item) item.entries.push(entry);
    else {
      item = { kind: kind !== 'tool' && messageText(event) === undefined ? 'other' : kind, entries: [entry] };
      timeline.push(item);
      if (subject) byKey.set(subject, [...candidates, item]);
    }
    byEventId.set(event.id, item);
  }
  return timeline;
}
