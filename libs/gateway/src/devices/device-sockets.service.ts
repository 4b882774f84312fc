import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import {
  DEVICE_CLOSE_CODES,
  DEVICE_FRAMES,
  DEVICE_LIMITS,
  DEVICE_PROTOCOL,
  GATEWAY_FRAMES,
  type HelloFrame,
  invalidField,
  Json,
  newId,
  Problem,
  readFrame,
  stringify,
} from '#contracts';
import { type Settings, storableText } from '#platform';
import {
  CLOSE,
  type Opener,
  type OpenSocket,
  PendingCalls,
  type Receiver,
  relayError,
  SETTINGS,
  SocketRelay,
  SocketServer,
} from '../infra/index.js';
import {
  Authenticator,
  ConfigCacheStore,
  type KeyHolder,
  placeholderEvent,
  RedactionService,
} from '../tenancy/index.js';
import { closeAsRevoked, type ConnectedDevice, ConnectedDevicesService } from './connected-devices.service.js';
import { ContextChangesService } from './context/context-changes.service.js';
import { DeviceConnectionsStore } from './device-connections.store.js';

const HEARTBEAT_MS = 20_000;
const MAX_SOCKETS = 10_000;
/** The burst allowance, because frames that a slow network has delayed arrive together. */
const BURST_SECONDS = 10;
/** A hello is stored, and shown in every list of devices. */
const MAX_HELLO_BYTES = 256 * 1024;

/**
 * Serves the WebSocket that a device opens. The device sends a hello, is registered, and gets a welcome. From then on
 * its context reports go to a ContextFeed, and tool calls from any process reach it through the relay and DeviceCalls.
 */
