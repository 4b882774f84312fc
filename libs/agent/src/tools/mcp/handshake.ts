import {
  Client,
  type JSONRPCMessage,
  type PriorDiscovery,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SSEClientTransport,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import { orTimeout } from '#contracts';
import { type Egress, EgressError } from '#egress';
import { readHttpError, timeoutError } from './failures.js';
import { McpHttpAdapter } from './http-adapter.js';
import { OPEN_TIMEOUT_MS } from './remote-tool.js';

/** Some older servers never answer a method that they do not know. */
const DISCOVER_MS = 4000;
const STATELESS_REVISION = '2026-07-28';
const NO_SUCH_METHOD = /"code"\s*:\s*-32601\b/;
const INITIALIZE: PriorDiscovery = { kind: 'legacy' };
const STATELESS: PriorDiscovery = {
  kind: 'modern',
  discover: { supportedVersions: [STATELESS_REVISION], capabilities: { tools: {} } },
};

export interface McpTarget {
  url: URL;
  headers: Record<string, string>;
  egress: Pick<Egress, 'fetch'>;
}

/** A client that has completed the handshake. */
export interface ConnectedClient {
  client: Client;
  adapter: McpHttpAdapter;
  /** Unset if it speaks HTTP+SSE. */
  streamable?: StreamableHTTPClientTransport;
}

/**
 * Negotiates the protocol, newest first: `server/discover` (2026-07-28), `initialize`, then the HTTP+SSE transport of
 * 2024-11-05. If all fail, throws the SDK's error from the most informative attempt.
 */
export async function handshake(endpoint: McpTarget): Promise<ConnectedClient> {
  const deadline = performance.now() + OPEN_TIMEOUT_MS;
  let failure: unknown;
  const attempt = (prior?: PriorDiscovery): Promise<ConnectedClient | undefined> =>
    connect(endpoint, deadline, { prior }).catch((error: unknown) => void (failure = error));

  let connected = await attempt();
  if (!connected && mishandledDiscover(failure)) connected = await attempt(INITIALIZE);
  if (!connected && offersStateless(failure)) connected = await attempt(STATELESS);
  if (connected) return connected;
  if (![400, 404, 405].includes(readHttpError(failure)?.status ?? 0)) throw failure;
  return connect(endpoint, deadline, { prior: INITIALIZE, hasOneStream: true }).catch((error: unknown) => {
    throw [401, 403].includes(readHttpError(error)?.status ?? 0) ? error : failure;
  });
}

async function connect(
  { url, headers, egress }: McpTarget,
  deadline: number,
  { prior, hasOneStream = false }: { prior?: PriorDiscovery; hasOneStream?: boolean },
): Promise<ConnectedClient> {
  const adapter = new McpHttpAdapter(egress, hasOneStream);
  const client = new Client(
    { name: 'Hookline', version: '1' },
    { versionNegotiation: { mode: 'auto', probe: { timeoutMs: DISCOVER_MS } }, logger: {} },
  );
  const options = {
    requestInit: { headers },
    fetch: (address: string | URL, init?: RequestInit): Promise<Response> => adapter.fetch(address, init),
    // This leaves redirects to egress, which follows none.
    redirectPolicy: 'follow' as const,
  };
  const streamable = hasOneStream
    ? undefined
    : new (class extends StreamableHTTPClientTransport {
        override send(message: JSONRPCMessage, given?: object): Promise<void> {
          return super.send(message, { ...given, ...adapter.streamOptionsOf(message) });
        }
      })(url, options);
  // oxlint-disable-next-line typescript/no-deprecated -- Servers that speak nothing else are still in use.
  const transport = streamable ?? new SSEClientTransport(url, options);
  try {
    const connecting = client.connect(transport, { prior }).then(() => ({ client, adapter, streamable }));
    const connected = await orTimeout(connecting, deadline - performance.now());
    if (!connected) throw timeoutError(OPEN_TIMEOUT_MS);
    return connected;
  } catch (error) {
    await transport.close();
    throw error;
  }
}

/** The server is up but mishandled `server/discover`. The SDK falls back to `initialize` only on a proper error. */
function mishandledDiscover(error: unknown): boolean {
  if (!(error instanceof SdkError) || (error.cause instanceof EgressError && !error.cause.maybeSent)) return false;
  const { EraNegotiationFailed, RequestTimeout, ClientHttpForbidden } = SdkErrorCode;
  const isOutage = (readHttpError(error)?.status ?? 0) > 501;
  return !isOutage && [EraNegotiationFailed, RequestTimeout, ClientHttpForbidden].includes(error.code);
}

/** The server does not know `initialize`, or says that it supports the stateless revision. */
function offersStateless(error: unknown): boolean {
  const answer =
    error instanceof ProtocolError
      ? JSON.stringify({ code: error.code, data: error.data })
      : readHttpError(error)?.text;
  if (NO_SUCH_METHOD.test(answer ?? '')) return true;
  return /"supported"\s*:\s*\[([^\]]*)/.exec(answer ?? '')?.[1]?.includes(STATELESS_REVISION) === true;
}
