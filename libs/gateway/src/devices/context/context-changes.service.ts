import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable } from '@nestjs/common';
import { DEVICE_LIMITS, Json, Problem, type SourceReport } from '#contracts';
import type { ChainResult } from '#hooks';
import { isDatabaseUnavailable, type Log, Metrics, storableText, Vault } from '#platform';
import { EventPublisherService, IngestService } from '../../events/index.js';
import { CLOSE, isTransient, LOG } from '../../infra/index.js';
import { ConfigCacheStore } from '../../tenancy/index.js';
import { closeAsRevoked, type ConnectedDevice } from '../connected-devices.service.js';
import { DeviceConnectionsStore, type StoredSource } from '../device-connections.store.js';
import { ContextFeed, type ScreenedReport } from './context-feed.js';
import { sessionOfDevice } from './device-context.store.js';

const RETRY_MS = 500;
/** How long a device's last changes are retried after it has disconnected. */
const RETRY_AFTER_CLOSE_MS = 60_000;
/** Twice the limit, since a redaction's replacement may be longer than the text that it hides. */
const MAX_STORED_BYTES = 2 * DEVICE_LIMITS.contextBytes;
const MAX_TEXT_LENGTH = 2048;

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

  createFeed(device: ConnectedDevice, stored: StoredSource[], paused: boolean): ContextFeed {
    let deadline = device.socket.closed.aborted ? 0 : Infinity;
    device.socket.closed.addEventListener('abort', () => (deadline = performance.now() + RETRY_AFTER_CLOSE_MS));
    const pauseIfTransient = async (error: unknown): Promise<undefined> => {
      if (!isTransient(error) || performance.now() > deadline) throw error;
      return sleep(RETRY_MS * (0.5 + Math.random()), undefined, { ref: false });
    };
    const write = async (attempt: () => Promise<boolean>): Promise<void> => {
      let isOwn: boolean | undefined;
      while (isOwn === undefined) isOwn = await attempt().catch(pauseIfTransient);
      if (!isOwn) throw new Problem('wrong_state', 'this connection is no longer known');
    };
    return new ContextFeed(
      {
        digest: (text): string => this.vault.digest(`${device.deviceId} ${text}`).toString('base64url', 0, 24),
        screen: (report): Promise<ScreenedReport | undefined> => this.screen(device, report).catch(pauseIfTransient),
        record: (change, isCurrent): Promise<void> => write(() => this.store.record(device, change, isCurrent)),
        clear: (key, what): Promise<void> => write(() => this.store.clear(device, key, what)),
        setPaused: (isPaused): Promise<void> => write(() => this.store.setPaused(device, isPaused)),
        onCoalesced: (): void => this.metrics.contextChanges.inc({ result: 'coalesced' }),
        onError: (error): void => this.closeAfterError(device, error),
      },
      stored,
      paused,
    );
  }

  private async screen(device: ConnectedDevice, report: SourceReport): Promise<ScreenedReport> {
    const screened = await this.raise(device, report).catch((error: unknown) => {
      // The event was refused, perhaps by a lowered size limit. Withhold the source, or its older data would look current.
      if (error instanceof Problem && (error.status === 400 || error.status === 413))
        return withheldReport(report, null);
      throw error;
    });
    this.metrics.contextChanges.inc({ result: screened.withheld ? 'withheld' : 'stored' });
    return screened;
  }

  private async raise({ deviceId, name, key }: ConnectedDevice, report: SourceReport): Promise<ScreenedReport> {
    const { tenantId } = key;
    const config = this.configs.cached(tenantId) ?? (await this.configs.current(tenantId)) ?? key.config;
    key.recheck(config);
    const data = eventData(report);
    const validated = await this.publisher.validate(tenantId, {
      type: 'context.changed',
      producerId: deviceId,
      sessionKey: sessionOfDevice(deviceId),
      actor: { type: 'device', id: deviceId, name },
      data,
      metadata: Json.of({ deviceId }),
    });
    const { result } = await this.ingest.acceptWithContext({ ...key, config }, validated, Buffer.byteLength(data.text));
    return fromChainResult(result, report);
  }

  /** Nothing is lost by closing the socket, since a device sends a full snapshot when it connects again. */
  private closeAfterError({ deviceId, socket }: ConnectedDevice, error: unknown): void {
    if (!(error instanceof Problem) && !isDatabaseUnavailable(error))
      this.log.error({ err: error, deviceId }, "could not store a device's context");
    if (socket.closed.aborted) return;
    // A deleted device that was told to connect again would come back as a new one.
    void this.store
      .findAuthorized([deviceId])
      .catch(() => undefined)
      .then((authorized) =>
        authorized?.size === 0
          ? closeAsRevoked(socket)
          : socket.close(CLOSE.tryLater, 'the context could not be stored; connect again'),
      );
  }
}

/** The data of a `context.changed` event. The id and the error are in it so that hooks can redact them too. */
function eventData({ id, state, error, data }: SourceReport): Json {
  return Json.of({ source: id, state, error, data });
}

/**
 * Stands in for a report that the hooks did not allow. It keeps only the source's kind, not even the target in its id.
 */
function withheldReport({ id, state }: SourceReport, eventId: string | null): ScreenedReport {
  return { eventId, source: sourceKind(id), state, error: null, data: null, withheld: true };
}

/** What the hooks left of a report, in the masked copy if there is one. */
function fromChainResult(result: ChainResult, report: SourceReport): ScreenedReport {
  const { id: eventId, data: left } = (result.stored ?? result).event;
  const data = left.get('data');
  const isAllowed = result.verdict === 'allow' || result.verdict === 'mute';
  const isUsable = left.kind === 'object' && Buffer.byteLength(data?.text ?? '') <= MAX_STORED_BYTES;
  if (!isAllowed || !isUsable) return withheldReport(report, eventId);
  return {
    eventId,
    source: storableField(left.get('source')) ?? sourceKind(report.id),
    state: report.state,
    error: storableField(left.get('error')),
    data: report.data && data && data.kind !== 'null' ? data.text : null,
    withheld: false,
  };
}

function sourceKind(id: string): string {
  return /^[\w-]{1,32}(?=:|$)/.exec(id)?.[0] ?? 'source';
}

/** A hook may have written what a text column cannot hold. */
function storableField(field: Json | undefined): string | null {
  const value = field?.value;
  return typeof value === 'string' ? storableText(value, MAX_TEXT_LENGTH) : null;
}
