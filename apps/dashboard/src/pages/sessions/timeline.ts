// Folds a session's events into the messages and tool calls that a person would count. Stages are joined by an id where
// they have one. Hookline's proxies and adapters raise some with none, and those are joined by what they hold.

import type { Schemas } from '#sdk';
import { messageText, type Event, readField, readStringField } from '../../shared/event-fields.js';

export type Entry = Schemas['TimelineEntry'];

/** One row of a session's timeline, such as a message or a tool call, with all its events, oldest first. */
export interface TimelineItem {
  kind: 'user' | 'assistant' | 'thinking' | 'tool' | 'other';
  entries: [Entry, ...Entry[]];
  /** Of an answer: the hook that wrote it in the model's place. */
  author?: string;
}

const STAGES = /^message\.(receive|generate|send|sent|complete)$/;
const TOOL_STAGES = ['tool.pre_execute', 'permission.request', 'tool.post_execute'];
const FIRST_STAGES = ['message.receive', 'tool.pre_execute'];
/** Hookline's name for a tool call's id, and that of Claude Code and Codex. */
const CALL_IDS = ['toolCallId', 'tool_use_id'];
/** The values of `metadata.source` under which Hookline raises the stages itself, each right after the one before. */
const ORDERED_SOURCES = ['proxy', 'mcp', 'litellm', 'claude-code', 'opencode', 'codex', 'gemini', 'copilot'];
const REPLYING_SOURCES = ['proxy', 'litellm'];
/** These notices only repeat what other events show, so they are hidden unless they have deliveries. */
const REDUNDANT_NOTICES = /^hookline\.(approval|run)\./;

function itemKind({ type, data }: Event): TimelineItem['kind'] {
  if (TOOL_STAGES.includes(type)) return 'tool';
  if (type === 'agent.think') return 'thinking';
  if (!STAGES.test(type)) return 'other';
  const role = readStringField(data, 'role') ?? (type.startsWith('message.sen') ? 'assistant' : 'user');
  return role === 'assistant' ? 'assistant' : 'user';
}

export function findEvent({ entries }: TimelineItem, type: string): Event | undefined {
  return entries.find(({ event }) => event.type === type)?.event;
}

/** The stage that has the content as the last hooks left it. */
export function finalStage({ entries }: TimelineItem): Event {
  const stages = entries.filter(({ event }) => event.type !== 'message.complete' && messageText(event) !== undefined);
  return (stages.at(-1) ?? entries[0]).event;
}

/** The names of the hooks that changed this part of the event. */
export function changedBy({ hooks }: Event, part: 'data' | 'reply'): string[] {
  return hooks.filter(({ shadow, changed }) => !shadow && changed.includes(part)).map(({ name }) => name);
}

/** A hook's reply to a user's message, where Hookline itself gives that in place of calling the model. */
export function findHookReply({ kind, entries }: TimelineItem): { by: string; text: string } | undefined {
  const events = entries.map(({ event }) => event);
  if (kind !== 'user' || events.some(({ verdict }) => verdict === 'block' || verdict === 'ask')) return undefined;
  const event = events.findLast((each) => each.reply?.text && changedBy(each, 'reply').length > 0);
  if (!event?.reply?.text || !(event.messageId || REPLYING_SOURCES.includes(sourceOf(event)))) return undefined;
  return { by: changedBy(event, 'reply')[0]!, text: event.reply.text };
}

export function sourceOf({ metadata }: Event): string {
  return readStringField(metadata, 'source') ?? '';
}

/** The proxy raises a hook's reply as it would the model's answer, right after the message that it answers. */
function findAuthor(answer: Event, timeline: TimelineItem[]): string | undefined {
  const question = sourceOf(answer) === 'proxy' ? timeline.findLast(isMessage) : undefined;
  const reply = question && findHookReply(question);
  return reply?.text === messageText(answer) || isAltered(answer) ? reply?.by : undefined;
}

/** Whether its stored data may differ from what came in. */
function isAltered(event: Event): boolean {
  return changedBy(event, 'data').length > 0 || event.maskedBy !== undefined;
}

/**
 * Identifies the message or tool call that the event is a stage of. In a group chat only ids are reliable: the stages
 * of several messages interleave, and redaction makes different texts look alike.
 */
