import { setMaxListeners } from 'node:events';
import type { Rows } from '#platform';
import type { Lease } from '../../delivery/index.js';
import type { RunRef } from './runs.store.js';

/** The run was cancelled, erased or taken by another worker: this one writes nothing more of it. */
export class RunLost extends Error {}

/** This worker is stopping, and another should go on with the run. */
export class RunHandedBack extends Error {}

/** A worker's hold on one run, and the ways in which it ends. */
export class RunLease {
  readonly id: string;
  readonly ref: Required<RunRef>;
  private readonly controller = new AbortController();
  private readonly takenAt = performance.now();
  private readonly earlierMs: number;
  private gone = false;
  private busy = 0;
  private leaving = false;

  constructor(
    { id, tenantId, activeMs }: Rows.Run,
    readonly claim: Lease,
  ) {
    this.id = id;
    this.ref = { id, tenantId, lease: claim.token };
    this.earlierMs = activeMs;
    setMaxListeners(0, this.signal);
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  /** How long the run has worked, under this lease and those before it. */
  get activeMs(): number {
    return this.earlierMs + Math.round(performance.now() - this.takenAt);
  }

  get lost(): boolean {
    return this.gone || this.claim.lost;
  }

  stop(reason: unknown): void {
    this.controller.abort(reason);
  }

  lose(): RunLost {
    const reason = new RunLost('the run is no longer held by this worker');
    this.gone = true;
    this.stop(reason);
    return reason;
  }

  /** Stops the run now, or when a tool with side effects has given its result. */
  leave({ force = false } = {}): void {
    this.leaving = true;
    if (force || this.busy === 0) this.stop(new RunHandedBack('the worker is stopping'));
  }

  async uninterrupted<Result>(work: () => Promise<Result>): Promise<Result> {
    this.busy++;
    try {
      return await work();
    } finally {
      this.busy--;
      if (this.leaving) this.leave();
    }
  }
}
