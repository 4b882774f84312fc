import type { IncomingHttpHeaders } from 'node:http';
import { Injectable } from '@nestjs/common';
import { invalidField, Problem } from '#contracts';
import { unknownKey } from '../auth/authenticator.js';
import { hashKey } from '../keys/keys.store.js';
import { TenantsStore } from '../tenants/tenants.store.js';
import { SignInCookie } from './sign-in-cookie.js';
import type { SignInDto, SignInLinkDto } from './sign-ins.dto.js';
import { SignInsStore } from './sign-ins.store.js';

@Injectable()
export class SignInsService {
  constructor(
    private readonly signIns: SignInsStore,
    private readonly cookie: SignInCookie,
    private readonly tenants: TenantsStore,
  ) {}

  /** Returns a Set-Cookie header. The sign-in that the browser had before is ended. */
  async signIn(headers: IncomingHttpHeaders, request: SignInDto): Promise<string> {
    const earlier = this.cookie.tokenIn(headers);
    const created = await this.signIns.create('cookie', await this.findKeyHash(request));
    if (!created) throw unknownKey();
    if (earlier) await this.signIns.end('cookie', earlier);
    return this.cookie.setCookieHeader(headers, created.token);
  }

  /** Returns a Set-Cookie header. */
  async signOut(headers: IncomingHttpHeaders): Promise<string> {
    const token = this.cookie.tokenIn(headers);
    if (token) await this.signIns.end('cookie', token);
    return this.cookie.setCookieHeader(headers);
  }

  /** Makes a one-time sign-in link. The admin's link names no tenant, and opens the first one. */
  async link(apiKey: string, tenantId?: string): Promise<SignInLinkDto> {
    const created = await this.signIns.create('link', hashKey(apiKey));
    if (!created) throw unknownKey();
    const tenant = tenantId ?? (await this.tenants.firstId());
    // A fragment reaches no server's log.
    const path = `/sign-in#token=${created.token}${tenant ? `&tenant=${tenant}` : ''}`;
    return { path, expiresAt: created.expiresAt.toISOString() };
  }

  private async findKeyHash({ apiKey, token }: SignInDto): Promise<string> {
    if (apiKey && !token) return hashKey(apiKey);
    if (apiKey || !token) throw invalidField('apiKey', 'give either apiKey or token');
    const keyHash = await this.signIns.keyHashOf('link', token);
    if (keyHash && (await this.signIns.end('link', token))) return keyHash;
    throw new Problem('unauthorized', 'this link has been used or has expired; "hookline open" prints a new one');
  }
}
