import {
  BUILT_IN_TYPES,
  type Connection,
  HOOK_MODES,
  type HookEvent,
  Integer,
  Json,
  storedSessionKey,
  Text,
} from '#contracts';
import {
  type HookCall,
  requireConnection,
  type Decision,
  defineKind,
  type DeliveryCall,
  type HookDraft,
  SESSION_IDLE,
} from '../../kind.js';
import { delivered, giveUp, HookFailure, type Outcome, retry } from '../../outcome.js';
import { compileEventPatterns } from '../../event-patterns.js';
import type { EventUser } from '../../services.js';
import { checkOpenVikingVersion, MAX_MESSAGES, OpenVikingClient } from './client.js';
import { flattenContent, INBOUND_TYPES, OUTBOUND_TYPES, toMessage, TOOL_TYPES } from './messages.js';
import { createSpeakerNamer, toSessionId } from './names.js';
import { type Memory, recallSpeakerMemories } from './recall.js';
import { RefusedMessage, SessionSync, type SyncStep } from './session-sync.js';
import { OpenVikingError } from './transport.js';

const DEFAULT_IDLE_MS = 600_000;

export class OpenVikingConfig {
  @Text({ description: 'The name of a connection of the kind `openviking`.', min: 1, max: 200, trim: true })
  connection!: string;

  @Integer({
    description: 'Commits a session once nothing has been added to it for this long. 0: only at `session.end`.',
    min: 0,
    max: 86_400_000,
    default: DEFAULT_IDLE_MS,
  })
  commitAfterIdleMs?: number;

  @Text({
    description: "Goes before each speaker's id.",
    max: 64,
    trim: true,
    optional: true,
  })
  speakerPrefix?: string;
}

export const openVikingKind = defineKind<OpenVikingConfig>({
  name: 'openviking',
  description: "Syncs conversations to OpenViking. In blocking mode, recalls the speaker's memories as context.",
  config: OpenVikingConfig,
  modes: HOOK_MODES,
  defaultMode: 'async',
  defaults: (mode) =>
    mode === 'blocking' ? { onFailure: 'allow' } : { ordered: true, timeoutMs: 60_000, concurrency: 16 },
  onlyAddsContext: true,
  maxBatch: MAX_MESSAGES,
  async check(draft) {
    await requireConnection(draft.config, draft.services, ['openviking']);
    return warningsFor(draft);
  },
  decide,
  deliver,
});

const MAX_CONTEXT_LENGTH = 16_000;
const MAX_MEMORY_LENGTH = 8000;
/** All up to the last end of a line or a sentence. */
const WHOLE_SENTENCES = /^.*(?:\n|[.!?] |[。！？])/s;

/** Recalls what is remembered of the event's speaker. */
async function decide(call: HookCall<OpenVikingConfig>): Promise<Decision> {
  const { event } = call.envelope;
  const { users } = call.services;
  const user = users.of(event);
  const query = flattenContent(event.data.get('content'));
  if (!user || query === '') return { answer: Json.EMPTY_OBJECT };
  try {
    // OpenViking is sent the stored messages, so it knows the speaker as those show them.
    const speaker = (await getSpeakerNamer(call))(await users.asStored(user));
    const lines = formatMemories(await recallSpeakerMemories(await createOpenVikingClient(call), speaker, query));
    if (lines.length === 0) return { answer: Json.EMPTY_OBJECT };
    return { answer: Json.of({ context: `Remembered about this user:\n${lines.join('\n')}` }) };
  } catch (error) {
    throw error instanceof OpenVikingError ? new HookFailure(error.message, error.details.diagnostics) : error;
  }
}

/** The profile first, then the memories while there is room. */
function formatMemories(memories: Memory[]): string[] {
  const lines: string[] = [];
  let room = MAX_CONTEXT_LENGTH;
  for (const { text } of memories.toSorted((a, b) => Number(b.kind === 'profile') - Number(a.kind === 'profile'))) {
    const line = shorten(`- ${text.replaceAll('\n', '\n  ')}`, Math.min(room, MAX_MEMORY_LENGTH));
    room -= line.length;
    if (line !== '') lines.push(line);
  }
  return lines;
}

/** Cuts only between sentences: rules redact this text afterwards, and would not recognise half of a secret. */
function shorten(text: string, maxLength: number): string {
  return text.length <= maxLength ? text : (WHOLE_SENTENCES.exec(text.slice(0, maxLength))?.[0].trimEnd() ?? '');
}

type SyncCall = DeliveryCall<OpenVikingConfig>;

/** OpenViking lets a write wait 30 s for its session's lock. */
const MAX_GRACE_MS = 35_000;

async function deliver(call: SyncCall): Promise<Outcome> {
  if (!call.batch.some(({ event }) => isWork(toSyncStep(event)))) {
    return delivered({ response: Buffer.from('Nothing was sent: the event is no message, tool call or session.end.') });
  }
  const { sessionKey, metadata } = call.envelope.event;
  try {
    if (sessionKey !== null) return await sync(call, sessionKey);
    if (metadata.get('test')?.value === true) return await checkConnection(call);
    return giveUp('the event has no sessionKey, and OpenViking keeps messages only in sessions; post it with one');
  } catch (error) {
    if (!(error instanceof OpenVikingError)) throw error;
    const { diagnostics, effect, retryAfterMs } = error.details;
    if (error instanceof RefusedMessage) return giveUp(error.message, diagnostics);
    const afterMs = effect === 'running' ? Math.min(2 * call.timeoutMs, MAX_GRACE_MS) : retryAfterMs;
    return retry(error.message, { ...diagnostics, afterMs, uncertain: effect !== undefined });
  }
}

