import { setTimeout as sleep } from 'node:timers/promises';
import { NoAnswer } from './api.js';
import { Failure } from './failure.js';

const FIRST_WAIT_MS = 100;
const LONGEST_WAIT_MS = 2000;
/** These show that the request went nowhere. */
const NOT_THERE = new Set(['ECONNREFUSED', 'ENOTFOUND']);

export function backoff(failures: number): number {
  return Math.min(FIRST_WAIT_MS * 2 ** failures, LONGEST_WAIT_MS);
}

/** Repeats calls that are safe to repeat while the server is away or busy. One that was never there fails at once. */
export class Patience {
  private wasThere = false;

  constructor(
    private readonly signal: AbortSignal,
    private readonly giveUpMs: number,
    private readonly onWait: (failure: Failure) => void,
  ) {}

  async call<Answer>(attempt: () => Promise<Answer>): Promise<Answer> {
    let since: number | undefined;
    for (let failures = 0; ; failures++) {
      try {
        const answer = await attempt();
        this.wasThere = true;
        return answer;
      } catch (error) {
        if (!(error instanceof Failure) || !this.mayPass(error)) throw error;
        // A low rate limit can take longer than that to let the next batch through.
        since = error.status === 429 ? performance.now() : (since ?? performance.now());
        if (performance.now() - since > this.giveUpMs) throw error;
        if (failures === 0) this.onWait(error);
        this.wasThere = true;
        await sleep(backoff(failures), undefined, { signal: this.signal });
      }
    }
  }

  private mayPass(failure: Failure): boolean {
    if (failure instanceof NoAnswer) return this.wasThere || !NOT_THERE.has(failure.reason);
    const { status = 0 } = failure;
    return status === 408 || status === 429 || status >= 500;
  }
}
