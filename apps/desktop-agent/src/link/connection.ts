import { WebSocket } from 'ws';
import {
  DEVICE_CLOSE_CODES,
  DEVICE_LIMITS,
  DEVICE_PROTOCOL,
  GATEWAY_FRAMES,
  type GatewayFrame,
  type HelloFrame,
  errorMessage,
  readFrame,
  stringify,
} from '#contracts';
import { CommandError, EXIT, networkErrorReason } from '#contracts/command';
import { readJsonBody } from './pair.js';

const WELCOME_MS = 15_000;
const CLOSE_TIMEOUT_MS = 1000;
/** The connection is dropped after two missed pings, plus half an interval. */
const MAX_MISSED_PINGS = 2.5;

export interface Credentials {
  url: string;
  apiKey: string;
  installationId: string;
  name: string;
}

/** One WebSocket connection to the gateway, from the handshake until it closes. */
export class Connection {
  /** Resolves with the reason for closing, which is a CommandError if reconnecting cannot help. */
  readonly ended: Promise<Error>;
  private readonly socket: WebSocket;
  private watchdog: NodeJS.Timeout;
  private isWelcomed = false;
  private cause?: Error;

  constructor(
    { url, apiKey }: Credentials,
    hello: HelloFrame,
    private readonly receive: (frame: GatewayFrame) => void,
  ) {
    this.watchdog = setTimeout(() => this.drop(new Error('no welcome came')), WELCOME_MS);
    this.socket = new WebSocket(`${url.replace(/^http/, 'ws')}/v1/devices/connect`, {
      headers: { authorization: `Bearer ${apiKey}` },
      maxPayload: DEVICE_LIMITS.frameBytes,
      perMessageDeflate: false,
    })
      .on('open', () => this.socket.send(stringify({ type: 'hello', ...hello })))
      .on('message', (data: Buffer) => this.read(data))
      .on('ping', () => this.isWelcomed && this.watchdog.refresh())
      .on('error', (error) => (this.cause ??= new Error(networkErrorReason(error))))
      .on('unexpected-response', (_, response) => {
        void readJsonBody(response).then(({ detail }) => this.drop(handshakeError(response.statusCode, detail)));
      });
    this.ended = new Promise((resolve) => {
      this.socket.on('close', (code, reason) => {
        clearTimeout(this.watchdog);
        resolve(
          fatalCloseError(code, reason.toString()) ?? this.cause ?? new Error(reason.toString() || 'it was closed'),
        );
      });
    });
  }

  /** Resolves once the text is handed to the operating system, or the socket has closed. */
  send(text: string): Promise<void> {
    return new Promise((resolve) => this.socket.send(text, () => resolve()));
  }

  close(): void {
    this.cause ??= new Error('the agent stopped');
    this.socket.close(1000);
    setTimeout(() => this.socket.terminate(), CLOSE_TIMEOUT_MS).unref();
  }

  private drop(cause: Error): void {
    this.cause ??= cause;
    this.socket.terminate();
  }

  private read(data: Buffer): void {
    if (this.cause) return;
    let frame: GatewayFrame | undefined;
    try {
      frame = readFrame(GATEWAY_FRAMES, data);
    } catch (error) {
      // Ignoring the frame is not safe: if it was a call, its run would wait for the whole timeout.
      return this.drop(new Error(`the gateway sent a frame that is not valid: ${errorMessage(error)}`));
    }
    if (frame?.type === 'welcome') {
      if (this.isWelcomed) return;
      if (frame.protocol !== DEVICE_PROTOCOL) return this.drop(unsupported(`it speaks version ${frame.protocol}`));
      this.isWelcomed = true;
      clearTimeout(this.watchdog);
      this.watchdog = setTimeout(() => this.drop(new Error('its pings stopped')), frame.heartbeatMs * MAX_MISSED_PINGS);
    }
    if (!this.isWelcomed) return;
    this.watchdog.refresh();
    if (frame) this.receive(frame);
  }
}

function handshakeError(status: number | undefined, detail: unknown): Error {
  // Only a refusal from Hookline itself is final. A proxy in front of it may refuse temporarily.
  if (typeof detail !== 'string') return new Error(`it answered ${status}, not as Hookline does`);
  return status === 401 || status === 403 || status === 400 ? keyRefused(detail) : new Error(detail);
}

function fatalCloseError(code: number, reason: string): CommandError | undefined {
  if (code === DEVICE_CLOSE_CODES.revoked) return keyRefused(reason || 'it was revoked');
  if (code === DEVICE_CLOSE_CODES.unsupported) return unsupported(reason || 'no reason given');
  if (code !== DEVICE_CLOSE_CODES.replaced) return undefined;
  return new CommandError('another agent has connected as this device; give each its own --state-dir', EXIT.replaced);
}

function keyRefused(why: string): CommandError {
  const advice = 'give --pair <code>, or set HOOKLINE_API_KEY to a key with the scope "device"';
  return new CommandError(`the gateway refused this device's key (${why}); ${advice}`, EXIT.access);
}

function unsupported(why: string): CommandError {
  const problem = `the gateway does not speak version ${DEVICE_PROTOCOL} of the device protocol (${why})`;
  return new CommandError(`${problem}; update the older of the two`, EXIT.unsupported);
}