@Injectable()
export class DeviceSocketsService implements OnModuleInit {
  constructor(
    private readonly server: SocketServer,
    private readonly relay: SocketRelay,
    private readonly authenticator: Authenticator,
    private readonly store: DeviceConnectionsStore,
    private readonly changes: ContextChangesService,
    private readonly connected: ConnectedDevicesService,
    private readonly configs: ConfigCacheStore,
    private readonly redaction: RedactionService,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  onModuleInit(): void {
    const perSecond = DEVICE_LIMITS.framesPerSecond;
    this.server.route({
      path: '/v1/devices/connect',
      limits: {
        maxMessageBytes: DEVICE_LIMITS.frameBytes,
        rate: { perSecond, burst: BURST_SECONDS * perSecond, past: 'close', closeCode: DEVICE_CLOSE_CODES.tooFast },
        heartbeatMs: HEARTBEAT_MS,
        maxSockets: MAX_SOCKETS,
        maxUnsentBytes: 4 * DEVICE_LIMITS.frameBytes,
      },
      accept: async (request): Promise<Opener> => {
        const key = await this.authenticator.authenticateSocket(request, 'device');
        return (socket) => this.open(key, socket);
      },
    });
  }

  private open(key: KeyHolder, socket: OpenSocket): Receiver {
    const { deviceHelloMs } = this.settings;
    const timer = setTimeout(
      () => socket.close(CLOSE.policy, `send a hello within ${deviceHelloMs} ms`),
      deviceHelloMs,
    );
    socket.closed.addEventListener('abort', () => clearTimeout(timer));
    let receive: Receiver = (text) => {
      const hello = readHello(text, socket);
      if (!hello) return undefined;
      clearTimeout(timer);
      return this.welcome(key, socket, hello).then((receiver) => void (receive = receiver ?? ((): void => {})));
    };
    return (text) => {
      try {
        return receive(text);
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        return socket.close(DEVICE_CLOSE_CODES[error.status === 429 ? 'tooFast' : 'invalid'], error.message);
      }
    };
  }

  private async welcome(key: KeyHolder, socket: OpenSocket, sent: HelloFrame): Promise<Receiver | void> {
    const config = await this.configs.current(key.tenantId);
    if (!config) return closeAsRevoked(socket);
    const about = placeholderEvent('context.changed', { actor: { type: 'device', id: '', name: sent.name } });
    const hello = await redactHello(sent, (texts) => this.redaction.texts(config, about, texts, 'record'));
    const deviceId = await this.store.register(key.tenantId, key.actor.id, hello);
    if (!deviceId) return closeAsRevoked(socket);
    const calls = new DeviceCalls(socket);
    // A call may come as soon as the socket is held, and must not overtake the welcome.
    const welcomed: Promise<Receiver | void> = this.relay
      .hold(key.tenantId, deviceId, socket, async (payload, signal) => {
        if (!(await welcomed.catch(() => undefined))) throw relayError('offline', false);
        return calls.relay(payload, signal);
      })
      .then(() => this.startReceiving({ id: newId('con'), deviceId, name: hello.name, key, socket }, hello, calls));
    return welcomed;
  }

  private async startReceiving(
    device: ConnectedDevice,
    hello: HelloFrame,
    calls: DeviceCalls,
  ): Promise<Receiver | void> {
    const { deviceId, socket } = device;
    // A socket that a newer one has replaced already must not become the newest connection.
    if (socket.closed.aborted) return undefined;
    const opened = await this.store.open(device, hello);
    if (!opened) return closeAsRevoked(socket);
    device.name = opened.name;
    const feed = this.changes.createFeed(device, opened.sources, opened.paused);
    this.connected.add(device, feed);
    socket.send(stringify({ type: 'welcome', protocol: DEVICE_PROTOCOL, deviceId, heartbeatMs: HEARTBEAT_MS }));
    // Nothing here waits, so a result is never held up by context.
    return (text) => {
      const frame = readFrame(DEVICE_FRAMES, text);
      if (frame?.type === 'result') calls.settle(frame.callId, text);
      else if (frame?.type === 'source') feed.report(frame);
      else if (frame?.type === 'snapshot') feed.snapshot(frame);
      else if (frame) throw invalidField('type', 'send a hello only once');
    };
  }
}

/** The version is looked at first, since another version's hello may have other fields. */
function readHello(text: string, socket: OpenSocket): HelloFrame | undefined {
  if (Buffer.byteLength(text) > MAX_HELLO_BYTES)
    throw invalidField('type', `a hello may have ${MAX_HELLO_BYTES} bytes at most`);
  const protocol = Json.parseSyntax(text).get('protocol')?.value;
  if (typeof protocol === 'number' && protocol !== DEVICE_PROTOCOL) {
    const reason = `this gateway speaks protocol ${DEVICE_PROTOCOL}, not ${protocol}; update the older of the two`;
    return void socket.close(DEVICE_CLOSE_CODES.unsupported, reason);
  }
  const frame = readFrame(DEVICE_FRAMES, text);
  if (frame && frame.type !== 'hello') throw invalidField('type', `send a hello before a ${frame.type}`);
  return frame;
}

/** A hello is shown to API readers and to models, and may hold a user's name or a path. */
async function redactHello(hello: HelloFrame, redact: (texts: string[]) => Promise<string[]>): Promise<HelloFrame> {
  const texts: string[] = [];
  mapTexts(hello, (text) => (texts.push(text), text));
  const redacted = (await redact(texts)).values();
  return mapTexts(hello, () => redacted.next().value as string);
}

/** The names of tools and of their arguments stay, since calls are made by them. */
function mapTexts(hello: HelloFrame, replace: (text: string) => string): HelloFrame {
  const tools = hello.tools.map((tool) => ({
    ...tool,
    description: replace(tool.description),
    inputSchema: tool.inputSchema.mapStrings(replace),
  }));
  const unavailable = Json.of(hello.unavailable).mapStrings(replace).value as HelloFrame['unavailable'];
  return { ...hello, name: storableText(replace(hello.name)), tools, unavailable };
}

/** Sends tool calls over one device's socket. A device runs a repeated call only once. */
export class DeviceCalls extends PendingCalls {
  /** A `call` frame is answered by its `result` frame, and a `release` frame by `{}` once it is sent. */
  async relay(payload: string, signal: AbortSignal): Promise<string> {
    const frame = readFrame(GATEWAY_FRAMES, payload);
    if (frame?.type !== 'call' && frame?.type !== 'release') throw new Error('only a call or a release is relayed');
    if (signal.aborted) throw relayError('cancelled', false);
    if (frame.type === 'call') {
      const { callId } = frame;
      return this.send(callId, payload, signal, () => this.socket.send(JSON.stringify({ type: 'cancel', callId })));
    }
    if (!this.socket.send(payload)) throw relayError('offline', false);
    return '{}';
  }
}
