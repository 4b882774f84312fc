import { EchoMask, credentialsOf, parseTarget, secretsInUrl, type Target } from '#egress';
import type { HttpConfig } from './http.config.js';

/** What is the same for every request of a hook. */
export interface Endpoint {
  target: Target;
  /** Names are in lower case. */
  headers: Readonly<Record<string, string>>;
  /** What its headers and the URL's `user:password@` hold. */
  credentials: string[];
  /** Of the credentials, and of the URL's path and query. */
  mask: EchoMask;
}

const DEFAULT_HEADERS = { 'user-agent': 'Hookline' };

const endpoints = new WeakMap<HttpConfig, Endpoint>();

export function endpointOf(config: HttpConfig): Endpoint {
  let endpoint = endpoints.get(config);
  if (!endpoint) endpoints.set(config, (endpoint = buildEndpoint(config)));
  return endpoint;
}

function buildEndpoint({ url, headers }: HttpConfig): Endpoint {
  const target = parseTarget(url);
  const custom: Record<string, string> = Object.fromEntries(
    Object.entries(headers ?? {}).map(([name, value]) => [name.toLowerCase(), value.trim()]),
  );
  if (target.authorization) custom.authorization = target.authorization;
  const credentials = [...Object.values(custom).flatMap(secretsIn), passwordIn(credentialsOf(url) ?? '')];
  return {
    target,
    headers: { ...DEFAULT_HEADERS, ...custom },
    credentials,
    mask: new EchoMask([...credentials, ...secretsInUrl(url)]),
  };
}

/** A receiver may echo the whole value, the token after a scheme such as Bearer, or a decoded password. */
function secretsIn(value: string): string[] {
  const [, scheme, token] = /^([a-z-]+) +(\S+)$/i.exec(value) ?? [];
  if (token === undefined) return [value];
  if (scheme?.toLowerCase() !== 'basic') return [value, token];
  return [value, token, passwordIn(Buffer.from(token, 'base64').toString())];
}

// With no password, the user name is the key.
function passwordIn(credentials: string): string {
  const [user = '', ...rest] = credentials.split(':');
  return (rest.join(':') || user).toWellFormed();
}
