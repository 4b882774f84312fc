import { HooklineError, isPassing } from './error.js';
import { backoffMs, Deadline, pause } from './timing.js';
import { type Call, checkNumbers, type Transport } from './transport.js';

/** Short enough for a proxy's usual limit on a silent request. */
const POLL_SECONDS = 25;
/** Some answers come at once, as for a run that waits for a person. */
export const MIN_POLL_MS = 500;

export interface WaitOptions {
  signal?: AbortSignal;
  /** For the whole wait, which has no limit by default. A run or a message goes on afterwards. */
  timeoutMs?: number;
}

/** Lets a wait or a stream outlast a restart: it counts the time since Hookline was last heard. */
export class Outage {
  readonly #transport: Transport;
  #since?: number;
  #failures = 0;

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  end(): void {
    this.#since = undefined;
    this.#failures = 0;
  }

  /** Pauses before the next try, or throws the error if there should be none. */
  async bear(error: unknown, signal?: AbortSignal): Promise<void> {
    const { reconnectMs, retryDelayMs } = this.#transport;
    this.#since ??= performance.now();
    const leftMs = this.#since + reconnectMs - performance.now();
    if (!isPassing(error) || leftMs <= (error.retryAfterMs ?? 0)) throw error;
    await pause(Math.min(backoffMs(retryDelayMs, this.#failures++, error.retryAfterMs), leftMs), signal);
  }
}

/** One long poll that is answered. */
export async function poll<Answer>(
  transport: Transport,
  call: Omit<Call, 'method'> & { method?: string },
): Promise<Answer> {
  const outage = new Outage(transport);
  const query = { wait: POLL_SECONDS, ...call.query };
  for (;;) {
    try {
      return await transport.call<Answer>({ method: 'GET', ...call, query, maxRetries: 0 });
    } catch (error) {
      await outage.bear(error, call.signal);
    }
  }
}

/** Asks for a thing until its status is none of `open`. */
export async function waitFor<Thing extends { status: string }>(
  transport: Transport,
  route: string,
  id: string,
  open: Thing['status'][],
  { timeoutMs = Infinity, signal }: WaitOptions,
  method = 'GET',
): Promise<Thing> {
  checkNumbers({ timeoutMs });
  const late = (): Error => new HooklineError('wait_timeout', `${id} had not ended after ${timeoutMs} ms`);
  const deadline = new Deadline(timeoutMs, signal, late);
  try {
    for (;;) {
      const askedAt = performance.now();
      const thing = await poll<Thing>(transport, { method, route, path: { id }, signal: deadline.signal });
      if (!open.includes(thing.status)) return thing;
      await pause(Math.max(0, askedAt + MIN_POLL_MS - performance.now()), deadline.signal);
    }
  } finally {
    deadline.end();
  }
}
