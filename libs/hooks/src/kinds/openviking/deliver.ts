import type { HookEvent } from '#contracts';
import { type DeliveryCall, SESSION_IDLE } from '../../kind.js';
import { delivered, giveUp, type Outcome, retry } from '../../outcome.js';
import { checkOpenVikingVersion } from './check-version.js';
import { clientFor, speakersFor } from './client-for.js';
import { messageOf } from './messages.js';
import { sessionIdOf } from './names.js';
import { OpenVikingError } from './openviking-error.js';
import { DEFAULT_IDLE_MS, type OpenVikingConfig } from './openviking.config.js';
import { RefusedMessage, SessionSync, type Step } from './session-sync.js';

type SyncCall = DeliveryCall<OpenVikingConfig>;

/** OpenViking lets a write wait 30 s for its session's lock. */
const MAX_GRACE_MS = 35_000;

export async function deliver(call: SyncCall): Promise<Outcome> {
  if (!call.batch.some(({ event }) => isWork(stepOf(event)))) {
    return delivered({ response: Buffer.from('Nothing was sent: the event is no message, tool call or session.end.') });
  }
  const { sessionKey, metadata } = call.envelope.event;
  try {
    if (sessionKey !== null) return await sync(call, sessionKey);
    if (metadata.get('test')?.value === true) return await checkConnection(call);
    return giveUp('the event has no sessionKey, and OpenViking keeps messages only in sessions; post it with one');
  } catch (error) {
    if (!(error instanceof OpenVikingError)) throw error;
    const { evidence, effect, retryAfterMs } = error.details;
    if (error instanceof RefusedMessage) return giveUp(error.message, evidence);
    const afterMs = effect === 'running' ? Math.min(2 * call.timeoutMs, MAX_GRACE_MS) : retryAfterMs;
    return retry(error.message, { ...evidence, afterMs, uncertain: effect !== undefined });
  }
}

async function checkConnection(call: SyncCall): Promise<Outcome> {
  const client = await clientFor(call);
  const evidence = await client.checkAccess();
  const { fault } = await checkOpenVikingVersion(client);
  return fault ? giveUp(fault) : delivered(evidence);
}

async function sync(call: SyncCall, sessionKey: string): Promise<Outcome> {
  const { hookId, config, services } = call;
  const speakerOf = await speakersFor(call);
  const steps = call.batch.map(({ event }) => {
    const user = services.users.of(event);
    return stepOf(event, user && speakerOf(user));
  });
  const client = await clientFor(call);
  const sessionId = sessionIdOf(services.tenantId, sessionKey);
  if (isAmongSpeakers(call, steps)) await client.openForSpeakers(sessionId);
  const session = new SessionSync(client, sessionId, steps);
  try {
    await session.run(call.uncertain);
  } catch (error) {
    // The event that failed meets its failure again as the head, at once; that is too soon if it may still be running.
    if (!(error instanceof OpenVikingError) || session.done === 0 || error.details.effect === 'running') throw error;
  }
  const last = steps.slice(0, session.done).findLast(isWork);
  const idleMs = config.commitAfterIdleMs ?? DEFAULT_IDLE_MS;
  if (last) await services.remind(hookId, sessionKey, last.commits || idleMs === 0 ? null : idleMs);
  return { ...session.evidence, result: 'delivered', count: session.done };
}

/** What is said with no speaker belongs to the key's owner, so its session must be able to file memories there. */
function isAmongSpeakers({ batch, services }: SyncCall, steps: Step[]): boolean {
  if (steps.some(({ message }) => message?.role === 'user' && !message.peer_id)) return false;
  return batch.some(({ event }, index) => steps[index]?.message && services.users.of(event));
}

function stepOf(event: HookEvent, speaker?: string): Step {
  const commits = event.type === 'session.end' || event.type === SESSION_IDLE;
  return { eventId: event.id, message: messageOf(event, speaker), commits };
}

function isWork({ message, commits }: Step): boolean {
  return commits || message !== undefined;
}
