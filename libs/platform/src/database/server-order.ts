import type { Server, Target } from './target.js';

/** A refusal comes sooner than this, and so costs nothing to hear again. */
const SLOW_MS = 900;
const DEMOTED_MS = 60_000;

/** For the whole process, so that its first connection spares all of its pools the wait. */
const demotedUntil = new Map<string, number>();

const keyOf = ({ address }: Server): string => JSON.stringify(address);

/**
 * The order in which to try a URL's servers: psql's, except that one that was silent lately comes last. Waiting for
 * it would use up the time that a transaction or the queue allows for a connection.
 */
export function serversInOrder({ servers, parameters }: Target): Server[] {
  const isRandom = parameters.load_balance_hosts === 'random';
  const now = performance.now();
  return servers
    .map((server) => ({
      server,
      rank: Number((demotedUntil.get(keyOf(server)) ?? 0) > now) + (isRandom ? Math.random() : 0),
    }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ server }) => server);
}

export function noteFailure(server: Server, tookMs: number): void {
  if (tookMs >= SLOW_MS) demotedUntil.set(keyOf(server), performance.now() + DEMOTED_MS);
}
