import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import type { InboundMessage, PlatformRequest } from '#chat';
import { errorMessage, Json, newId, Problem } from '#contracts';
import { KeyedQueue, type Settings, waitAtMost } from '#platform';
import {
  CLOSE,
  isTransient,
  type Opener,
  type OpenSocket,
  PendingCalls,
  type Receiver,
  SETTINGS,
  SocketRelay,
  SocketServer,
  type UpgradeRequest,
} from '../../../infra/index.js';
import { socketName, socketPath } from '../channel-spec.js';
import { ChannelStateStore } from '../channel-state.store.js';
import { ChannelsStore, type StoredChannel } from '../channels.store.js';
import {
  ChannelInboxService,
  tryParseUpdate,
  updateOrderingKey,
  verifyPlatformRequest,
} from './channel-inbox.service.js';

/** A platform never resends a frame, so one that cannot be stored is retried for this long after it arrived. */
const RETRY_FOR_MS = 60_000;
const RETRY_MS = 250;
/** Past this much text in waiting frames, the socket is not read for a while. */
const MAX_WAITING = 1024 * 1024;
/** A response repeats this field of its call. */
const CALL_ID_FIELD = 'echo';

interface Peer {
  channel: StoredChannel;
  request: PlatformRequest;
  socket: OpenSocket;
}

/** A frame's message, which is parsed again only if the channel's `bot` has changed meanwhile. */
interface ParsedFrame {
  inbound: InboundMessage | null;
  bot: string | null;
}

/** Serves the WebSockets that platforms open. Updates come in over them, and calls from any process go out. */
@Injectable()
export class ChannelSocketsService implements OnModuleInit, OnModuleDestroy {
  private readonly inFlight = new Set<Promise<void>>();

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
    return waitAtMost(this.settings.stopGraceMs, Promise.all(this.inFlight));
  }

  private async accept({ params, headers, query }: UpgradeRequest): Promise<Opener> {
    const request = { headers, query, body: Buffer.alloc(0) };
    const channel = await this.authenticate(params.id ?? '', request);
    return (socket) => this.open({ channel, request, socket });
  }

  private async authenticate(id: string, request: PlatformRequest): Promise<StoredChannel> {
    const channel = await this.channels.findById(id);
    verifyPlatformRequest(channel, 'socket', request);
    if (!channel.spec.enabled) throw new Problem('forbidden', 'the channel is disabled; enable it first');
    return channel;
  }

  private async open(peer: Peer): Promise<Receiver> {
    const { channel, socket } = peer;
    const calls = new PendingCalls(socket);
    await this.relay.hold(channel.row.tenantId, socketName(channel.id), socket, (frame, signal) => {
      const callId = newId('call');
      return calls.send(callId, Json.trusted(frame).with(CALL_ID_FIELD, Json.of(callId)).text, signal);
    });
    // A change that came before the socket was held could not close it.
    await this.authenticate(channel.id, peer.request);
    await this.state.wake(channel.id);
    const queue = new KeyedQueue();
    let waiting = 0;
    // Messages wait in this queue, and not in the socket, so that responses to calls are not stuck behind them.
    return (text) => {
      const frame = this.read(peer, text);
      if (!frame) return undefined;
      const callId = frame.get(CALL_ID_FIELD)?.value;
      if (typeof callId === 'string') return calls.settle(callId, frame.text);
      const deadline = performance.now() + RETRY_FOR_MS;
      waiting += text.length;
      const parsed = { inbound: tryParseUpdate(peer.channel, frame), bot: peer.channel.row.bot };
      const key = updateOrderingKey(channel, parsed.inbound);
      const received: Promise<void> = queue.run(key, async () => {
        await this.receive(peer, frame, parsed, deadline);
        waiting -= text.length;
        this.inFlight.delete(received);
      });
      this.inFlight.add(received);
      return waiting > MAX_WAITING ? received : undefined;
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
  private async receive(peer: Peer, frame: Json, parsed: ParsedFrame, deadline: number): Promise<void> {
    const { channel, request, socket } = peer;
    for (; ; await sleep(RETRY_MS, undefined, { ref: false })) {
      try {
        const current = (peer.channel = await this.authenticate(channel.id, request));
        const inbound = current.row.bot === parsed.bot ? parsed.inbound : null;
        return await this.inbox.receive(current, frame, inbound ?? undefined);
      } catch (error) {
        if (error instanceof Problem && error.status < 429) return socket.close(CLOSE.policy, errorMessage(error));
        if (!isTransient(error) || performance.now() > deadline) return this.inbox.drop(channel, error);
      }
    }
  }
}
