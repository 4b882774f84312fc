import { errorMessage, type SourceReport } from '#contracts';
import { backoffMs } from '#contracts/backoff';
import { RECONNECT_BACKOFF } from '../link/link.js';
import { isSameReport } from '../link/outbox.js';
import type { Machine } from '../machine.js';
import { truncateContext, truncateText } from '../truncate.js';
import type { SourceKind } from './source.js';

const MAX_ERROR = 1000;
/** The backoff is reset only after a source has worked for this long. */
const STABLE_MS = 10_000;

interface Owner {
  machine: Machine;
  changed(previous: SourceReport): void;
  ended(): void;
}

/** One source that the user shares. It tracks the source's state, and retries it after an error. */
export class ActiveSource {
  report: SourceReport;
  private attempt?: AbortController;
  private retry?: NodeJS.Timeout;
  private failures = 0;

  constructor(
    readonly id: string,
    readonly kind: SourceKind,
    private readonly target: string,
    private readonly owner: Owner,
  ) {
    this.report = { id, state: 'disconnected' };
  }

  /** Resolves once it is connected, has failed or was stopped. */
  async start(): Promise<void> {
    if (this.attempt) return;
    clearTimeout(this.retry);
    const { signal } = (this.attempt = new AbortController());
    const startedAt = performance.now();
    const fail = (error: unknown): void => {
      if (signal.aborted) return;
      this.abortAttempt();
      this.failures = performance.now() - startedAt > STABLE_MS ? 1 : this.failures + 1;
      const delayMs = backoffMs(RECONNECT_BACKOFF, this.failures - 1);
      if (!this.kind.target?.isEphemeral) this.retry = setTimeout(() => void this.start(), delayMs);
      this.set({ state: 'error', error: truncateText(errorMessage(error), MAX_ERROR) });
    };
    const report = (data: object): void => {
      if (!signal.aborted) this.set({ state: 'connected', data: truncateContext(data) });
    };
    const end = (): void => {
      if (!signal.aborted) this.owner.ended();
    };
    // A retry stays in `error`, or a source that cannot work would raise two events each time.
    if (this.report.state !== 'error') this.set({ state: 'connecting' });
    try {
      await this.kind.connect({ machine: this.owner.machine, signal, report, fail, end }, this.target);
    } catch (error) {
      fail(error);
    }
  }

  stop(): void {
    this.abortAttempt();
    this.set({ state: 'disconnected' });
  }

  private abortAttempt(): void {
    clearTimeout(this.retry);
    this.attempt?.abort();
    this.attempt = undefined;
  }

  private set(fields: Omit<SourceReport, 'id'>): void {
    const [previous, next] = [this.report, { id: this.id, ...fields }];
    if (isSameReport(previous, next)) return;
    this.report = next;
    this.owner.changed(previous);
  }
}