function groupingKey({ actor, messageId, data }: Event, kind: TimelineItem['kind']): string | undefined {
  if (kind === 'other' || kind === 'thinking') return undefined;
  if (kind === 'tool') {
    const callId = CALL_IDS.map((name) => readStringField(data, name)).find(Boolean);
    return callId && JSON.stringify([actor.id, readStringField(data, 'toolName'), callId]);
  }
  const id = messageId ?? (actor.type === 'run' ? actor.id : undefined);
  return id && `${kind} ${id}`;
}

/** What the stages of one message or tool call from an ordered source have in common, with or without an id. */
function senderKey(event: Event, kind: TimelineItem['kind']): string | undefined {
  const { actor, metadata, data } = event;
  const source = sourceOf(event);
  if (kind === 'other' || kind === 'thinking' || !ORDERED_SOURCES.includes(source)) return undefined;
  return JSON.stringify([kind, actor.id, source, readField(metadata, 'userId'), readField(data, 'toolName')]);
}

function isBlocked({ entries }: TimelineItem): boolean {
  return entries.some(({ event }) => event.verdict === 'block');
}

/** The unfinished items that lack this stage. */
function itemsOpenTo({ type }: Event, items: TimelineItem[]): TimelineItem[] {
  if (FIRST_STAGES.includes(type)) return [];
  return items.filter((item) => !findEvent(item, type) && !findEvent(item, 'tool.post_execute'));
}

function theOnly(items: TimelineItem[]): TimelineItem | undefined {
  return items.length === 1 ? items[0] : undefined;
}

/** Among items with the event's id, the one that it continues. Undefined if that is ambiguous. */
function findById(event: Event, sameId: TimelineItem[]): TimelineItem | undefined {
  const open = itemsOpenTo(event, sameId);
  // Some clients and models use an id again, and a call that was blocked may never get a result.
  return theOnly(open) ?? theOnly(open.filter((item) => !isBlocked(item)));
}

/**
 * Among a sender's items, the latest that holds the same text or input. If a hook has changed that, it is the only one
 * that is unfinished in this turn of the conversation. Undefined if there are several.
 */
function findByContent(event: Event, ofSender: TimelineItem[], timeline: TimelineItem[]): TimelineItem | undefined {
  const kind = itemKind(event);
  if (kind !== 'tool' && event.type !== 'message.generate') return undefined;
  const field = kind === 'tool' ? 'toolInput' : 'content';
  const content = JSON.stringify(readField(event.data, field));
  const open = itemsOpenTo(event, ofSender).filter((item) => !isBlocked(item));
  const same = open.findLast(({ entries }) => JSON.stringify(readField(entries[0].event.data, field)) === content);
  if (same) return same;
  const turn = timeline.slice(timeline.findLastIndex((item) => item.kind !== kind && isMessage(item)) + 1);
  const item = theOnly(open.filter((each) => turn.includes(each)));
  return isAltered(event) || item?.entries[0].event.maskedBy ? item : undefined;
}

export function isMessage({ kind }: TimelineItem): boolean {
  return kind === 'user' || kind === 'assistant';
}

/** Groups a session's events, oldest first, so that the stages of a message or a tool call become one item. */
export function groupEntries(entries: readonly Entry[]): TimelineItem[] {
  const timeline: TimelineItem[] = [];
  const byKey = new Map<string | undefined, TimelineItem[]>();
  const byEventId = new Map<string | undefined, TimelineItem>();
  const itemsOf = (key: string | undefined): TimelineItem[] => byKey.get(key) ?? [];
  for (const entry of entries) {
    const { event, deliveries } = entry;
    if (REDUNDANT_NOTICES.test(event.type) && deliveries.length === 0) continue;
    const kind = itemKind(event);
    const [id, sender] = [groupingKey(event, kind), senderKey(event, kind)];
    let item: TimelineItem | undefined;
    if (event.type === 'hookline.channel.outgoing') item = byEventId.get(readStringField(event.data, 'eventId'));
    else if (id) item = findById(event, itemsOf(id));
    else if (sender) item = findByContent(event, itemsOf(sender), timeline);
    if (item) item.entries.push(entry);
    else {
      item = { kind: kind !== 'tool' && messageText(event) === undefined ? 'other' : kind, entries: [entry] };
      if (item.kind === 'assistant') item.author = findAuthor(event, timeline);
      timeline.push(item);
      for (const key of [id, sender]) if (key) byKey.set(key, [...itemsOf(key), item]);
    }
    byEventId.set(event.id, item);
  }
  return timeline;
}
