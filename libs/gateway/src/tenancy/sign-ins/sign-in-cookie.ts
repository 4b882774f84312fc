import type { IncomingHttpHeaders } from 'node:http';
import { fastifyCookie } from '@fastify/cookie';
import { Injectable } from '@nestjs/common';
import { Problem } from '#contracts';
import { SharedReads, Vault } from '#platform';
import { LIFETIME_MS, SignInsStore } from './sign-ins.store.js';

/**
 * Protects against CSRF: a page of another origin can set this header only after a preflight, which is never granted.
 */
export const DASHBOARD_HEADER = 'hookline-dashboard';

@Injectable()
export class SignInCookie {
  /** Browsers share cookies among the ports of a host, so each installation has a name of its own. */
  private readonly name: string;
  private readonly reads = new SharedReads<string | undefined>();

  constructor(
    private readonly signIns: SignInsStore,
    vault: Vault,
  ) {
    this.name = `hookline_${vault.digest('cookie name').toString('hex', 0, 6)}`;
  }

  /** Throws unless the dashboard itself sent the request. */
  tokenIn(headers: IncomingHttpHeaders): string | undefined {
    if (!headers[DASHBOARD_HEADER]) {
      throw new Problem('forbidden', 'this is for the dashboard, which sends the header Hookline-Dashboard');
    }
    if (!isSameOrigin(headers)) {
      throw new Problem(
        'forbidden',
        "this came from a page of another origin; if a proxy is in front, have it pass on the browser's Host header",
      );
    }
    return fastifyCookie.parse(headers.cookie ?? '')[this.name];
  }

  /** The hash of the key that the browser is signed in with. */
  async findKeyHash(headers: IncomingHttpHeaders): Promise<string | undefined> {
    const token = this.tokenIn(headers);
    return token ? this.reads.read(token, () => this.signIns.keyHashOf('cookie', token)) : undefined;
  }

  /** A Set-Cookie header. With no token, it removes the cookie. */
  setCookieHeader(headers: IncomingHttpHeaders, token = ''): string {
    const seconds = token ? LIFETIME_MS.cookie / 1000 : 0;
    const secure = isHttps(headers) ? '; Secure' : '';
    return `${this.name}=${token}; Path=/v1; Max-Age=${seconds}; HttpOnly; SameSite=Strict${secure}`;
  }
}

function isHttps({ origin, ...headers }: IncomingHttpHeaders): boolean {
  return (origin ?? String(headers['x-forwarded-proto'])).startsWith('https');
}

function isSameOrigin({ origin, host, ...headers }: IncomingHttpHeaders): boolean {
  // Browsers send this over https and to loopback. It stays right behind a proxy that changes Host.
  if (headers['sec-fetch-site']) return headers['sec-fetch-site'] === 'same-origin';
  if (origin === undefined) return true;
  const hosts = [host, ...String(headers['x-forwarded-host'] ?? '').split(',')];
  return URL.canParse(origin) && hosts.some((each) => each && each.trim().toLowerCase() === new URL(origin).host);
}
