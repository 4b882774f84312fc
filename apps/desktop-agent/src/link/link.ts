import { setTimeout as sleep } from 'node:timers/promises';
import type { GatewayFrame, HelloFrame, ResultFrame } from '#contracts';
import { type Backoff, backoffMs } from '#contracts/backoff';
import { CommandError } from '#contracts/command';
import { Connection, type Credentials } from './connection.js';
import { Outbox, type SharedState } from './outbox.js';

/** The backoff is reset only after a connection has lasted this long. */
const STABLE_MS = 10_000;

/**
 * For the link and for sources. With a factor of 2, a device would stay away after a short restart of the gateway for
 * longer than a call waits.
 */
export const RECONNECT_BACKOFF: Backoff = { firstMs: 500, maxMs: 30_000, factor: 1.4, jitter: [0.5, 1] };

export interface LinkStatus {
  /** It reconnects when `offline`, and not when `stopped`. */
  state: 'connecting' | 'online' | 'offline' | 'stopped';
  url?: string;
  /** Set once the gateway has sent its first `welcome`. */
  deviceId?: string;
  reason?: string;
}

export interface LinkHost {
  hello(): Promise<HelloFrame>;
  shared(): SharedState;
  /** `answer` sends on the connection that the frame came on, and does nothing if that has closed. */
  receive(frame: Exclude<GatewayFrame, { type: 'welcome' }>, answer: (result: ResultFrame) => void): void;
  changed(status: LinkStatus): void;
}

/** Keeps the device connected to the gateway, and reconnects with backoff. */
export class Link {
  private outbox?: Outbox;
  private deviceId?: string;

  constructor(
    private readonly credentials: Credentials,
    private readonly host: LinkHost,
  ) {}

  /** Runs until the signal aborts. Throws a CommandError if the gateway rejects this device for good. */
  async run(signal: AbortSignal): Promise<void> {
    this.setState('connecting');
    for (let retries = 0; ; retries++) {
      const hello = await this.host.hello();
      if (signal.aborted) break;
      const { cause, lastedMs } = await this.connectOnce(hello, signal);
      if (signal.aborted) break;
      this.setState(cause instanceof CommandError ? 'stopped' : 'offline', cause.message);
      if (cause instanceof CommandError) throw cause;
      if (lastedMs > STABLE_MS) retries = 0;
      await sleep(backoffMs(RECONNECT_BACKOFF, retries), undefined, { signal }).catch(() => undefined);
    }
    this.setState('stopped');
  }

  /** Sends what has changed. */
  flush(): void {
    this.outbox?.flush();
  }

  private async connectOnce(hello: HelloFrame, signal: AbortSignal): Promise<{ cause: Error; lastedMs: number }> {
    let welcomedAt = Infinity;
    const outbox = new Outbox(
      () => this.host.shared(),
      (text) => connection.send(text),
    );
    const connection: Connection = new Connection(this.credentials, hello, (frame) => {
      if (frame.type !== 'welcome') return this.host.receive(frame, (result) => outbox.answer(result));
      [welcomedAt, this.deviceId, this.outbox] = [performance.now(), frame.deviceId, outbox];
      outbox.flush();
      this.setState('online');
    });
    const close = (): void => connection.close();
    signal.addEventListener('abort', close);
    const cause = await connection.ended;
    signal.removeEventListener('abort', close);
    outbox.close();
    this.outbox = undefined;
    return { cause, lastedMs: performance.now() - welcomedAt };
  }

  private setState(state: LinkStatus['state'], reason?: string): void {
    this.host.changed({ state, url: this.credentials.url, deviceId: this.deviceId, reason });
  }
}
