import type { IncomingHttpHeaders } from 'node:http';
import { attempt, Problem } from '#contracts';

export const CLOSE = {
  unsupportedData: 1003,
  policy: 1008,
  internal: 1011,
  restarting: 1012,
  tryLater: 1013,
  /** A newer socket has the name. Connecting again would only replace that one in turn. */
  replaced: 4000,
} as const;

export interface SocketLimits {
  /** A larger message closes the socket with 1009. */
  maxMessageBytes: number;
  /** Past it, `slow` stops reading for a while, and `close` closes with 1008 or `closeCode`. Pings count as messages. */
  rate: { perSecond: number; burst: number; past: 'slow' | 'close'; closeCode?: number };
  /** The time between pings. A peer that stays silent after two is cut off. */
  heartbeatMs: number;
  /** Of this route in this process. Past it, an upgrade is a 503. */
  maxSockets: number;
  /** A peer that has left more than this unread when the next message is due is closed with 1013. */
  maxUnsentBytes: number;
}

export interface UpgradeRequest {
  headers: IncomingHttpHeaders;
  params: Record<string, string>;
  query: URLSearchParams;
}

export interface OpenSocket {
  /** Aborts as soon as either side begins to close. */
  readonly closed: AbortSignal;
  /** False when the socket is closed, and so nothing was sent. */
  send(text: string): boolean;
  /** The reason is cut to the 123 bytes that a close frame holds. */
  close(code: number, reason: string): void;
  /** Whose share its large messages count against. Sockets that have none yet share one. */
  tenantId?: string;
  /** A stopping process closes the socket once this has resolved. Unset: at once. */
  finish?: () => Promise<void>;
}

/**
 * Gets a socket's messages in order. The next waits for a returned promise, so that promise must not itself wait
 * for a message. Throwing closes the socket: with 1008 and the detail for a Problem that is the peer's fault.
 */
export type Receiver = (text: string) => void | Promise<void>;

/** Messages wait until it has returned their receiver. */
export type Opener = (socket: OpenSocket) => Receiver | Promise<Receiver>;

/** Given to `SocketServer.route`, in `onModuleInit`. */
export interface SocketRoute {
  /** Such as `/v1/channels/:id/socket`. */
  path: string;
  limits: SocketLimits;
  /** Runs before the upgrade, and refuses it by throwing a Problem. If the peer has left by then, no opener is called. */
  accept(request: UpgradeRequest): Promise<Opener>;
}

function segmentsOf(path: string): string[] {
  return path.split('/').filter(Boolean);
}

function decode(segment: string): string {
  const text = attempt(() => decodeURIComponent(segment));
  if (text !== undefined && !text.includes('\0')) return text;
  throw new Problem('invalid_request', 'the address is not valid percent-encoded text; write a "%" itself as %25');
}

/** The values of the pattern's `:names`, or undefined. Doubled and trailing slashes count for nothing, as in REST. */
export function matchPath(pattern: string, path: string): Record<string, string> | undefined {
  const wanted = segmentsOf(pattern);
  const given = segmentsOf(path);
  const fits = (part: string, index: number): boolean => part.startsWith(':') || part === given[index];
  if (wanted.length !== given.length || !wanted.every(fits)) return undefined;
  return Object.fromEntries(
    wanted.flatMap((part, index) => (part.startsWith(':') ? [[part.slice(1), decode(given[index] as string)]] : [])),
  );
}
