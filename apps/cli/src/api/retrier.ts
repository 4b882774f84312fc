import type { Backoff } from '#contracts/backoff';
import { CommandError } from '#contracts/command';
import { type ReconnectPolicy, retryDuringOutage } from '#sdk/http';
import { hasStatus, NoResponseError } from './api-client.js';

export const BACKOFF: Backoff = { firstMs: 100, maxMs: 2000 };
/** These errors show that nothing listens at the address. */
const NO_SERVER_CODES = new Set(['ECONNREFUSED', 'ENOTFOUND']);

/**
 * Retries calls that are safe to repeat while the server is unavailable or busy. If no server has been reached yet, the
 * address is probably wrong, so the call fails at once.
 */
export class Retrier {
  private hasReachedServer = false;
  private readonly policy: ReconnectPolicy;

  constructor(
    private readonly signal: AbortSignal,
    giveUpMs: number,
    onOutage: (failure: CommandError) => void,
  ) {
    this.policy = {
      backoff: BACKOFF,
      giveUpMs,
      isRetryable: (error): boolean => this.isRetryable(error),
      // A low rate limit can take longer than `giveUpMs` to let the next batch through.
      restartsClock: (error): boolean => hasStatus(error, 429),
      onRetry: (isFirst, error): void => {
        this.hasReachedServer = true;
        if (isFirst) onOutage(error as CommandError);
      },
    };
  }

  async call<Answer>(attempt: () => Promise<Answer>): Promise<Answer> {
    const answer = await retryDuringOutage(this.policy, attempt, this.signal);
    this.hasReachedServer = true;
    return answer;
  }

  private isRetryable(error: unknown): boolean {
    if (error instanceof NoResponseError) return this.hasReachedServer || !NO_SERVER_CODES.has(error.reason);
    const status = (error instanceof CommandError && error.status) || 0;
    return status === 408 || status === 429 || status >= 500;
  }
}
