import type { IncomingHttpHeaders } from 'node:http';
import { Injectable } from '@nestjs/common';
import { Vault } from '#platform';
import { requireDashboard } from './same-origin.js';
import { LIFETIME_MS, SignInsStore } from './sign-ins.store.js';

function isHttps({ origin, ...headers }: IncomingHttpHeaders): boolean {
  return (origin ?? String(headers['x-forwarded-proto'])).startsWith('https');
}

@Injectable()
export class SignInCookie {
  /** Browsers share cookies among the ports of a host, so each installation has a name of its own. */
  private readonly name: string;

  constructor(
    private readonly signIns: SignInsStore,
    vault: Vault,
  ) {
    this.name = `hookline_${vault.digest('cookie name').toString('hex', 0, 6)}`;
  }

  /** Throws unless the dashboard itself sent the request. */
  tokenIn(headers: IncomingHttpHeaders): string | undefined {
    requireDashboard(headers);
    const pairs = headers.cookie?.split(';').map((pair) => pair.trim());
    return pairs?.find((pair) => pair.startsWith(`${this.name}=`))?.slice(this.name.length + 1);
  }

  /** The hash of the key that the browser is signed in with. */
  async keyHashIn(headers: IncomingHttpHeaders): Promise<string | undefined> {
    const token = this.tokenIn(headers);
    return token ? this.signIns.keyHashOf('cookie', token) : undefined;
  }

  /** A Set-Cookie header. With no token, it removes the cookie. */
  setting(headers: IncomingHttpHeaders, token = ''): string {
    const seconds = token ? LIFETIME_MS.cookie / 1000 : 0;
    const secure = isHttps(headers) ? '; Secure' : '';
    return `${this.name}=${token}; Path=/v1; Max-Age=${seconds}; HttpOnly; SameSite=Strict${secure}`;
  }
}
