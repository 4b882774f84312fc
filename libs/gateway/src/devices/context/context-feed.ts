import pLimit from 'p-limit';
import { DEVICE_LIMITS, invalidField, Json, Problem, type SnapshotFrame, type SourceReport } from '#contracts';
import type { SourceChange, StoredSource } from '../device-connections.store.js';

/** Includes disconnected sources whose last event has yet to be raised. */
const MAX_TRACKED_SOURCES = 4 * DEVICE_LIMITS.sources;

/** What the hooks left of a source's report. */
export type ScreenedReport = Omit<SourceChange, 'key' | 'digest'>;

/** The feed's I/O. If any of these rejects, the feed ends. */
export interface ContextFeedHost {
  digest(text: string): string;
  /**
   * Sends a report through the hooks. After a transient failure it pauses and returns undefined, to be called again.
   */
  screen(report: SourceReport): Promise<ScreenedReport | undefined>;
  record(change: SourceChange, isCurrent: boolean): Promise<void>;
  clear(key: string, what: 'data' | 'source'): Promise<void>;
  setPaused(paused: boolean): Promise<void>;
  onCoalesced(): void;
  onError(error: unknown): void;
}

/** One source's reports. One at a time goes through the hooks, and of those that wait only the newest is kept. */
interface SourceQueue {
  key: string;
  /** The source's id as the device sent it, or the stored one until this connection reports on it. */
  id: string;
  /** The digest of the newest report, used to skip repeats. Null if a repeat should go through the hooks again. */
  digest: string | null;
  next?: SourceReport;
  isBusy: boolean;
  isConnected: boolean;
  mayHaveData: boolean;
  /** Rises each time the source is cleared. A report that was in the hooks meanwhile is then only history. */
  clearCount: number;
}

/**
 * Keeps the stored context of a device up to date with what one connection reports.
 *
 * A device has several context sources, such as the active window, and each can change faster than hooks answer. The
 * socket must never wait for that, so each source has a queue that holds only its newest report. Reports go through the
 * hooks one at a time for each source, and what the hooks leave of them is stored.
 *
 * When the user stops sharing a source, its stored data is cleared at once, without waiting for the hooks. All writes
 * run in the order in which they were decided, so that an older report cannot bring the data back.
 */
export class ContextFeed {
  private readonly queues = new Map<string, SourceQueue>();
  private readonly draining = new Set<Promise<void>>();
  private readonly writes = pLimit(1);
  private hasEnded = false;

  constructor(
    private readonly host: ContextFeedHost,
    stored: StoredSource[],
    private paused: boolean,
  ) {
    for (const { key, digest, source } of stored)
      Object.assign(this.addQueue(key, source), { digest, mayHaveData: true, isConnected: true });
  }

  snapshot({ sources, paused = false }: SnapshotFrame): void {
    if (paused !== this.paused) void this.write(() => this.host.setPaused(paused));
    this.paused = paused;
    const listed = new Set(
      sources.filter(({ state }) => state !== 'disconnected').map(({ id }) => this.host.digest(id)),
    );
    for (const queue of this.queues.values()) if (!listed.has(queue.key)) this.disconnect(queue);
    for (const source of sources) this.report(source);
  }

  /** Throws a Problem past a limit. */
  report({ id, state, error, data }: SourceReport): void {
    if (data && Buffer.byteLength(data.text) > DEVICE_LIMITS.contextBytes) {
      throw invalidField('data', `a source's data may have ${DEVICE_LIMITS.contextBytes} bytes at most`);
    }
    const key = this.host.digest(id);
    const known = this.queues.get(key);
    if (state === 'disconnected') return known && this.disconnect(known);
    if (!known?.isConnected) this.checkRoom();
    const queue = Object.assign(known ?? this.addQueue(key, id), { id, isConnected: true });
    const report = { id, state, error, data: state === 'connected' && !this.paused ? data : undefined };
    const digest = this.digestOf(report);
    if (digest === queue.digest) return;
    if (!report.data && queue.mayHaveData) this.clear(queue, 'data');
    queue.mayHaveData = report.data !== undefined;
    this.enqueue(queue, report, digest);
  }

  /** Resolves once all that was reported so far is stored, or never will be. */
  async settled(): Promise<void> {
    await Promise.all(this.draining);
    await this.writes(() => undefined);
  }

  private checkRoom(): void {
    if ([...this.queues.values()].filter(({ isConnected }) => isConnected).length >= DEVICE_LIMITS.sources) {
      throw invalidField('id', `a device may have ${DEVICE_LIMITS.sources} sources at most`);
    }
    if (this.queues.size >= MAX_TRACKED_SOURCES)
      throw new Problem('rate_limited', 'sources come and go faster than hooks answer');
  }

  private addQueue(key: string, id: string): SourceQueue {
    const queue = { key, id, digest: null, isBusy: false, isConnected: false, mayHaveData: false, clearCount: 0 };
    this.queues.set(key, queue);
    return queue;
  }

  private digestOf(report: SourceReport): string {
    return this.host.digest(Json.of(report).minified());
  }

  private disconnect(queue: SourceQueue): void {
    if (!queue.isConnected) return;
    queue.isConnected = queue.mayHaveData = false;
    this.clear(queue, 'source');
    this.enqueue(queue, { id: queue.id, state: 'disconnected' }, null);
  }

  /** Does not wait for the hooks, and ignores their verdict: the user has stopped sharing the source. */
  private clear(queue: SourceQueue, what: 'data' | 'source'): void {
    queue.clearCount++;
    void this.write(() => this.host.clear(queue.key, what));
  }

  private enqueue(queue: SourceQueue, report: SourceReport, digest: string | null): void {
    if (queue.next) this.host.onCoalesced();
    queue.next = report;
    queue.digest = digest;
    if (queue.isBusy) return;
    const drained: Promise<void> = this.drain(queue)
      .catch((error: unknown) => this.end(error))
      .finally(() => this.draining.delete(drained));
    this.draining.add(drained);
  }

  private async drain(queue: SourceQueue): Promise<void> {
    queue.isBusy = true;
    while (queue.next && !this.hasEnded) {
      const { next: report, digest, clearCount, key } = queue;
      queue.next = undefined;
      const screened = await this.host.screen(report);
      if (!screened) {
        queue.next ??= report;
        continue;
      }
      if (screened.withheld && !queue.next) queue.digest = null;
      const isCurrent = report.state !== 'disconnected' && clearCount === queue.clearCount;
      await this.write(() =>
        this.host.record({ ...screened, key, digest: screened.withheld ? null : digest }, isCurrent),
      );
    }
    queue.isBusy = false;
    if (!queue.isConnected) this.queues.delete(queue.key);
  }

  /** One at a time, in the order in which they were decided. */
  private write(work: () => Promise<void>): Promise<void> {
    return this.writes(async () => {
      try {
        if (!this.hasEnded) await work();
      } catch (error) {
        this.end(error);
      }
    });
  }

  private end(error: unknown): void {
    if (!this.hasEnded) this.host.onError(error);
    this.hasEnded = true;
  }
}
