import { hideCredentials, restoreUrl } from '#egress';
import { hideHeaders, restoreHeaders } from '../../headers.js';
import { HIDDEN } from '../../kind.js';
import type { HttpConfig } from './http.config.js';

export function hideConfig(config: HttpConfig): HttpConfig {
  const hidden = Object.assign({}, config, { url: hideCredentials(config.url) });
  if (config.headers) hidden.headers = hideHeaders(config.headers);
  if (config.secret !== undefined) hidden.secret = HIDDEN;
  return hidden;
}

/** A placeholder with nothing stored behind it stays, for the check to refuse. */
export function restoreConfig(config: HttpConfig, stored: HttpConfig): HttpConfig {
  const restored = Object.assign({}, config, { url: restoreUrl(config.url, stored.url) });
  if (config.headers && isSameServer(config.url, stored.url)) {
    restored.headers = restoreHeaders(config.headers, stored.headers);
  }
  if (config.secret === HIDDEN) restored.secret = stored.secret;
  return restored;
}

// Otherwise whoever may edit a hook could have its tokens sent to a server of theirs, or in the clear.
function isSameServer(url: string, storedUrl: string): boolean {
  if (!URL.canParse(url)) return false;
  const [to, from] = [new URL(url), new URL(storedUrl)];
  return to.hostname === from.hostname && (to.protocol === 'https:' || from.protocol === 'http:');
}
