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
/** How far back an event looks for the moment that it belongs to. */
const REACH = 200;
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

function continuesCall(moment: Moment, { data }: Event): boolean {
  const first = moment.entries[0].event.data;
  const [ours, theirs] = [textField(first, 'toolCallId'), textField(data, 'toolCallId')];
  const ended = eventOf(moment, 'tool.post_execute') || moment.entries.some(({ event }) => event.verdict === 'block');
  if (ours && theirs) return ours === theirs && !eventOf(moment, 'tool.post_execute');
  return !ended && textField(first, 'toolName') === textField(data, 'toolName');
}

/** Events do not name their message, and any program may post them, so a stage is known by its place and its text. */
function homeOf(event: Event, kind: Moment['kind'], recent: Moment[]): Moment | undefined {
  const { type, data, hooks } = event;
  if (type === 'hookline.channel.outgoing') {
    return recent.findLast(({ entries }) => entries.some((entry) => entry.event.id === textField(data, 'eventId')));
  }
  if (kind === 'other' || type === 'message.receive' || type === 'tool.pre_execute') return undefined;
  const open = recent.filter(
    (each) => each.kind === kind && !eventOf(each, type) && !eventOf(each, 'message.complete'),
  );
  if (kind === 'tool') return open.findLast((moment) => continuesCall(moment, event));
  // A reply from before the latest message is over, unless it still waits for its platform.
  const asked = recent.findLastIndex((moment) => moment.kind === 'user');
  const awaited = (moment: Moment): boolean => type === 'message.sent' && eventOf(moment, 'message.send') !== undefined;
  const justSent = (moment: Moment): boolean =>
    type === 'message.generate' && eventOf(moment, 'message.sent') !== undefined;
  const candidates = open.filter(
    (each) => kind === 'user' || recent.indexOf(each) > asked || awaited(each) || justSent(each),
  );
  const text = contentOf(event);
  const same = candidates.findLast((moment) => textOf(moment) === text);
  const rewritten = hooks.some(({ shadow, changed }) => !shadow && changed.some((part) => part !== 'metadata'));
  if (same || !(rewritten || type === 'message.complete')) return same;
  return candidates.at(-1);
}

/** Folds a session's events, oldest first, so that the stages of a message or of a tool call are one moment. */
export function momentsOf(entries: readonly Entry[]): Moment[] {
  const moments: Moment[] = [];
  for (const entry of entries) {
    const { event, deliveries } = entry;
    if (ECHOES.test(event.type) && deliveries.length === 0) continue;
    const kind = kindOf(event);
    const home = homeOf(event, kind, moments.slice(-REACH));
    if (home) home.entries.push(entry);
    else moments.push({ kind: kind !== 'tool' && contentOf(event) === undefined ? 'other' : kind, entries: [entry] });
  }
  return moments;
}
