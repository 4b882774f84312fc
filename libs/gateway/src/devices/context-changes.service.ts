import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable } from '@nestjs/common';
import { Json, Problem, type SourceReport } from '#contracts';
import { isDatabaseUnavailable, type Log, Metrics, Vault } from '#platform';
import { IngestService, EventPublisherService } from '../events/index.js';
import { CLOSE, LOG, isTransient } from '../infra/index.js';
import { ConfigCacheStore } from '../tenancy/index.js';
import { closeAsRevoked, type ConnectedDevice } from './connected-device.js';
import { eventData, judgedBy, withheld } from './context-event.js';
import { ContextFeed, type Judged } from './context-feed.js';
import { DeviceConnectionsStore, type StoredSource } from './device-connections.store.js';
import { sessionOfDevice } from './device-context.store.js';

const RETRY_MS = 500;
/** How long a device's last changes are still tried after it has gone. */
const PATIENCE_MS = 60_000;

/** Turns what devices report into `context.changed` events, and stores what the hooks leave of them. */
@Injectable()
export class ContextChangesService {
  constructor(
    private readonly store: DeviceConnectionsStore,
    private readonly configs: ConfigCacheStore,
    private readonly publisher: EventPublisherService,
    private readonly ingest: IngestService,
    private readonly vault: Vault,
    private readonly metrics: Metrics,
    @Inject(LOG) private readonly log: Log,
  ) {}

  feedFor(device: ConnectedDevice, stored: StoredSource[], paused: boolean): ContextFeed {
    let deadline = device.socket.closed.aborted ? 0 : Infinity;
    device.socket.closed.addEventListener('abort', () => (deadline = performance.now() + PATIENCE_MS));
    const outwait = async (error: unknown): Promise<undefined> => {
      if (!isTransient(error) || performance.now() > deadline) throw error;
      return sleep(RETRY_MS * (0.5 + Math.random()), undefined, { ref: false });
    };
    const write = async (attempt: () => Promise<boolean>): Promise<void> => {
      let isOwn: boolean | undefined;
      while (isOwn === undefined) isOwn = await attempt().catch(outwait);
      if (!isOwn) throw new Problem('wrong_state', 'this connection is no longer known');
    };
    return new ContextFeed(
      {
        digest: (text): string => this.vault.digest(`${device.deviceId} ${text}`).toString('base64url', 0, 24),
        judge: (report): Promise<Judged | undefined> => this.judge(device, report).catch(outwait),
        record: (change, isCurrent): Promise<void> => write(() => this.store.record(device, change, isCurrent)),
        clear: (key, what): Promise<void> => write(() => this.store.clear(device, key, what)),
        setPaused: (isPaused): Promise<void> => write(() => this.store.setPaused(device, isPaused)),
        onCoalesced: (): void => this.metrics.contextChanges.inc({ result: 'coalesced' }),
        onError: (error): void => this.giveUp(device, error),
      },
      stored,
      paused,
    );
  }

  private async judge(device: ConnectedDevice, report: SourceReport): Promise<Judged> {
    const judged = await this.raise(device, report).catch((error: unknown) => {
      // Such as past a lowered limit on events. Older data must not pass for current.
      if (error instanceof Problem && (error.status === 400 || error.status === 413)) return withheld(report, null);
      throw error;
    });
    this.metrics.contextChanges.inc({ result: judged.withheld ? 'withheld' : 'stored' });
    return judged;
  }

  private async raise({ deviceId, name, key }: ConnectedDevice, report: SourceReport): Promise<Judged> {
    const { tenantId } = key;
    const config = this.configs.cached(tenantId) ?? (await this.configs.current(tenantId)) ?? key.config;
    key.recheck(config);
    const data = eventData(report);
    const arrival = await this.publisher.validate(tenantId, {
      type: 'context.changed',
      producerId: deviceId,
      sessionKey: sessionOfDevice(deviceId),
      actor: { type: 'device', id: deviceId, name },
      data,
      metadata: Json.of({ deviceId }),
    });
    const passage = this.ingest.createContext(config, arrival);
    await this.ingest.acceptContext({ ...key, config }, passage, Buffer.byteLength(data.text));
    return judgedBy(passage.result, report);
  }

  /** A device that connects again sends a snapshot, so nothing is lost. */
  private giveUp({ deviceId, socket }: ConnectedDevice, error: unknown): void {
    if (!(error instanceof Problem) && !isDatabaseUnavailable(error))
      this.log.error({ err: error, deviceId }, "could not store a device's context");
    if (socket.closed.aborted) return;
    // A deleted device that was told to connect again would come back as a new one.
    void this.store
      .admitted([deviceId])
      .catch(() => undefined)
      .then((admitted) =>
        admitted?.size === 0
          ? closeAsRevoked(socket)
          : socket.close(CLOSE.tryLater, 'the context could not be stored; connect again'),
      );
  }
}
