import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { checkServerIdentity, type ConnectionOptions } from 'node:tls';
import { Redis } from 'ioredis';
import { isHangUp, describeNetworkError, describeTlsError } from '../network/failures.js';
import { StartupError } from '../settings/startup-error.js';
import { type BackendOptions, RECONNECT_MS } from './backend.js';

export interface RedisNode {
  host: string;
  port: number;
}

export function nodeOf(url: string): RedisNode {
  const { hostname, port } = new URL(url);
  return { host: hostname.replace(/^\[(.*)\]$/, '$1') || 'localhost', port: Number(port || 6379) };
}

function addressOf({ host, port }: RedisNode): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

export function nameOf(node: RedisNode): string {
  return `Redis at ${addressOf(node)}`;
}

/** A client for one node, with the login and the TLS of the URL. It reconnects by itself once it has been ready. */
export async function connectRedis(
  url: string,
  node: RedisNode,
  { signal, timeoutMs }: BackendOptions,
): Promise<Redis> {
  const client = new Redis(Object.assign(new URL(url), { host: addressOf(node) }).href, {
    tls: url.startsWith('rediss:') ? tlsOptions(url, node) : undefined,
    maxRetriesPerRequest: null,
    // A job that waited for the server's return would come after the sweep, and hold up those behind it.
    enableOfflineQueue: false,
    keepAlive: timeoutMs,
    connectTimeout: timeoutMs,
    // Longer than a worker's wait for a job, which is a command too.
    commandTimeout: 2 * timeoutMs,
    retryStrategy: (): number => RECONNECT_MS,
    // It needs INFO, which an ACL often withholds.
    enableReadyCheck: false,
    disconnectTimeout: 0,
  });
  client.on('error', () => {});
  const giveUp = (reason: string) => (): void => void client.emit('error', new Error(reason));
  const timer = setTimeout(giveUp(`no answer in ${timeoutMs / 1000} s`), timeoutMs);
  const closed = giveUp('the connection was closed');
  client.once('close', closed);
  try {
    await once(client, 'ready', { signal });
    return client;
  } catch (error) {
    client.disconnect();
    throw error;
  } finally {
    clearTimeout(timer);
    client.off('close', closed);
  }
}

/** Redis URLs have no standard for these, so the names are those of redis-py, which hosts' manuals use. */
function tlsOptions(url: string, node: RedisNode): ConnectionOptions {
  const { searchParams } = new URL(url);
  function read(name: string): Buffer | undefined {
    const path = searchParams.get(name);
    try {
      return path ? readFileSync(path) : undefined;
    } catch (error) {
      throw new StartupError(`Cannot read the ${name} file of REDIS_URL (${(error as NodeJS.ErrnoException).code})`);
    }
  }
  const named = nodeOf(url).host;
  return {
    ca: read('ssl_ca_certs'),
    cert: read('ssl_certfile'),
    key: read('ssl_keyfile'),
    rejectUnauthorized: !/^(cert_)?none$/i.test(searchParams.get('ssl_cert_reqs') ?? ''),
    servername: [node.host, named].find((host) => !isIP(host)),
    // The nodes of a cluster often go by bare addresses, and share a certificate for the name in the URL.
    checkServerIdentity: (_, cert) => checkServerIdentity(node.host, cert) && checkServerIdentity(named, cert),
  };
}

const REFUSALS: [RegExp, string][] = [
  [/^WRONGPASS|invalid password/, 'refused the user name or password; check REDIS_URL'],
  [/^NOAUTH/, 'wants a password; add it to REDIS_URL'],
  [
    /^NOPERM|ACL failure|user executing the script/,
    "denies its user something ($); allow '~hookline:* +@all -@dangerous'",
  ],
  [/\bOOM\b/, 'is out of memory; raise its maxmemory'],
  [/\bREADONLY\b/, 'is a read-only replica; point REDIS_URL at the primary'],
  [/^CLUSTERDOWN/, 'is in a cluster that is down ($)'],
  [/SELECT is not allowed|DB index/, 'has no database of that number ($); remove the number from REDIS_URL'],
];

export function explainRedis(error: NodeJS.ErrnoException, url: string, node: RedisNode): string {
  if (error instanceof StartupError) return error.message;
  if (error instanceof URIError) return 'REDIS_URL has a % that begins no escape; in a password, write % as %25';
  const name = nameOf(node);
  const refusal = REFUSALS.find(([pattern]) => pattern.test(error.message))?.[1].replace('$', () => error.message);
  const fault =
    refusal ??
    describeTlsError(error, { ca: 'ssl_ca_certs in REDIS_URL', client: 'ssl_certfile and ssl_keyfile in REDIS_URL' });
  if (fault) return `${name} ${fault}`;
  if (error.name === 'ReplyError') return `${name} refused a command (${error.message})`;
  if (error.message.includes('enableOfflineQueue'))
    return `The connection to ${name} was lost; check that it is running`;
  const hint = tlsHint(error, url);
  return `Cannot reach ${name} (${describeNetworkError(error)}); check REDIS_URL and that the server is running${hint}`;
}

/** When the two sides disagree about TLS, the server often just hangs up, or waits. */
function tlsHint(error: NodeJS.ErrnoException, url: string): string {
  if (!url.startsWith('rediss:')) return isHangUp(error) ? '; if it wants TLS, use rediss://' : '';
  if (/no answer|ETIMEDOUT|before secure TLS/.test(error.message)) return '; if it has no TLS, use redis://';
  return isHangUp(error) ? '; if it wants a client certificate, check ssl_certfile and ssl_keyfile' : '';
}
