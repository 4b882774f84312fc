import { isIP } from 'node:net';

const MAX_URL = 1000;
const MAX_TITLE = 300;
const SECRET_PARAMETER =
  /([?&#;](?:[\w.-]*(?:token|secret|passw(?:or)?d|signature|credential|api[_-]?key)|key|code|sig|auth|pwd|jwt|j?session[_-]?id)=)[^&#\s]+/gi;
const USER_INFO = /([a-z]:\/\/)[^/?#\s]*@/gi;

/** Removes the user name, the password, and the values of query parameters that are named like secrets. */
export function withoutCredentials(text: string): string {
  return text.replace(USER_INFO, '$1').replace(SECRET_PARAMETER, '$1hidden');
}

export function sanitizeUrl(url: string): string {
  // A data: URL contains the whole page.
  if (url.startsWith('data:')) return 'data:';
  return withoutCredentials(url).slice(0, MAX_URL);
}

/** A page that has no title uses its URL as the title, so credentials are removed here too. */
export function sanitizeTitle(title: string): string {
  return withoutCredentials(title)
    .slice(0, MAX_TITLE)
    .replace(/[\ud800-\udbff]$/, '');
}

/** Parses what a person would type into the address bar. */
export function parseTypedUrl(typed: string): URL | undefined {
  const text = typed.trim();
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))/i.test(text);
  if (hasScheme) return URL.parse(text) ?? undefined;
  if (/^[/\\.]/.test(text)) return undefined;
  const plain = URL.parse(`http://${text}`);
  return plain && isLocalOrNumeric(plain.hostname) ? plain : (URL.parse(`https://${text}`) ?? undefined);
}

/** The reason why tools may not use this address, or undefined if they may. */
export function whyUrlIsRefused(address: string, devToolsUrl: string | undefined): string | undefined {
  const url = URL.parse(address);
  if (url?.protocol === 'about:' && url.pathname === 'blank') return undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    return `only http, https and about:blank pages can be used, not ${url?.protocol ?? 'this one'}`;
  }
  return isDevTools(address, devToolsUrl) ? "the browser's DevTools endpoint cannot be used" : undefined;
}

export function isDevTools(address: string, devToolsUrl: string | undefined): boolean {
  const url = URL.parse(address);
  const endpoint = URL.parse(devToolsUrl?.replace(/^ws/i, 'http') ?? '');
  if (!url || !endpoint || url.port !== endpoint.port) return false;
  // Chromium serves the endpoint under any IP address or local name, and under no other name.
  return url.hostname === endpoint.hostname || isLocalOrNumeric(url.hostname);
}

function isLocalOrNumeric(host: string): boolean {
  return /(^|\.)localhost\d?(\.localdomain\d?)?\.?$/.test(host) || host.startsWith('[') || isIP(host) !== 0;
}
