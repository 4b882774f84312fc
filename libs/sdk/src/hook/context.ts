import type { DataOf, EventData, HookAnswer, HookEvent, Reply, ReplyMetadata, ReplySource } from '../event-types.js';
import { MetadataMap } from '../metadata-map.js';
import { answerFor, clearReply, getReply, getReplyContent, hasReply, setReply } from '../reply.js';

/** What a hook's function is given. What it sets in `metadata` or through the reply helpers joins its answer. */
export interface HookContext<Type extends string = string> {
  type: Type;
  /** To change it, return `{ data }`. */
  data: DataOf<Type>;
  event: HookEvent<DataOf<Type>>;
  metadata: MetadataMap;
  getReply: () => Reply | undefined;
  getReplyContent: () => string | undefined;
  hasReply: () => boolean;
  setReply: (text: string, source?: ReplySource, metadata?: ReplyMetadata) => { reply: Reply };
  clearReply: () => { reply: null };
}

/** Comparing `type` narrows `data`. Events of types that `EventData` does not declare come as well. */
export type AnyHookContext = { [Type in keyof EventData]: HookContext<Type> }[keyof EventData];

type HookReturnValue = HookAnswer | null | undefined | void;

export type HookFunction<Context = AnyHookContext> = (context: Context) => HookReturnValue | Promise<HookReturnValue>;

/** A function for each type, and `*` for the rest. An event with neither is allowed. */
export type HooksByType = { [Type in keyof EventData]?: HookFunction<HookContext<Type>> } & {
  '*'?: HookFunction<HookContext>;
};

export function checkHooks(hooks: HookFunction | HooksByType): void {
  if (typeof hooks === 'function') return;
  if (typeof hooks !== 'object' || hooks === null)
    throw new TypeError('createHookHandler takes the options, and then a function or an object of functions by type');
  for (const [type, hook] of Object.entries(hooks)) {
    // Patterns are not matched. The function would never be called, and its events would be allowed unchecked.
    if (type !== '*' && type.includes('*')) throw new TypeError(`"${type}" is a pattern; name each type, or use "*"`);
    if (typeof hook !== 'function') throw new TypeError(`the hook for "${type}" must be a function`);
  }
}

export async function runHookFunction(hooks: HookFunction | HooksByType, event: HookEvent): Promise<HookAnswer> {
  const byType = (typeof hooks === 'function' ? { '*': hooks } : hooks) as Record<string, HookFunction<HookContext>>;
  const hook = byType[Object.hasOwn(byType, event.type) ? event.type : '*'];
  const metadata = new MetadataMap(event.metadata);
  const returned = await hook?.({
    type: event.type,
    data: event.data,
    event,
    metadata,
    getReply: () => getReply(event),
    getReplyContent: () => getReplyContent(event),
    hasReply: () => hasReply(event),
    setReply: (...reply) => setReply(event, ...reply),
    clearReply: () => clearReply(event),
  });
  const answer = answerFor(event, returned);
  const changes = metadata.changes();
  // A return value that is not an object is passed on unchanged, so that Hookline rejects it.
  if (Object.keys(changes).length === 0 || typeof answer !== 'object' || Array.isArray(answer)) return answer;
  return { ...answer, metadata: { ...changes, ...answer.metadata } };
}
