import type { Schemas } from '#sdk';
import { contentOf, type Event, textField } from '../../traffic/summary.js';

export type Entry = Schemas['TimelineEntry'];

/** One thing that happened, with all the events that it raised, oldest first. */
export interface Moment {
  kind: 'user' | 'assistant' | 'tool' | 'other';
  entries: [Entry, ...Entry[]];
}

const STAGES = /^message\.(receive|generate|send|sent|complete)$/;
const TOOL_STAGES = ['tool.pre_execute', 'permission.request', 'tool.post_execute'];
const FIRST_STAGES = ['message.receive', 'tool.pre_execute'];
/** Their events and deliveries already say all that these do. */
const ECHOES = /^hookline\.(approval|run)\./;

function kindOf({ type, data }: Event): Moment['kind'] {
  if (TOOL_STAGES.includes(type)) return 'tool';
  if (!STAGES.test(type)) return 'other';
  const role = textField(data, 'role') ?? (type.startsWith('message.sen') ? 'assistant' : 'user');
  return role === 'assistant' ? 'assistant' : 'user';
}

export function eventOf({ entries }: Moment, type: string): Event | undefined {
  return entries.find(({ event }) => event.type === type)?.event;
}

/** The text as the last hooks left it. */
export function textOf({ entries }: Moment): string | undefined {
  const stages = entries.filter(({ event }) => event.type !== 'message.complete' || entries.length === 1);
  return stages.map(({ event }) => contentOf(event)).findLast((text) => text !== undefined);
}

/**
 * What the event is a stage of, by the ids that it carries. Text and order prove nothing: in a group, the stages of
 * several messages interleave, and redaction makes different texts alike.
 */
function subjectOf({ actor, messageId, data }: Event, kind: Moment['kind']): string | undefined {
  if (kind === 'other') return undefined;
  if (kind === 'tool') {
    const callId = textField(data, 'toolCallId');
    return callId && JSON.stringify([actor.id, textField(data, 'toolName'), callId]);
  }
  const id = messageId ?? (actor.type === 'run' ? actor.id : undefined);
  return id && `${kind} ${id}`;
}

/** Of the moments with the event's subject, the one that lacks this stage. If several do, the id does not tell. */
function homeAmong(moments: Moment[], { type }: Event): Moment | undefined {
  if (FIRST_STAGES.includes(type)) return undefined;
  const open = moments.filter((moment) => !eventOf(moment, type) && !eventOf(moment, 'tool.post_execute'));
  return open.length === 1 ? open[0] : undefined;
}

/** Folds a session's events, oldest first, so that the stages of a message or of a tool call are one moment. */
export function momentsOf(entries: readonly Entry[]): Moment[] {
  const moments: Moment[] = [];
  const bySubject = new Map<string, Moment[]>();
  const byEventId = new Map<string | undefined, Moment>();
  for (const entry of entries) {
    const { event, deliveries } = entry;
    if (ECHOES.test(event.type) && deliveries.length === 0) continue;
    const kind = kindOf(event);
    const subject = subjectOf(event, kind);
    const kin = (subject && bySubject.get(subject)) || [];
    const isOutgoing = event.type === 'hookline.channel.outgoing';
    let moment = isOutgoing ? byEventId.get(textField(event.data, 'eventId')) : homeAmong(kin, event);
    if (moment) moment.entries.push(entry);
    else {
      moment = { kind: kind !== 'tool' && contentOf(event) === undefined ? 'other' : kind, entries: [entry] };
      moments.push(moment);
      if (subject) bySubject.set(subject, [...kin, moment]);
    }
    byEventId.set(event.id, moment);
  }
  return moments;
}
