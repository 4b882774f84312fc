import pLimit from 'p-limit';
import { DEVICE_LIMITS, invalidField, Json, Problem, type SnapshotFrame, type SourceReport } from '#contracts';
import type { SourceChange, StoredSource } from './device-connections.store.js';

/** With those that were disconnected, and whose event is still to be raised. */
const MAX_LANES = 4 * DEVICE_LIMITS.sources;

export type Judged = Omit<SourceChange, 'key' | 'digest'>;

/** A rejection of any of these ends the feed, except where it says otherwise. */
export interface FeedHost {
  digest(text: string): string;
  /** Passes a report through the hooks. Undefined, after a pause, when that cannot be done now. */
  judge(report: SourceReport): Promise<Judged | undefined>;
  record(change: SourceChange, isCurrent: boolean): Promise<void>;
  clear(key: string, what: 'data' | 'source'): Promise<void>;
  setPaused(paused: boolean): Promise<void>;
  onCoalesced(): void;
  onError(error: unknown): void;
}

/** One source's changes, of which one at a time is with the hooks and only the newest waits. */
interface Lane {
  key: string;
  /** As the device sent it, or as it is stored if this connection has not heard of it. */
  id: string;
  /** Of the newest report, unless a repeat of that should be judged again. */
  digest: string | null;
  next?: SourceReport;
  isBusy: boolean;
  isConnected: boolean;
  mayHaveData: boolean;
  /** Counts the times that it was cleared. What was with the hooks meanwhile is no longer current. */
  clearings: number;
}

/** Takes one connection's reports without ever waiting, and brings the stored context up to them. */
export class ContextFeed {
  private readonly lanes = new Map<string, Lane>();
  private readonly draining = new Set<Promise<void>>();
  private readonly writes = pLimit(1);
  private hasEnded = false;

  constructor(
    private readonly host: FeedHost,
    stored: StoredSource[],
    private paused: boolean,
  ) {
    for (const { key, digest, source } of stored)
      Object.assign(this.addLane(key, source), { digest, mayHaveData: true, isConnected: true });
  }

  snapshot({ sources, paused = false }: SnapshotFrame): void {
    if (paused !== this.paused) void this.write(() => this.host.setPaused(paused));
    this.paused = paused;
    const listed = new Set(
      sources.filter(({ state }) => state !== 'disconnected').map(({ id }) => this.host.digest(id)),
    );
    for (const lane of this.lanes.values()) if (!listed.has(lane.key)) this.disconnect(lane);
    for (const source of sources) this.report(source);
  }

  /** Throws a Problem past a limit. */
  report({ id, state, error, data }: SourceReport): void {
    if (data && Buffer.byteLength(data.text) > DEVICE_LIMITS.contextBytes) {
      throw invalidField('data', `a source's data may have ${DEVICE_LIMITS.contextBytes} bytes at most`);
    }
    const key = this.host.digest(id);
    const known = this.lanes.get(key);
    if (state === 'disconnected') return known && this.disconnect(known);
    if (!known?.isConnected) this.checkRoom();
    const lane = Object.assign(known ?? this.addLane(key, id), { id, isConnected: true });
    const report = { id, state, error, data: state === 'connected' && !this.paused ? data : undefined };
    const digest = this.digestOf(report);
    if (digest === lane.digest) return;
    if (!report.data && lane.mayHaveData) this.clear(lane, 'data');
    lane.mayHaveData = report.data !== undefined;
    this.queue(lane, report, digest);
  }

  /** Resolves once all that was reported so far is stored, or never will be. */
  async settled(): Promise<void> {
    await Promise.all(this.draining);
    await this.writes(() => undefined);
  }

  private checkRoom(): void {
    if ([...this.lanes.values()].filter(({ isConnected }) => isConnected).length >= DEVICE_LIMITS.sources) {
      throw invalidField('id', `a device may have ${DEVICE_LIMITS.sources} sources at most`);
    }
    if (this.lanes.size >= MAX_LANES) throw new Problem('rate_limited', 'sources come and go faster than hooks answer');
  }

  private addLane(key: string, id: string): Lane {
    const lane = { key, id, digest: null, isBusy: false, isConnected: false, mayHaveData: false, clearings: 0 };
    this.lanes.set(key, lane);
    return lane;
  }

  private digestOf(report: SourceReport): string {
    return this.host.digest(Json.of(report).minified());
  }

  private disconnect(lane: Lane): void {
    if (!lane.isConnected) return;
    lane.isConnected = lane.mayHaveData = false;
    this.clear(lane, 'source');
    this.queue(lane, { id: lane.id, state: 'disconnected' }, null);
  }

  /** At once, and whatever the hooks will say: the user has stopped sharing it. */
  private clear(lane: Lane, what: 'data' | 'source'): void {
    lane.clearings++;
    void this.write(() => this.host.clear(lane.key, what));
  }

  private queue(lane: Lane, report: SourceReport, digest: string | null): void {
    if (lane.next) this.host.onCoalesced();
    lane.next = report;
    lane.digest = digest;
    if (lane.isBusy) return;
    const drained: Promise<void> = this.drain(lane)
      .catch((error: unknown) => this.end(error))
      .finally(() => this.draining.delete(drained));
    this.draining.add(drained);
  }

  private async drain(lane: Lane): Promise<void> {
    lane.isBusy = true;
    while (lane.next && !this.hasEnded) {
      const { next: report, digest, clearings, key } = lane;
      lane.next = undefined;
      const judged = await this.host.judge(report);
      if (!judged) {
        lane.next ??= report;
        continue;
      }
      if (judged.withheld && !lane.next) lane.digest = null;
      const isCurrent = report.state !== 'disconnected' && clearings === lane.clearings;
      await this.write(() => this.host.record({ ...judged, key, digest: judged.withheld ? null : digest }, isCurrent));
    }
    lane.isBusy = false;
    if (!lane.isConnected) this.lanes.delete(lane.key);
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
