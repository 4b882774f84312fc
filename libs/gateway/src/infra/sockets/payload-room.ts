import { Budget } from '#platform';
import { relayError } from './relay-call.js';

/** A lone tenant gets half of it. */
const MAX_BYTES = 256 * 1024 * 1024;

/** Bounds the memory that the payloads of calls under way hold, and shares it between tenants. */
export class PayloadRoom {
  private readonly budget: Budget;

  constructor(maxBytes = MAX_BYTES) {
    this.budget = new Budget(maxBytes);
  }

  /** Holds the payload's room until the call ends or is abandoned. Rejects as `busy` where there is none. */
  async carry<Answer>(
    tenantId: string,
    payload: string,
    call: () => Promise<Answer>,
    abandoned?: AbortSignal,
  ): Promise<Answer> {
    let bytes = Buffer.byteLength(payload);
    if (bytes > this.budget.room(tenantId)) throw relayError('busy', false);
    const free = (): void => {
      this.budget.give(tenantId, bytes);
      bytes = 0;
    };
    this.budget.take(tenantId, bytes);
    abandoned?.addEventListener('abort', free);
    try {
      return await call();
    } finally {
      abandoned?.removeEventListener('abort', free);
      free();
    }
  }
}
