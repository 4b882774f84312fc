import { hideCredentials } from '#egress';
import { HIDDEN, type RequestOutline } from '../../kind.js';
import { endpointOf } from './endpoint.js';
import type { HttpConfig } from './http.config.js';

export function outlineRequest(config: HttpConfig): RequestOutline {
  const own = new Set(['authorization', ...Object.keys(config.headers ?? {}).map((name) => name.toLowerCase())]);
  const headers = Object.entries(endpointOf(config).headers).map(([name, value]) => [
    name,
    own.has(name) ? HIDDEN : value,
  ]);
  const bodyFrom = config.transform === undefined ? (config.body ?? 'event') : 'transform';
  return {
    url: hideCredentials(config.url),
    headers: {
      ...(bodyFrom !== 'transform' && { 'content-type': 'application/json' }),
      ...Object.fromEntries(headers),
    },
    bodyFrom,
  };
}
