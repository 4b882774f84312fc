import type { HookAnswer, Reply, ReplyMetadata, ReplySource } from './event-types.js';

/** An event, or anything else that carries a reply, such as the answer to a message. */
export interface ReplyHolder {
  reply?: Reply | null;
}

/** The events whose reply a helper has changed. A reply that the hook only read is left out of its answer. */
const changed = new WeakSet<ReplyHolder>();

export function getReply(event: ReplyHolder): Reply | undefined {
  return requireHolder(event, 'getReply').reply ?? undefined;
}

export function getReplyContent(event: ReplyHolder): string | undefined {
  return requireHolder(event, 'getReplyContent').reply?.text;
}

export function hasReply(event: ReplyHolder): boolean {
  return Boolean(requireHolder(event, 'hasReply').reply);
}

/** Replaces the event's reply, and returns the answer that does the same in Hookline. */
export function setReply(
  event: ReplyHolder,
  text: string,
  source: ReplySource = 'plugin',
  metadata?: ReplyMetadata,
): { reply: Reply } {
  requireHolder(event, 'setReply');
  if (typeof text !== 'string') throw new TypeError('setReply takes the text of the reply after the event');
  const reply = metadata ? { text, source, metadata } : { text, source };
  event.reply = reply;
  changed.add(event);
  return { reply };
}

/** Removes the event's reply, and returns the answer that does the same in Hookline. */
export function clearReply(event: ReplyHolder): { reply: null } {
  delete requireHolder(event, 'clearReply').reply;
  changed.add(event);
  return { reply: null };
}

/** What a handler returned, with the reply that it set or cleared on the event, unless it returned one itself. */
export function answerFor(event: ReplyHolder, returned?: HookAnswer | null | void): HookAnswer {
  const answer = returned ?? {};
  // A return value that is not an object is passed on unchanged, so that Hookline rejects it.
  const isOpen = typeof answer === 'object' && !Array.isArray(answer) && answer.reply === undefined;
  return isOpen && changed.has(event) ? { ...answer, reply: event.reply ?? null } : answer;
}

function requireHolder(event: ReplyHolder, helper: string): ReplyHolder {
  if (typeof event !== 'object' || event === null) throw new TypeError(`${helper} takes the event first`);
  return event;
}
