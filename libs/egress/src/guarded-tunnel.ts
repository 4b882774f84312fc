import type { Socket } from 'node:net';
import { EgressError } from './egress-error.js';
import type { EgressProxy } from './egress-proxy.js';
import { refusedAddress, TunnelRefused } from './failures.js';
import { isLoopbackHost } from './networks.js';

interface Destination {
  hostname: string;
  /** As it is shown in a message. */
  host: string;
  port: number;
  isSecure: boolean;
}

const MAX_ADDRESSES = 4;

/**
 * Keeps the guard in force behind a proxy. The proxy is asked for an address that was checked here, and not for the
 * name: a name's owner could give the proxy's own lookup another answer, such as an address in the private network.
 */
export async function guardedTunnel(
  proxy: EgressProxy,
  { hostname, host, port, isSecure }: Destination,
  allowedAddresses: (hostname: string) => Promise<string[]>,
  signal: AbortSignal,
): Promise<Socket> {
  if (proxy.resolves(hostname, port)) return proxy.tunnel(hostname, port, host, signal);

  const allowed = await allowedAddresses(hostname).catch(adviseOnLookup);
  // Leave to reach this machine's loopback is no leave to reach the proxy's.
  const addresses = allowed.filter((address) => proxy.isLocal || !isLoopbackHost(address));
  let failure = refusedAddress(hostname);
  for (const address of addresses.slice(0, MAX_ADDRESSES)) {
    try {
      return await proxy.tunnel(address, port, host, signal);
    } catch (error) {
      if (!(error instanceof TunnelRefused) || error.isSetupFault) throw error;
      // A proxy that lists names forbids every bare address. Under TLS the name is safe to give: wherever it leads,
      // only a server with its certificate is sent the request.
      const wantsName = error.proxyStatus === 403 && isSecure && address !== hostname;
      if (wantsName) return proxy.tunnel(hostname, port, host, signal);
      failure = error;
    }
  }
  throw failure;
}

function adviseOnLookup(error: EgressError): never {
  if (error.kind !== 'dns') throw error;
  const advice = 'If only the egress proxy can look it up, the operator can list it in HOOKLINE_PROXY_RESOLVES';
  throw new EgressError('dns', `${error.message}. ${advice}`);
}
