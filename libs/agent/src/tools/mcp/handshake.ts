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
import { type Egress, EgressError } from '#egress';
import { httpAnswerOf, timedOut } from './failures.js';
import { OPEN_MS } from './limits.js';
import { Wire } from './wire.js';

/** Some older servers never answer a method that they do not know. */
const DISCOVER_MS = 4000;
const STATELESS_REVISION = '2026-07-28';
const NO_SUCH_METHOD = /"code"\s*:\s*-32601\b/;
const INITIALIZE: PriorDiscovery = { kind: 'legacy' };
const STATELESS: PriorDiscovery = {
  kind: 'modern',
  discover: { supportedVersions: [STATELESS_REVISION], capabilities: { tools: {} } },
};

export interface Endpoint {
  url: URL;
  headers: Record<string, string>;
  egress: Pick<Egress, 'fetch'>;
}

/** A client that has completed the handshake. */
export interface Link {
  client: Client;
  wire: Wire;
  /** Unset if it speaks HTTP+SSE. */
  streamable?: StreamableHTTPClientTransport;
}

/**
 * Negotiates the protocol, newest first: `server/discover` (2026-07-28), `initialize`, then the HTTP+SSE transport of
 * 2024-11-05. If all fail, throws the SDK's error from the most informative attempt.
 */
export async function greet(endpoint: Endpoint): Promise<Link> {
  const deadline = performance.now() + OPEN_MS;
  let failure: unknown;
  const attempt = (prior?: PriorDiscovery): Promise<Link | undefined> =>
    connect(endpoint, deadline, { prior }).catch((error: unknown) => void (failure = error));

  let link = await attempt();
  if (!link && choked(failure)) link = await attempt(INITIALIZE);
  if (!link && offersStateless(failure)) link = await attempt(STATELESS);
  if (link) return link;
  if (![400, 404, 405].includes(httpAnswerOf(failure)?.status ?? 0)) throw failure;
  return connect(endpoint, deadline, { prior: INITIALIZE, hasOneStream: true }).catch((error: unknown) => {
    throw [401, 403].includes(httpAnswerOf(error)?.status ?? 0) ? error : failure;
  });
}

async function connect(
  { url, headers, egress }: Endpoint,
  deadline: number,
  { prior, hasOneStream = false }: { prior?: PriorDiscovery; hasOneStream?: boolean },
): Promise<Link> {
  const wire = new Wire(egress, hasOneStream);
  const client = new Client(
    { name: 'Hookline', version: '1' },
    { versionNegotiation: { mode: 'auto', probe: { timeoutMs: DISCOVER_MS } }, logger: {} },
  );
  const options = {
    requestInit: { headers },
    fetch: (address: string | URL, init?: RequestInit): Promise<Response> => wire.fetch(address, init),
    // This leaves redirects to egress, which follows none.
    redirectPolicy: 'follow' as const,
  };
  const streamable = hasOneStream
    ? undefined
    : new (class extends StreamableHTTPClientTransport {
        override send(message: JSONRPCMessage, given?: object): Promise<void> {
          return super.send(message, { ...given, ...wire.streamOptionsOf(message) });
        }
      })(url, options);
  // oxlint-disable-next-line typescript/no-deprecated -- Servers that speak nothing else are still in use.
  const transport = streamable ?? new SSEClientTransport(url, options);
  let timer: NodeJS.Timeout | undefined;
  try {
    await new Promise((resolve, reject) => {
      timer = setTimeout(() => reject(timedOut(OPEN_MS)), deadline - performance.now());
      client.connect(transport, { prior }).then(resolve, reject);
    });
    return { client, wire, streamable };
  } catch (error) {
    await transport.close();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

/** The server is up but mishandled `server/discover`. The SDK falls back to `initialize` only on a proper error. */
function choked(error: unknown): boolean {
  if (!(error instanceof SdkError) || (error.cause instanceof EgressError && !error.cause.maybeSent)) return false;
  const { EraNegotiationFailed, RequestTimeout, ClientHttpForbidden } = SdkErrorCode;
  const isOutage = (httpAnswerOf(error)?.status ?? 0) > 501;
  return !isOutage && [EraNegotiationFailed, RequestTimeout, ClientHttpForbidden].includes(error.code);
}

/** The server does not know `initialize`, or says that it supports the stateless revision. */
function offersStateless(error: unknown): boolean {
  const answer =
    error instanceof ProtocolError ? JSON.stringify({ code: error.code, data: error.data }) : httpAnswerOf(error)?.text;
  if (NO_SUCH_METHOD.test(answer ?? '')) return true;
  return /"supported"\s*:\s*\[([^\]]*)/.exec(answer ?? '')?.[1]?.includes(STATELESS_REVISION) === true;
}
