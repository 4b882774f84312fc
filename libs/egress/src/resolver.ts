import { lookup as getAddressInfo } from 'node:dns/promises';
import { LRUCache } from 'lru-cache';
import { lookupFailure } from './egress-error.js';

/** Gives every IPv4 and IPv6 address of a name. */
export type Lookup = (hostname: string) => Promise<readonly string[]>;

const MAX_NAMES = 10_000;
const FRESH_MS = 10_000;
const FAILURE_MS = 1000;
const FALLBACK_MS = 60 * 60 * 1000;
const SLOW_LOOKUP_MS = 500;

interface Answer {
  addresses: readonly string[];
  error?: unknown;
  at: number;
  freshMs: number;
}

export async function systemLookup(hostname: string): Promise<string[]> {
  return (await getAddressInfo(hostname, { all: true })).map(({ address }) => address);
}

/**
 * A DNS cache. System lookups share a few threads, so one slow name delays all others. Concurrent requests for a name
 * therefore share one lookup, and a name that has resolved before falls back to its previous addresses if a new lookup
 * is slow.
 */
export class Resolver {
  readonly #answers = new LRUCache<string, Answer>({ max: MAX_NAMES });
  readonly #pending = new Map<string, Promise<Answer>>();

  constructor(private readonly lookup: Lookup) {}

  async resolve(hostname: string): Promise<readonly string[]> {
    const { addresses, error } = await this.#answer(hostname);
    if (addresses.length === 0) throw lookupFailure(hostname, error);
    return addresses;
  }

  #answer(hostname: string): Answer | Promise<Answer> {
    const last = this.#answers.get(hostname);
    const ageMs = last ? performance.now() - last.at : Infinity;
    if (last && ageMs < last.freshMs) return last;
    const next = this.#pending.get(hostname) ?? this.#startLookup(hostname);
    if (!last?.addresses.length || ageMs > FALLBACK_MS) return next;
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, SLOW_LOOKUP_MS, last);
      void next.then(resolve).finally(() => clearTimeout(timer));
    });
  }

  #startLookup(hostname: string): Promise<Answer> {
    const startedAt = performance.now();
    const next = Promise.resolve(hostname)
      .then(this.lookup)
      .then(
        (addresses) => ({ addresses }),
        (error: unknown) => ({ addresses: [], error }),
      )
      .then((result) => {
        const at = performance.now();
        // A slow lookup is cached for longer, so that a slow name occupies a thread less often.
        const freshMs = (result.addresses.length > 0 ? FRESH_MS : FAILURE_MS) + 2 * (at - startedAt);
        const answer = { ...result, at, freshMs };
        this.#answers.set(hostname, answer);
        this.#pending.delete(hostname);
        return answer;
      });
    this.#pending.set(hostname, next);
    return next;
  }
}
