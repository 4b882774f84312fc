import { invalidField, Json } from '#contracts';
import { textAt, ToolCall, type ToolShape } from './tool-call.js';

export const MAX_EVENT_NAME = 80;
/** Marks an answer as Hookline's, since a `{}` from some other server must not let a call through. */
export const ADAPTER_HEADER = 'hookline-adapter';

/** How one of a coding agent's hook events maps to a Hookline event. */
export interface EventMapping {
  type: string;
  /** The field of the request that holds the message or the tool's output. */
  payloadField?: string;
  isError?: boolean;
  /** Whether the coding agent acts on a verdict for this event. If not, the request does not wait for an approval. */
  canBlock: boolean;
  /** The user or the model gets the text whatever the answer, so blocking it when no verdict can be had would protect nothing. */
  isAlreadyShown?: boolean;
  /** The event lists tool results that are about to be sent to the model. */
  isResultBatch?: boolean;
}

/** The result of the hooks and of any approval. A rewritten field is set only if a hook changed it. */
export interface AdapterDecision {
  /** Why it must not go ahead. */
  blocked?: string;
  /** Set if a person approved it: a sentence that says who. */
  approved?: string;
  toolInput?: Json;
  toolOutput?: Json;
  content?: string;
  /** The texts that the coding agent adds to a prompt, such as the files that the prompt names. */
  attachments?: Json;
  context?: string;
}

/** Translates between one coding agent's hook protocol and Hookline's events and verdicts. */
export interface Adapter {
  name: string;
  /** Gives a request's fields the names that Claude Code has for them, and drops those that must not be stored. */
  normalize?(body: Json): Json;
  mapEvent(eventName: string, body: Json): EventMapping;
  toolShape(toolName: string, body: Json): ToolShape;
  /** `body` is the request. If that could not be parsed, it is only its outline (see OutlineScanner), or empty. */
  answer(eventName: string, outcome: AdapterDecision, body: Json): object;
  /** The event to assume when a broken request does not name one. Choose the one that is guarded most strictly. */
  fallbackEvent: string;
}

export function isPreToolEvent({ type }: Pick<EventMapping, 'type'>): boolean {
  return type === 'tool.pre_execute' || type === 'permission.request';
}

/** The type of an event that has no counterpart among ours: `PreCompact` becomes `claude_code.pre_compact`. */
export function unmappedEventType(adapterName: string, eventName: string): string {
  const snake = (name: string): string =>
    name
      .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, '_')
      .replace(/\W+/g, '_')
      .toLowerCase();
  return `${snake(adapterName)}.${snake(eventName)}`;
}

/** A coding agent's hook event, translated into the fields of a Hookline event. */
export interface AdapterEvent {
  eventName: string;
  mapping: EventMapping;
  sessionKey?: string;
  data: Json;
  metadata: Json;
  tool?: ToolCall;
}

export function parseAdapterEvent(adapter: Adapter, sent: Json, userId: string | undefined): AdapterEvent {
  const eventName = textAt(sent, 'hook_event_name');
  if (!eventName || eventName.length > MAX_EVENT_NAME) {
    throw invalidField(
      'hook_event_name',
      `the body must be an object whose hook_event_name names the event in at most ${MAX_EVENT_NAME} characters`,
    );
  }
  const body = adapter.normalize?.(sent) ?? sent;
  const mapping = adapter.mapEvent(eventName, body);
  const [sessionId, cwd] = [textAt(body, 'session_id'), textAt(body, 'cwd') || undefined];
  const sessionKey = sessionId ? `${adapter.name}:${sessionId}` : undefined;
  const metadata = Json.of({ source: adapter.name, cwd, userId: userId || textAt(body, 'user_id') || undefined });
  if (!TOOL_TYPE.test(mapping.type)) {
    const data = mapping.type.startsWith('message.') ? messageData(mapping, body) : body;
    return { eventName, mapping, sessionKey, data, metadata, tool: undefined };
  }
  const toolName = textAt(body, 'tool_name');
  if (!toolName) throw invalidField('tool_name', `tool_name must name the tool on ${eventName}`);
  const tool = new ToolCall(adapter.toolShape(toolName, body), cwd);
  return { eventName, mapping, sessionKey, data: toolData(mapping, body, tool), metadata, tool };
}

const TOOL_TYPE = /^(?:tool|permission)\./;

type Changes = Map<string, Json | undefined>;

function messageData({ type, payloadField }: EventMapping, body: Json): Json {
  const changes: Changes = new Map();
  rename(body, payloadField, 'content', changes);
  return body.edit(changes.set('role', Json.of(type === 'message.receive' ? 'user' : 'assistant')));
}

function toolData({ type, payloadField, isError = false }: EventMapping, body: Json, tool: ToolCall): Json {
  const changes: Changes = new Map();
  rename(body, 'tool_name', 'toolName', changes);
  rename(body, 'tool_input', 'toolInput', changes);
  if (type === 'tool.post_execute') {
    rename(body, payloadField, 'toolOutput', changes);
    changes.set('isError', Json.of(isError));
  }
  return body.edit(changes.set('tool', tool.summarize(changes.get('toolInput') ?? body.get('toolInput'))));
}

function rename(body: Json, from: string | undefined, to: string, changes: Changes): void {
  const value = from === undefined ? undefined : body.get(from);
  if (value) changes.set(from as string, undefined).set(to, value);
}
