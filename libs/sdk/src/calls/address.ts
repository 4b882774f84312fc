import { asHeaderBytes } from '../client.js';

const DEFAULT_URL = 'http://127.0.0.1:4665';

export interface Access {
  /** Where Hookline listens. Unset: `HOOKLINE_URL`, or `http://127.0.0.1:4665`. */
  url?: string;
  /** Unset: `HOOKLINE_API_KEY`. */
  apiKey?: string;
  /** With the admin key: the id or externalId of the tenant to act as. */
  tenant?: string;
}

export interface Place {
  route: string;
  path?: object;
  query?: object;
}

function fromEnvironment(name: string): string | undefined {
  return (globalThis as { process?: { env?: Record<string, string | undefined> } }).process?.env?.[name]?.trim();
}

export function baseUrlOf({ url }: Access): string {
  const text = url?.trim() ?? (fromEnvironment('HOOKLINE_URL') || DEFAULT_URL);
  // The text is not quoted, since it may hold a password.
  if (!/^https?:\/\/[^\s@?#/]+(\/[^\s?#]*)?$/i.test(text) || !URL.canParse(text))
    throw new TypeError(`url must be an address such as ${DEFAULT_URL}, with no password and no query`);
  return text.replace(/(?<!\/)\/+$/, '');
}

export function headersOf({ apiKey, tenant }: Access): Record<string, string> {
  const key = apiKey?.trim() ?? fromEnvironment('HOOKLINE_API_KEY');
  if (!key) throw new TypeError('there is no key; give apiKey, or set HOOKLINE_API_KEY');
  return {
    authorization: `Bearer ${headerValue('apiKey', key)}`,
    ...(tenant && { 'hookline-tenant': headerValue('tenant', tenant) }),
  };
}

/** Checked here, since the error of fetch would quote the value, and would pass for a broken connection. */
export function headerValue(name: string, text: string): string {
  if (/\p{Cc}/u.test(text)) throw new TypeError(`${name} has a line break or another control character in it`);
  return asHeaderBytes(text);
}

export function pathOf({ route, path = {}, query = {} }: Place): string {
  const filled = route.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = String((path as Record<string, string | undefined>)[name] ?? '');
    // Each of these would lead to another route.
    if (/^\.{0,2}$/.test(value)) throw new TypeError(`${route} needs a ${name} that is not empty, "." or ".."`);
    return encodeURIComponent(value);
  });
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) if (value != null) search.set(name, String(value));
  return String(search) ? `${filled}?${String(search)}` : filled;
}
