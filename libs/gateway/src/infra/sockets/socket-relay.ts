import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { newId } from '#contracts';
import { Database, type Listener, type Log, occasionalWarning, type Settings, within } from '#platform';
import { LOG, SETTINGS } from '../platform.module.js';
import { Answerer } from './answerer.js';
import { HeldSocketsStore } from './held-sockets.store.js';
import { Holder } from './holder.js';
import { Holding } from './holding.js';
import { PayloadRoom } from './payload-room.js';
import { type CallHandler, type CallOptions, type HeldSocket, isTooLarge, relayError } from './relay-call.js';
import { RemoteCaller } from './remote-caller.js';
import { SocketCallsStore } from './socket-calls.store.js';
import { CLOSE, type OpenSocket } from './socket-route.js';

const STOP_STEP_MS = 500;
/** A timer that is set for longer fires at once. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

/**
 * Lets any process call a socket that any process holds, at most once, through PostgreSQL alone. A name is unique
 * in its tenant: use the id of the channel or device. A process that neither holds nor calls pays nothing.
 */
@Injectable()
export class SocketRelay implements OnApplicationShutdown {
  private readonly id = newId('hookline_relay');
  private readonly holder: Holder;
  private readonly answerer: Answerer;
  private readonly caller: RemoteCaller;
  private readonly warn: (error: unknown) => void;
  /** For calls to other processes, and for calls on this one's sockets. */
  private readonly rooms = { calling: new PayloadRoom(), holding: new PayloadRoom() };
  private readonly graceMs: number;
  private listener?: Listener;
  private stopped = false;

  constructor(
    private readonly database: Database,
    private readonly sockets: HeldSocketsStore,
    calls: SocketCallsStore,
    @Inject(SETTINGS) { leaseMs, stopGraceMs }: Settings,
    @Inject(LOG) log: Log,
  ) {
    this.graceMs = stopGraceMs;
    this.warn = occasionalWarning(log, 'could not relay to or from sockets');
    const shared = { id: this.id, onError: this.warn };
    const catchUp = (): Promise<void> => this.answerer.wake();
    this.holder = new Holder({ ...shared, leaseMs, store: sockets, catchUp });
    this.answerer = new Answerer({ ...shared, store: calls, holdings: this.holder.byId });
    this.caller = new RemoteCaller({ ...shared, store: calls });
  }

  /**
   * Gives the name to the socket until that closes, and closes the one that had it. Await it in the opener. A `close`
   * between authentication and this finds nothing, so check a credential that can be revoked once more afterwards.
   */
  async hold(tenantId: string, name: string, socket: OpenSocket, handler: CallHandler): Promise<void> {
    this.listen();
    const bounded: CallHandler = (payload, signal) =>
      this.rooms.holding.carry(tenantId, payload, () => handler(payload, signal), signal);
    const holding = new Holding(socket, bounded);
    socket.finish = (): Promise<void> => within(this.graceMs, holding.finish());
    await this.holder.hold({ tenantId, name }, holding);
    this.answerer.poller.start();
  }

  /** Rejects only with a RelayError. */
  async call(tenantId: string, name: string, payload: string, options: CallOptions): Promise<string> {
    if (options.signal?.aborted) throw relayError('cancelled', false);
    if (options.timeoutMs <= 0) throw relayError('timed_out', false);
    if (isTooLarge(payload)) throw relayError('too_large', false);
    const bounded = { ...options, timeoutMs: Math.min(options.timeoutMs, MAX_TIMEOUT_MS) };
    const holding = this.holder.at({ tenantId, name });
    if (!holding && (this.database.isAway || this.stopped)) throw relayError('unavailable', false);
    this.listen();
    const outcome = await (holding?.call(payload, bounded) ??
      this.rooms.calling.carry(tenantId, payload, () => this.caller.call({ tenantId, name }, payload, bounded)));
    if (typeof outcome !== 'string') throw outcome;
    return outcome;
  }

  isHeld(tenantId: string, name: string): Promise<boolean> {
    return this.sockets.isHeld({ tenantId, name });
  }

  list(tenantId: string, prefix = ''): Promise<HeldSocket[]> {
    return this.sockets.list(tenantId, prefix);
  }

  /** The name is free once this resolves; a socket in another process closes a moment later. */
  close(tenantId: string, name: string, reason: string, code: number = CLOSE.policy): Promise<void> {
    return this.holder.evict({ tenantId, name }, { code, reason });
  }

  async onApplicationShutdown(): Promise<void> {
    this.stopped = true;
    await within(STOP_STEP_MS, Promise.all([this.answerer.stop(), this.caller.poller.stop(), this.listener?.close()]));
    await within(STOP_STEP_MS, this.holder.resign().catch(this.warn));
  }

  private listen(): void {
    if (this.stopped) return;
    this.listener ??= this.database.listen({
      channel: this.id,
      onNotification: (news): void => {
        if (news !== 'answers') void this.answerer.wake();
        if (news !== 'calls') this.caller.wake();
      },
      onError: this.warn,
    });
  }
}
