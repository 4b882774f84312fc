import { isIP, type LookupFunction, type Socket } from 'node:net';
import { createSecureContext } from 'node:tls';
import { buildConnector } from 'undici';
import { EgressError } from './egress-error.js';
import { connectFailure, refusedAddress, tlsFailure } from './failures.js';
import { isAllowedAddress, type Network } from './networks.js';
import type { Resolver } from './resolver.js';

/** Opens a socket, and returns it at once so that the attempt can be cut short. Fails only with an EgressError. */
export type Connector = (options: buildConnector.Options, callback: buildConnector.Callback) => Socket | undefined;

export interface ConnectorOptions {
  allowNetworks: readonly Network[];
  resolver: Resolver;
  ca?: string | Buffer | (string | Buffer)[];
  /** 0 leaves the deadline to the caller. */
  timeoutMs: number;
}

// Node gives an address up after 250 ms when there is another to try, which is too soon for a distant receiver.
const NEXT_ADDRESS_AFTER_MS = 1500;

/** The guard itself: every socket to the outside is opened here, to an address that has just been checked. */
export function guardedConnector({ allowNetworks, resolver, ca, timeoutMs }: ConnectorOptions): Connector {
  const lookup: LookupFunction = (hostname, _options, callback) => {
    resolver.resolve(hostname).then(
      (addresses) => {
        const allowed = addresses
          .filter((address) => isAllowedAddress(address, allowNetworks))
          .map((address) => ({ address, family: isIP(address) }))
          .sort((a, b) => a.family - b.family);
        callback(allowed.length > 0 ? null : refusedAddress(hostname), allowed);
      },
      (error: Error) => callback(error, []),
    );
  };
  // It returns the socket, though its type does not say so.
  const open = buildConnector({
    lookup,
    timeout: timeoutMs,
    autoSelectFamily: true,
    autoSelectFamilyAttemptTimeout: NEXT_ADDRESS_AFTER_MS,
    secureContext: createSecureContext({ ca }),
    maxCachedSessions: 1000,
  }) as (...args: Parameters<Connector>) => Socket;

  return (options, callback) => {
    const { hostname, host = hostname } = options;
    // Node calls `lookup` only for names.
    if (isIP(hostname) && !isAllowedAddress(hostname, allowNetworks)) {
      queueMicrotask(() => callback(refusedAddress(hostname), null));
      return undefined;
    }
    let explain = connectFailure;
    return open(options, (error, socket) => {
      if (error === null) callback(null, socket);
      else callback(error instanceof EgressError ? error : explain(host, error), null);
    }).once('connect', () => (explain = tlsFailure));
  };
}