async function checkConnection(call: SyncCall): Promise<Outcome> {
  const client = await createOpenVikingClient(call);
  const diagnostics = await client.checkAccess();
  const { fault } = await checkOpenVikingVersion(client);
  return fault ? giveUp(fault) : delivered(diagnostics);
}

async function sync(call: SyncCall, sessionKey: string): Promise<Outcome> {
  const { hookId, config, services } = call;
  const speakerOf = await getSpeakerNamer(call);
  const steps = call.batch.map(({ event }) => {
    const user = services.users.of(event);
    return toSyncStep(event, user && speakerOf(user));
  });
  const client = await createOpenVikingClient(call);
  const { customerId } = call.envelope.event;
  const sessionId = toSessionId(services.tenantId, sessionKey, customerId);
  if (hasOnlyNamedSpeakers(call, steps)) await client.openForSpeakers(sessionId);
  const session = new SessionSync(client, sessionId, steps);
  try {
    await session.run(call.uncertain);
  } catch (error) {
    // Report the steps that succeeded. The failed event is then retried at once, at the head of the next batch, which
    // would be too soon if its request may still be running.
    if (!(error instanceof OpenVikingError) || session.done === 0 || error.details.effect === 'running') throw error;
  }
  const last = steps.slice(0, session.done).findLast(isWork);
  const idleMs = config.commitAfterIdleMs ?? DEFAULT_IDLE_MS;
  const storedKey = storedSessionKey({ customerId, sessionKey });
  if (last) await services.remind(hookId, storedKey, last.commits || idleMs === 0 ? null : idleMs);
  return { ...session.diagnostics, result: 'delivered', count: session.done };
}

/** A message with no speaker belongs to the API key's owner, so its session must be able to file memories there too. */
function hasOnlyNamedSpeakers({ batch, services }: SyncCall, steps: SyncStep[]): boolean {
  if (steps.some(({ message }) => message?.role === 'user' && !message.peer_id)) return false;
  return batch.some(({ event }, index) => steps[index]?.message && services.users.of(event));
}

function toSyncStep(event: HookEvent, speaker?: string): SyncStep {
  const commits = event.type === 'session.end' || event.type === SESSION_IDLE;
  return { eventId: event.id, message: toMessage(event, speaker), commits };
}

function isWork({ message, commits }: SyncStep): boolean {
  return commits || message !== undefined;
}

async function createOpenVikingClient(
  call: HookCall<OpenVikingConfig> & Partial<Pick<DeliveryCall<OpenVikingConfig>, 'signal' | 'beforeSend'>>,
): Promise<OpenVikingClient> {
  const { services, timeoutMs, traceHeaders, signal, beforeSend } = call;
  const connection = await getConnection(call);
  const { egress, limits } = services;
  const evidenceBytes = limits.responseBytes;
  return new OpenVikingClient({
    connection,
    egress,
    timeoutMs,
    evidenceBytes,
    headers: traceHeaders,
    signal,
    beforeSend,
  });
}

async function getSpeakerNamer(call: HookCall<OpenVikingConfig>): Promise<(user: EventUser) => string> {
  return createSpeakerNamer(call.services.users, await getConnection(call), call.config.speakerPrefix);
}

async function getConnection({ config, services }: HookCall<OpenVikingConfig>): Promise<Connection> {
  const connection = await services.connection(config.connection);
  if (connection?.kind === 'openviking') return connection;
  throw new OpenVikingError(`there is no openviking connection named ${JSON.stringify(config.connection)}; make it`);
}

type DraftSettings = Omit<HookDraft<OpenVikingConfig>, 'services'>;

const MESSAGE_TYPES = [...INBOUND_TYPES, ...OUTBOUND_TYPES];
const SYNCED_TYPES = [...MESSAGE_TYPES, ...TOOL_TYPES];

/** Warns of settings with which the hook will probably not do what its owner wants. */
function warningsFor(hook: DraftSettings): string[] {
  const takes = compileEventPatterns(hook.events);
  const warnings = hook.mode === 'blocking' ? recallWarnings(takes) : syncWarnings(hook, takes);
  return warnings.filter((warning) => warning !== false);
}

function recallWarnings(takes: (type: string) => boolean): (string | false)[] {
  const stages = MESSAGE_TYPES.filter(takes);
  return [
    !INBOUND_TYPES.some(takes) &&
      'a blocking openviking hook only recalls, by data.content; subscribe it to message.generate, and sync with an async hook',
    stages.length > 1 && `memories will be searched at each of ${stages.join(', ')}; subscribe to one of them`,
  ];
}

function syncWarnings(
  { events, mode, ordered, config }: DraftSettings,
  takes: (type: string) => boolean,
): (string | false)[] {
  const useful = [...SYNCED_TYPES, 'session.end'];
  const idle = events.filter((pattern) => !useful.some(compileEventPatterns([pattern])));
  const others = BUILT_IN_TYPES.filter((type) => takes(type) && !useful.includes(type));
  const repeats = [INBOUND_TYPES, OUTBOUND_TYPES, TOOL_TYPES].map((group) => group.filter(takes));
  return [
    !SYNCED_TYPES.some(takes) && 'no message will reach OpenViking; subscribe to message.generate',
    idle.length > 0 && `${idle.join(', ')} will be passed over: only messages, tool calls and session.end are synced`,
    events.includes('*') && `${others.join(', ')} and custom types will be passed over`,
    ...repeats.map(
      (types) => types.length > 1 && `what passes through ${types.join(' and ')} is stored once for each; keep one`,
    ),
    config.commitAfterIdleMs === 0 &&
      !takes('session.end') &&
      'sessions will never be committed, so nothing is remembered; subscribe to session.end or set commitAfterIdleMs',
    !ordered &&
      `messages may arrive out of order, or after the commit, unless the hook is ${mode === 'async' ? '' : 'async and '}ordered`,
  ];
}
