import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import type { Report } from '#chat';
import { Json, messageOf, Problem } from '#contracts';
import { type Settings, within } from '#platform';
import {
  CLOSE,
  isTransient,
  type Opener,
  type OpenSocket,
  type Receiver,
  SETTINGS,
  SocketRelay,
  SocketServer,
  type UpgradeRequest,
} from '../../infra/index.js';
import { admitReport } from './admit-report.js';
import { ChannelInboxService, laneOf, peek } from './channel-inbox.service.js';
import { socketName, socketPath } from './channel-paths.js';
import { ChannelStateStore } from './channel-state.store.js';
import { ChannelsStore, type StoredChannel } from './channels.store.js';
import { FrameExchange } from './frame-exchange.js';
import { Lanes } from './lanes.js';

/** A socket's frames are never sent twice, so one that cannot be stored waits this long from its arrival. */
const PATIENCE_MS = 60_000;
const RETRY_MS = 250;
/** Past this much text in waiting frames, the socket is not read for a while. */
const MAX_WAITING = 1024 * 1024;

interface Peer {
  channel: StoredChannel;
  report: Report;
  socket: OpenSocket;
}

/** Takes the WebSockets that platforms open: messages come in over them, and any process's calls go out. */
@Injectable()
export class ChannelSocketsService implements OnModuleInit, OnModuleDestroy {
  private readonly underWay = new Set<Promise<void>>();

  constructor(
    private readonly server: SocketServer,
    private readonly relay: SocketRelay,
    private readonly channels: ChannelsStore,
    private readonly state: ChannelStateStore,
    private readonly inbox: ChannelInboxService,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  onModuleInit(): void {
    this.server.route({
      path: socketPath(':id'),
      limits: {
        maxMessageBytes: this.settings.limits.eventBytes,
        rate: { perSecond: 500, burst: 2000, past: 'slow' },
        heartbeatMs: 20_000,
        maxSockets: 1000,
        maxUnsentBytes: 32 * 1024 * 1024,
      },
      accept: (request) => this.accept(request),
    });
  }

  onModuleDestroy(): Promise<void> {
    return within(this.settings.stopGraceMs, Promise.all(this.underWay));
  }

  private async accept({ params, headers, query }: UpgradeRequest): Promise<Opener> {
    const report = { headers, query, body: Buffer.alloc(0) };
    const channel = await this.admit(params.id ?? '', report);
    return (socket) => this.open({ channel, report, socket });
  }

  private async admit(id: string, report: Report): Promise<StoredChannel> {
    const channel = await this.channels.addressed(id);
    admitReport(channel, 'socket', report);
    if (!channel.spec.enabled) throw new Problem('forbidden', 'the channel is disabled; enable it first');
    return channel;
  }

  private async open(peer: Peer): Promise<Receiver> {
    const { channel, socket } = peer;
    const exchange = new FrameExchange(socket);
    await this.relay.hold(channel.row.tenantId, socketName(channel.id), socket, (frame, signal) =>
      exchange.call(frame, signal),
    );
    // A change that came before the socket was held could not close it.
    await this.admit(channel.id, peer.report);
    await this.state.wake(channel.id);
    const lanes = new Lanes();
    let waiting = 0;
    // Messages queue here, and not in the socket, so that answers to calls get past them.
    return (text) => {
      const frame = this.read(peer, text);
      if (!frame || exchange.settle(frame)) return undefined;
      const deadline = performance.now() + PATIENCE_MS;
      waiting += text.length;
      const turn: Promise<void> = lanes.run(laneOf(channel, peek(channel, frame)), async () => {
        await this.receive(peer, frame, deadline);
        waiting -= text.length;
        this.underWay.delete(turn);
      });
      this.underWay.add(turn);
      return waiting > MAX_WAITING ? turn : undefined;
    };
  }

  private read({ channel }: Peer, text: string): Json | undefined {
    try {
      return Json.parse(text, this.settings.limits.jsonDepth);
    } catch (error) {
      return void this.inbox.drop(channel, error);
    }
  }

  /** Never throws. The channel is read anew, so that a change holds for the next frame. */
  private async receive({ channel, report, socket }: Peer, frame: Json, deadline: number): Promise<void> {
    for (; ; await sleep(RETRY_MS, undefined, { ref: false })) {
      try {
        return await this.inbox.receive(await this.admit(channel.id, report), frame);
      } catch (error) {
        if (error instanceof Problem && error.status < 429) return socket.close(CLOSE.policy, messageOf(error));
        if (!isTransient(error) || performance.now() > deadline) return this.inbox.drop(channel, error);
      }
    }
  }
}
