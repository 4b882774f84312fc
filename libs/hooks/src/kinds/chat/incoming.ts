import { findCommand, metadataId, splitQuotes } from '#chat';
import { contentTextOf, type HookEvent, item, type Json, List } from '#contracts';
import { compileEventPatterns } from '../../event-patterns.js';

/** The one event that the chat kinds act on. Later stages carry the sender's ids too, also on the bot's replies. */
const INCOMING = 'message.receive';

/** The input of a run has that type too, but comes from no chat. */
export function isIncomingChat({ type, actor }: HookEvent): boolean {
  return type === INCOMING && actor.type !== 'run';
}

export function IdList(description: string): PropertyDecorator {
  return List({ description, of: item.identifier({ max: 200 }), optional: true, max: 10_000, unique: true });
}

/** An empty list allows every message, even one without that id. */
export function listAllows(list: readonly string[] = [], id: string | undefined): boolean {
  return list.length === 0 || list.some((listed) => listed.trim() === id);
}

/** A group whose id the platform has changed matches by either its old or its new id. */
export function listAllowsGroup(list: readonly string[] | undefined, metadata: Json): boolean {
  return listAllows(list, metadataId(metadata, 'groupId')) || listAllows(list, metadataId(metadata, 'currentGroupId'));
}

/** Without what the message quotes or forwards. */
export function unquotedText(event: HookEvent): string {
  return splitQuotes(contentTextOf(event) ?? '').own;
}

export function isBotMessage(metadata: Json): boolean {
  const userId = metadataId(metadata, 'userId');
  return userId !== undefined && userId === metadataId(metadata, 'botSelfId');
}

export function isCommand(event: HookEvent): boolean {
  return findCommand(event.data.get('content'), event.metadata) !== null;
}

export function eventWarnings(kind: string, events: readonly string[]): string[] {
  if (!compileEventPatterns(events)(INCOMING)) {
    return [`this hook will do nothing: the ${kind} kind acts only on ${INCOMING}; subscribe it to that`];
  }
  const others = events.filter((pattern) => pattern !== INCOMING);
  if (others.length === 0) return [];
  return [`the ${kind} kind acts only on ${INCOMING}, and passes over every other event of ${others.join(', ')}`];
}

/** Entries that no id is likely to equal, such as several ids typed as one. */
export function idWarnings(path: string, list: readonly string[] = []): string[] {
  const at = list.findIndex((id) => /^\s*(?:\*\s*)?$|[,，、;；]|\d\s+\d|[０-９]/.test(id));
  if (at === -1) return [];
  return [`${path}[${at}] does not look like an id; give one in each item, as the platform writes it, or none for all`];
}
