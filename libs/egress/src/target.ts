export const MAX_URL_LENGTH = 4096;

/** A URL taken apart for sending. */
export interface Target {
  readonly origin: string;
  /** Name and port: the only part of a URL that is safe to show in a message. */
  readonly host: string;
  /** The name or address alone, without brackets. */
  readonly hostname: string;
  /** With the query as it was written. */
  readonly path: string;
  /** Basic auth, if the URL has credentials. */
  readonly authorization?: string;
}

// What precedes the credentials, in every spelling that a URL parser takes: slashes may be missing or backwards.
const START = String.raw`^(https?:[/\\]*|(?:[a-z][a-z\d+.-]*:)?[/\\]{2,})`;
const CREDENTIALS = new RegExp(String.raw`${START}([^/\\?#]+)@`, 'i');
const UP_TO_LAST_AT = new RegExp(`${START}.+@`, 'is');

/** Throws an Error that says what is wrong without repeating the URL, which may hold secrets. */
export function parseTarget(url: string): Target {
  const text = cleanUrl(url);
  if (text.length > MAX_URL_LENGTH) throw new Error(`the URL is longer than ${MAX_URL_LENGTH} characters`);
  if (!/^https?:/i.test(text)) throw new Error('the URL must start with http:// or https://');
  if (!URL.canParse(text)) {
    throw new Error('the URL is not valid; check its host and port, and percent-encode any / ? or # in a password');
  }
  const { origin, host, hostname, port, pathname, username, password } = new URL(text);
  if (port === '0') throw new Error('the port of the URL must be from 1 to 65535');
  return {
    origin,
    host,
    hostname: hostname.replace(/^\[|\]$/g, ''),
    path: pathname + queryOf(text),
    authorization: username || password ? basicAuth(username, password) : undefined,
  };
}

/** The port that a URL names, or else its scheme's default. */
export function portOf({ protocol, port }: { protocol: string; port: string }): number {
  return Number(port) || (protocol === 'https:' ? 443 : 80);
}

/** The `user:password` of a URL, as written. */
export function credentialsOf(url: string): string | undefined {
  return CREDENTIALS.exec(cleanUrl(url))?.[2];
}

export function hideCredentials(url: string): string {
  const text = cleanUrl(url);
  // In an invalid URL the end of the password is unknown, so all up to the last @ is hidden.
  const pattern = URL.canParse(text, 'http://base.invalid') ? CREDENTIALS : UP_TO_LAST_AT;
  return pattern.test(text) ? text.replace(pattern, '$1[hidden]@') : url;
}

/** Drops what a URL parser ignores. */
export function cleanUrl(url: string): string {
  return url.trim().replace(/[\t\r\n]/g, '');
}

// Not URL.search, which re-encodes quotes and so breaks signed URLs.
function queryOf(url: string): string {
  const query = /^[^?#]*(\?[^#]*)/.exec(url)?.[1] ?? '';
  return query.replace(/[^!-~]+/g, (run) => Buffer.from(run).toString('hex').toUpperCase().replace(/../g, '%$&'));
}

// Decoded by byte: decodeURIComponent throws on a bare % and on bytes that are not UTF-8.
function basicAuth(username: string, password: string): string {
  const bytes = `${username}:${password}`.replace(/%([\da-f]{2})/gi, (_, hex: string) =>
    String.fromCharCode(parseInt(hex, 16)),
  );
  return `Basic ${Buffer.from(bytes, 'latin1').toString('base64')}`;
}
