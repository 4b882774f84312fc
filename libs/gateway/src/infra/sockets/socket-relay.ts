import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { newId } from '#contracts';
import { Database, type Listener, type Log, occasionalWarning, type Settings, waitAtMost } from '#platform';
import { LOG, SETTINGS } from '../platform.module.js';
import { type HeldSocket, HeldSocketsStore } from './held-sockets.store.js';
import { PayloadLimiter } from './payload-limiter.js';
import { RegisteredSocket } from './registered-socket.js';
import { type CallHandler, type CallOptions, isTooLarge, relayError } from './relay-call.js';
import { RemoteCallHandler } from './remote-call-handler.js';
import { RemoteCaller } from './remote-caller.js';
import { SocketCallsStore } from './socket-calls.store.js';
import { SocketRegistry } from './socket-registry.js';
import { CLOSE, type OpenSocket } from './socket-route.js';

// A WebSocket lives in one api process, but any process may need to call it: a worker that sends a chat reply, or a run
// that uses a device's tool. Processes never connect to each other, so a call travels through PostgreSQL.
//
// The SocketRegistry lists this process's sockets in a table, under one lease for them all. A call to one of them is
// made directly. For any other, the RemoteCaller inserts the call as a row and notifies the process that has the socket.
// There the RemoteCallHandler marks the row as sent, makes the call, writes the answer into the row and notifies the
// caller, which deletes the row as it reads it. Both sides also poll, since a notification can be lost.
//
// A caller that gives up deletes the row too. The row's lock decides whether that came before it was marked as sent, so
// no call is made twice, and every error can say whether the call may have been carried out.

const STOP_STEP_MS = 500;
/** A timer that is set for longer fires at once. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

/**
 * Lets any process call a socket that any process holds, at most once, through PostgreSQL alone. A name is unique
 * in its tenant: use the id of the channel or device. A process that neither has nor calls a socket runs no query.
 */
@Injectable()
export class SocketRelay implements OnApplicationShutdown {
  private readonly id = newId('hookline_relay');
  private readonly registry: SocketRegistry;
  private readonly handler: RemoteCallHandler;
  private readonly caller: RemoteCaller;
  private readonly warn: (error: unknown) => void;
  /** Outgoing calls go to other processes; incoming ones are made on this one's sockets. */
  private readonly limiters = { outgoing: new PayloadLimiter(), incoming: new PayloadLimiter() };
  private listener?: Listener;
  private stopped = false;

  constructor(
    private readonly database: Database,
    private readonly sockets: HeldSocketsStore,
    calls: SocketCallsStore,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOG) log: Log,
  ) {
    this.warn = occasionalWarning(log, 'could not relay to or from sockets');
    const shared = { id: this.id, onError: this.warn };
    const catchUp = (): Promise<void> => this.handler.wake();
    this.registry = new SocketRegistry({ ...shared, leaseMs: settings.leaseMs, store: sockets, catchUp });
    this.handler = new RemoteCallHandler({ ...shared, store: calls, sockets: this.registry.byId });
    this.caller = new RemoteCaller({ ...shared, store: calls });
  }

  /**
   * Gives the name to the socket until that closes, and closes the one that had it. Await it in the opener. A `close`
   * between authentication and this finds nothing, so check a credential that can be revoked once more afterwards.
   */
  async hold(tenantId: string, name: string, socket: OpenSocket, handler: CallHandler): Promise<void> {
    socket.tenantId = tenantId;
    this.listen();
    const bounded: CallHandler = (payload, signal) =>
      this.limiters.incoming.run(tenantId, payload, () => handler(payload, signal), signal);
    const registered = new RegisteredSocket(socket, bounded);
    socket.finish = (): Promise<void> => waitAtMost(this.settings.stopGraceMs, registered.finish());
    await this.registry.register({ tenantId, name }, registered);
    this.handler.poller.start();
  }

  /** Rejects only with a RelayError. */
  async call(tenantId: string, name: string, payload: string, options: CallOptions): Promise<string> {
    if (options.signal?.aborted) throw relayError('cancelled', false);
    if (options.timeoutMs <= 0) throw relayError('timed_out', false);
    if (isTooLarge(payload)) throw relayError('too_large', false);
    const bounded = { ...options, timeoutMs: Math.min(options.timeoutMs, MAX_TIMEOUT_MS) };
    const registered = this.registry.at({ tenantId, name });
    if (!registered && (this.database.isUnavailable || this.stopped)) throw relayError('unavailable', false);
    this.listen();
    const outcome = await (registered?.call(payload, bounded) ??
      this.limiters.outgoing.run(tenantId, payload, () => this.caller.call({ tenantId, name }, payload, bounded)));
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
    return this.registry.evict({ tenantId, name }, { code, reason });
  }

  async onApplicationShutdown(): Promise<void> {
    this.stopped = true;
    await waitAtMost(
      STOP_STEP_MS,
      Promise.all([this.handler.stop(), this.caller.poller.stop(), this.listener?.close()]),
    );
    await waitAtMost(STOP_STEP_MS, this.registry.unregisterAll().catch(this.warn));
  }

  private listen(): void {
    if (this.stopped) return;
    this.listener ??= this.database.listen({
      channel: this.id,
      onNotification: (news): void => {
        if (news !== 'answers') void this.handler.wake();
        if (news !== 'calls') this.caller.wake();
      },
      onError: this.warn,
    });
  }
}
