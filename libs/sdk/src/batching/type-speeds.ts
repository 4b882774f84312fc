import type { EventAnswer } from '../event-types.js';

/** Hooks that take this long together would hold up the rest of a batch. */
const SLOW_HOOKS_MS = 10;
/**
 * A type stays slow for many times as long as its hooks took, because a slow hook with a filter may show in few answers.
 * In proportion, so that one stall of a busy server does not end batching for long.
 */
const STAYS_SLOW_FACTOR = 500;
const MAX_STAYS_SLOW_MS = 600_000;
const MAX_TYPES = 1000;

/**
 * `probing`: the type's first event is on its way. `unanswered`: that one has failed or is taking long, or a later one
 * got no answer in time.
 */
export type Speed = 'probing' | 'unanswered' | 'quick' | 'slow';

/** Learns from the answers which types of event wait for a slow hook. */
export class TypeSpeeds {
  readonly #types = new Map<string, { speed: Speed; until: number }>();

  /** Undefined for a type of which nothing is known. */
  get(type: string): Speed | undefined {
    const known = this.#types.get(type);
    return known && known.until > Date.now() ? known.speed : undefined;
  }

  /** Returns false if the type needs none. */
  startProbe(type: string): boolean {
    if (this.get(type)) return false;
    this.#set(type, 'probing');
    return true;
  }

  endProbe(type: string): void {
    if (this.get(type) === 'probing') this.#set(type, 'unanswered');
  }

  markUnanswered(type: string): void {
    if (this.get(type) === 'quick') this.#set(type, 'unanswered');
  }

  learn(type: string, answer: EventAnswer | undefined): void {
    if (!Array.isArray(answer?.hooks)) return;
    const ms = answer.hooks.reduce((sum, { durationMs }) => sum + durationMs, 0);
    const slowUntil = this.get(type) === 'slow' ? (this.#types.get(type)?.until ?? 0) : 0;
    const staysMs = Math.min(ms * STAYS_SLOW_FACTOR, MAX_STAYS_SLOW_MS);
    if (ms >= SLOW_HOOKS_MS) this.#set(type, 'slow', Math.max(slowUntil, Date.now() + staysMs));
    else if (slowUntil === 0) this.#set(type, 'quick');
  }

  #set(type: string, speed: Speed, until = Infinity): void {
    if (this.#types.size >= MAX_TYPES && !this.#types.has(type)) this.#types.clear();
    this.#types.set(type, { speed, until });
  }
}
