import { HIDDEN } from '#contracts';
import { cleanUrl, credentialsOf, hideCredentials } from './target.js';

// Many services put the secret in the URL itself, as Slack's webhooks do, and nothing marks which part it is.

/** Anything shorter is no secret, and is likely to occur in other text. */
const MIN_SECRET_LENGTH = 8;
/** Such as `webhooks` or `find-order`. */
const PLAIN_WORDS = /^[a-z]{1,10}(?:[-_.][a-z]{1,10})*$/;
const ORIGIN = /^https?:[/\\]*[^/\\?#]*/i;

/** Leaves only the scheme, host and port. */
export function hideUrl(url: string): string {
  const [origin, rest] = split(url);
  return rest === '' || rest === '/' ? origin + rest : `${origin}/${HIDDEN}`;
}

/**
 * Returns the stored URL if `url` is its masked form. Masked credentials are also restored for another path on the same
 * origin.
 */
export function restoreUrl(url: string, storedUrl: string): string {
  if (url === hideUrl(storedUrl)) return storedUrl;
  const credentials = credentialsOf(storedUrl);
  if (credentials === undefined || credentialsOf(url) !== HIDDEN) return url;
  const restored = url.replace(`${HIDDEN}@`, () => `${credentials}@`);
  // Otherwise whoever may edit a hook could have its password sent to a server of theirs.
  const sameOrigin = URL.canParse(restored) && new URL(restored).origin === new URL(storedUrl).origin;
  return sameOrigin ? restored : url;
}

/** Says why a URL that still has the placeholder after its host cannot be stored. */
export function hiddenPathFault(url: string): string | undefined {
  if (!/(?:\[|%5B)hidden(?:\]|%5D)/i.test(split(url)[1])) return undefined;
  return `it has ${HIDDEN} in place of a path that is not stored for this address; give the whole URL`;
}

/** The parts of a URL that must be masked if a server echoes them: the path, the query, and anything like a token. */
export function secretsInUrl(url: string | null | undefined): string[] {
  if (!url || !URL.canParse(url)) return [];
  const { pathname, search, searchParams } = new URL(url);
  const written = split(url)[1];
  const parts = [...pathname.split('/'), ...written.split(/[/?&=#]/), ...searchParams.values()];
  const secrets = [written, pathname, search.slice(1), ...parts.filter((part) => !PLAIN_WORDS.test(part))];
  return [...new Set(secrets)].filter(({ length }) => length >= MIN_SECRET_LENGTH).map((text) => text.toWellFormed());
}

function split(url: string): [origin: string, rest: string] {
  const text = cleanUrl(hideCredentials(url));
  const origin = ORIGIN.exec(text)?.[0] ?? '';
  return [origin, text.slice(origin.length)];
}
