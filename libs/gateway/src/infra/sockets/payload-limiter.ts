import { FairShareLimiter } from '#platform';
import { relayError } from './relay-call.js';

/** A lone tenant gets half of it. */
const MAX_BYTES = 256 * 1024 * 1024;

/** Bounds the memory that the payloads of calls under way hold, and shares it between tenants. */
export class PayloadLimiter {
  private readonly limiter: FairShareLimiter;

  constructor(maxBytes = MAX_BYTES) {
    this.limiter = new FairShareLimiter(maxBytes);
  }

  /** Counts the payload's bytes until the call ends or is abandoned. Rejects as `busy` if they do not fit. */
  async run<Answer>(
    tenantId: string,
    payload: string,
    call: () => Promise<Answer>,
    abandoned?: AbortSignal,
  ): Promise<Answer> {
    let bytes = Buffer.byteLength(payload);
    if (bytes > this.limiter.available(tenantId)) throw relayError('busy', false);
    const free = (): void => {
      this.limiter.release(tenantId, bytes);
      bytes = 0;
    };
    this.limiter.take(tenantId, bytes);
    abandoned?.addEventListener('abort', free);
    try {
      return await call();
    } finally {
      abandoned?.removeEventListener('abort', free);
      free();
    }
  }
}
