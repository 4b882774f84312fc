import { isIP, type LookupFunction, type Socket } from 'node:net';
import { createSecureContext } from 'node:tls';
import { buildConnector } from 'undici';
import { connectFailure, EgressError, refusedAddress, timedOut, tlsFailure } from './egress-error.js';
import type { EgressProxy } from './egress-proxy.js';
import { guardedTunnel, NEXT_ADDRESS_AFTER_MS } from './guarded-tunnel.js';
import { isAllowedAddress, type Network } from './networks.js';
import type { Resolver } from './resolver.js';
import { portOf } from './target.js';

/** A connection that is being opened. */
export interface PendingConnection {
  destroy(): void;
}

/** Opens a socket, and returns at once so that the attempt can be cut short. Fails only with an EgressError. */
export type Connector = (
  options: buildConnector.Options,
  callback: buildConnector.Callback,
) => PendingConnection | undefined;

export interface ConnectorOptions {
  allowNetworks: readonly Network[];
  resolver: Resolver;
  proxy?: EgressProxy;
  ca?: string | Buffer | (string | Buffer)[];
  /** 0 means no timeout, for a caller that has its own. */
  timeoutMs: number;
}

const KEEP_ALIVE_AFTER_MS = 60_000;

/**
 * The protection against server-side request forgery. Every outbound socket is opened here, to an IP address that has
 * just been checked. The check is part of the lookup, so DNS cannot give a different answer afterwards.
 */
export function guardedConnector({ allowNetworks, resolver, proxy, ca, timeoutMs }: ConnectorOptions): Connector {
  /** IPv4 first. */
  const allowedAddresses = async (hostname: string): Promise<string[]> => {
    const addresses = isIP(hostname) ? [hostname] : await resolver.resolve(hostname);
    const allowed = addresses.filter((address) => isAllowedAddress(address, allowNetworks));
    if (allowed.length === 0) throw refusedAddress(hostname);
    return allowed.sort((a, b) => isIP(a) - isIP(b));
  };
  const lookup: LookupFunction = (hostname, _options, callback) => {
    allowedAddresses(hostname).then(
      (addresses) =>
        callback(
          null,
          addresses.map((address) => ({ address, family: isIP(address) })),
        ),
      (error: Error) => callback(error, []),
    );
  };
  // undici's connector returns the socket, though its type does not say so.
  const openSocket = buildConnector({
    lookup,
    timeout: timeoutMs,
    autoSelectFamily: true,
    autoSelectFamilyAttemptTimeout: NEXT_ADDRESS_AFTER_MS,
    secureContext: createSecureContext({ ca }),
    maxCachedSessions: 1000,
  }) as (...args: Parameters<Connector>) => Socket;

  /** With `httpSocket`, only the TLS handshake is left to do. */
  const open = (options: buildConnector.Options, callback: buildConnector.Callback): Socket => {
    const { hostname, host = hostname, httpSocket } = options;
    let explain = httpSocket ? tlsFailure : connectFailure;
    return openSocket(options, (error, socket) => {
      if (error === null) callback(null, socket);
      else callback(error instanceof EgressError ? error : explain(host, error), null);
    }).once('connect', () => (explain = tlsFailure));
  };

  return (options, callback) => {
    const { hostname, host = hostname } = options;
    // Node calls `lookup` only for names.
    if (isIP(hostname) && !isAllowedAddress(hostname, allowNetworks)) {
      queueMicrotask(() => callback(refusedAddress(hostname), null));
      return undefined;
    }
    const isSecure = options.protocol === 'https:';
    const port = portOf(options);
    if (!proxy?.isUsedFor(hostname, port)) return open(options, callback);

    const stop = new AbortController();
    const giveUp = (): void => stop.abort(timedOut(`${host} through the egress proxy`, timeoutMs, 'connect'));
    const timer = timeoutMs > 0 ? setTimeout(giveUp, timeoutMs) : undefined;
    let socket: Socket | undefined;
    guardedTunnel(proxy, { hostname, host, port, isSecure }, allowedAddresses, stop.signal)
      .finally(() => clearTimeout(timer))
      .then(
        (tunnel) => {
          socket = tunnel.setKeepAlive(true, KEEP_ALIVE_AFTER_MS);
          if (isSecure) socket = open({ ...options, httpSocket: tunnel }, callback);
          else callback(null, tunnel);
        },
        (error: Error) => callback(stop.signal.reason instanceof EgressError ? stop.signal.reason : error, null),
      );
    return { destroy: () => (socket ? socket.destroy() : stop.abort()) };
  };
}
