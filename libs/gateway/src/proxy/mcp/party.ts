import type { Vault } from '#platform';
import type { Exchange } from '../../events/index.js';
import type { McpScope } from './mcp-state.store.js';
import { Seals } from './seals.js';

/** A client, and the server that it talks to. */
export interface McpParty {
  exchange: Exchange;
  /** The name that prefixes the server's tools. */
  server: string;
  scope: McpScope;
  seals: Seals;
}

/** `address` tells the server from others that have had its name. */
export function sealsFor(vault: Vault, { caller, customerId }: Exchange, server: string, address: string): Seals {
  return new Seals(vault, JSON.stringify([caller.tenantId, caller.actor.id, customerId, server, address]));
}

/** `session` is the server's own id for it. Without one, a user's calls with one key and server share a session. */
export function partyOf(vault: Vault, exchange: Exchange, server: string, address: string, session?: string): McpParty {
  const { caller, customerId, metadata } = exchange;
  const { tenantId } = caller;
  const [channel, owner] = [JSON.stringify([server, address, session]), JSON.stringify([caller.actor.id, customerId])];
  const named = JSON.stringify(['mcp session', tenantId, channel, owner, session ? null : metadata.text]);
  const sessionKey = exchange.sessionKey ?? `mcp:${vault.digest(named).toString('hex', 0, 12)}`;
  return {
    exchange: { ...exchange, sessionKey },
    server,
    scope: { tenantId, channel, owner, client: session ?? sessionKey },
    seals: sealsFor(vault, exchange, server, address),
  };
}
