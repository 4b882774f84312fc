import type { IncomingHttpHeaders } from 'node:http';
import { Problem } from '#contracts';

/** A page of another origin can set this header only after a preflight, which Hookline never grants. */
export const DASHBOARD_HEADER = 'hookline-dashboard';

function isSameOrigin({ origin, host, ...headers }: IncomingHttpHeaders): boolean {
  // Browsers send this over https and to loopback. It stays right behind a proxy that changes Host.
  if (headers['sec-fetch-site']) return headers['sec-fetch-site'] === 'same-origin';
  if (origin === undefined) return true;
  const hosts = [host, ...String(headers['x-forwarded-host'] ?? '').split(',')];
  return URL.canParse(origin) && hosts.some((each) => each && each.trim().toLowerCase() === new URL(origin).host);
}

export function requireDashboard(headers: IncomingHttpHeaders): void {
  if (!headers[DASHBOARD_HEADER]) {
    throw new Problem('forbidden', 'this is for the dashboard, which sends the header Hookline-Dashboard');
  }
  if (!isSameOrigin(headers)) {
    throw new Problem(
      'forbidden',
      "this came from a page of another origin; if a proxy is in front, have it pass on the browser's Host header",
    );
  }
}
