import type { Backoff } from '#contracts/backoff';

/**
 * For the link and for sources. With a factor of 2, a device would stay away after a short restart of the gateway for
 * longer than a call waits.
 */
export const RECONNECT_BACKOFF: Backoff = { firstMs: 500, maxMs: 30_000, factor: 1.4, jitter: [0.5, 1] };
