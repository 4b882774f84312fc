import type { IncomingMessage, Server } from 'node:http';
import type { Socket } from 'node:net';
import { Inject, Injectable } from '@nestjs/common';
import type { WebSocketServer } from 'ws';
import { newId, Problem } from '#contracts';
import { isDatabaseUnavailable, type Log, Metrics, PeriodicTask, Stopping } from '#platform';
import { databaseUnavailable, writeProblem } from '../http/problems.js';
import { LOG } from '../platform.module.js';
import { matchPath } from './match-path.js';
import { PacedSocket } from './paced-socket.js';
import { CLOSE, type SocketRoute, type UpgradeRequest } from './socket-route.js';

const MAX_TICK_MS = 1000;
const RESTARTING = 'Hookline is stopping; connect again shortly';

interface Served {
  route: SocketRoute;
  handshakes?: Promise<WebSocketServer>;
  /** With those that are still being authenticated. */
  sockets: number;
}

function tryLater(detail: string): Problem {
  return new Problem('unavailable', detail, { retryAfterSeconds: 1 });
}

/** Answers WebSocket handshakes on the port of the REST API. */
@Injectable()
export class SocketServer {
  private readonly served: Served[] = [];
  private readonly open = new Set<PacedSocket>();
  private readonly accepting = new Set<Socket>();
  private heartbeats?: PeriodicTask;

  constructor(
    private readonly stopping: Stopping,
    private readonly metrics: Metrics,
    @Inject(LOG) private readonly log: Log,
  ) {
    stopping.signal.addEventListener('abort', () => {
      for (const socket of this.open) void this.dismiss(socket);
      for (const wire of this.accepting) this.refuse(wire, tryLater(RESTARTING));
    });
  }

  route(route: SocketRoute): void {
    this.served.push({ route, sockets: 0 });
  }

  /** The server must make its requests with `UpgradeMessage`. */
  install(server: Server): void {
    server.on('upgrade', (request: IncomingMessage, wire: Socket, head: Buffer) => {
      // Node has taken its own listeners off.
      wire.on('error', () => wire.destroy());
      this.accepting.add(wire);
      void this.upgrade(request, wire, head)
        .catch((error: unknown) => this.refuse(wire, this.explain(error)))
        .finally(() => this.accepting.delete(wire));
    });
  }

  private async upgrade(request: IncomingMessage, wire: Socket, head: Buffer): Promise<void> {
    if (this.stopping.signal.aborted) throw tryLater(RESTARTING);
    const [served, asked] = this.find(request);
    const { limits } = served.route;
    if (served.sockets >= limits.maxSockets) {
      throw tryLater(`this process holds its limit of ${limits.maxSockets} such sockets; try again shortly`);
    }
    served.sockets++;
    wire.once('close', () => served.sockets--);
    const opener = await served.route.accept(asked);
    const handshakes = await (served.handshakes ??= this.prepareHandshakes(served.route));
    if (!wire.writable) return;
    handshakes.handleUpgrade(request, wire, head, (webSocket) => {
      this.accepting.delete(wire);
      const socket = new PacedSocket(webSocket, wire, limits, (error) => this.explain(error));
      this.keep(socket);
      socket.open(opener);
    });
  }

  private find({ url = '', headers }: IncomingMessage): [Served, UpgradeRequest] {
    const path = url.split('?', 1)[0] as string;
    for (const served of this.served) {
      const params = matchPath(served.route.path, path);
      if (params) return [served, { headers, params, query: new URLSearchParams(url.slice(path.length)) }];
    }
    throw new Problem('not_found', `there is no WebSocket at ${path.slice(0, 200)}; check the address`);
  }

  private async prepareHandshakes({ limits }: SocketRoute): Promise<WebSocketServer> {
    const { WebSocketServer } = await import('ws');
    const options = { noServer: true, clientTracking: false, autoPong: false, maxPayload: limits.maxMessageBytes };
    return new WebSocketServer(options).on('wsClientError', ({ message }, wire) =>
      this.refuse(wire as Socket, new Problem('invalid_request', `not a WebSocket version 13 handshake: ${message}`)),
    );
  }

  private keep(socket: PacedSocket): void {
    this.metrics.sockets.set(this.open.add(socket).size);
    this.heartbeats ??= new PeriodicTask({
      pauseMs: Math.min(MAX_TICK_MS, ...this.served.map(({ route }) => route.limits.heartbeatMs / 2)),
      isNeeded: (): boolean => this.open.size > 0,
      task: (): void => {
        const now = performance.now();
        for (const open of this.open) open.beat(now);
      },
    });
    this.heartbeats.start();
    socket.closed.addEventListener('abort', () => {
      this.open.delete(socket);
      this.metrics.sockets.set(this.open.size);
    });
  }

  private async dismiss(socket: PacedSocket): Promise<void> {
    if (socket.finish) await socket.finish();
    socket.close(CLOSE.restarting, RESTARTING);
  }

  private refuse(wire: Socket, problem: Problem): void {
    if (!wire.writable) return;
    this.metrics.refusals.inc({ code: problem.code });
    writeProblem(wire.resume(), problem);
    wire.destroySoon();
  }

  private explain(error: unknown): Problem {
    if (error instanceof Problem) return error;
    if (isDatabaseUnavailable(error)) return databaseUnavailable();
    const requestId = newId('req');
    this.log.error({ err: error, requestId }, 'a socket failed');
    return new Problem('internal', `Hookline failed; its log has the cause under request ${requestId}`);
  }
}
