import { setTimeout as sleep } from 'node:timers/promises';
import { DEVICE_LIMITS, type ResultFrame, type SourceReport, stringify } from '#contracts';

/**
 * A token bucket. Its rate plus its burst stays under the gateway's limit, with room for frames that arrive in a bunch.
 */
const PER_SECOND = DEVICE_LIMITS.framesPerSecond / 2;
const BURST = DEVICE_LIMITS.framesPerSecond / 5;

export interface SharedState {
  paused: boolean;
  /** Reports are immutable: a change makes a new object. */
  sources: readonly SourceReport[];
}

/**
 * Sends one connection's results and context, under the rate limit. Results are queued, but context is not: each frame
 * is built from the current state just before it is sent. So a slow connection skips intermediate states, and never
 * sends what the user has since stopped sharing.
 */
export class Outbox {
  private readonly results: string[] = [];
  /** The last report sent for each source, least recently sent first. */
  private sent = new Map<string, SourceReport>();
  private sentPaused?: boolean;
  private tokens = BURST;
  private filledAt = performance.now();
  private resultsFirst = false;
  private isSending = false;
  private isClosed = false;

  constructor(
    private readonly shared: () => SharedState,
    private readonly send: (text: string) => Promise<void>,
  ) {}

  answer(result: ResultFrame): void {
    this.results.push(stringify({ type: 'result', ...result }));
    this.flush();
  }

  flush(): void {
    if (!this.isSending) void this.drain();
  }

  close(): void {
    this.isClosed = true;
  }

  private async drain(): Promise<void> {
    this.isSending = true;
    while (!this.isClosed) {
      const now = performance.now();
      this.tokens = Math.min(BURST, this.tokens + ((now - this.filledAt) * PER_SECOND) / 1000);
      this.filledAt = now;
      if (this.tokens < 1) {
        await sleep(((1 - this.tokens) * 1000) / PER_SECOND);
        continue;
      }
      const text = (this.resultsFirst ? this.results.shift() : undefined) ?? this.context() ?? this.results.shift();
      if (text === undefined) break;
      this.resultsFirst = !this.resultsFirst;
      this.tokens--;
      await this.send(text);
    }
    this.isSending = false;
  }

  private context(): string | undefined {
    const { paused, sources: all } = this.shared();
    const sources = all.filter(({ state }) => state !== 'disconnected');
    const current = new Map(sources.map((source) => [source.id, source]));
    if (paused !== this.sentPaused) {
      [this.sentPaused, this.sent] = [paused, current];
      return stringify({ type: 'snapshot', sources, paused });
    }
    // Removed sources go first, so that the gateway never counts more sources than there are.
    const id =
      [...this.sent.keys()].find((each) => !current.has(each)) ??
      [...current.keys()].find((each) => !this.sent.has(each)) ??
      [...this.sent.keys()].find((each) => !isSameReport(this.sent.get(each)!, current.get(each)!));
    if (id === undefined) return undefined;
    const report = current.get(id);
    this.sent.delete(id);
    if (report) this.sent.set(id, report);
    return stringify({ type: 'source', ...(report ?? { id, state: 'disconnected' }) });
  }
}

export function isSameReport(a: SourceReport, b: SourceReport): boolean {
  return a.state === b.state && a.error === b.error && a.data?.text === b.data?.text;
}
