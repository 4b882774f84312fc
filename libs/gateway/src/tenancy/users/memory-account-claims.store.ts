import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Connection } from '#contracts';
import { Database, Vault } from '#platform';

const MAX_CACHED = 10_000;
const DENIED = 'shut out';

/**
 * An outside memory service knows accounts, not tenants. If two tenants shared an account, their users with the id 42
 * would be one person there. So the first tenant to use an account claims it, and names its users by their ids. Any
 * other tenant names them by their user keys, which no two tenants share.
 */
@Injectable()
export class MemoryAccountClaimsStore {
  /** A claim never changes. */
  private readonly answers = new LRUCache<string, boolean>({ max: MAX_CACHED });

  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
  ) {}

  async mayUseIds(tenantId: string, connection: Connection, prefix = ''): Promise<boolean> {
    const account = this.digest('account', accountIdentity(connection), prefix);
    const own = this.digest('connection', tenantId, connection.name, prefix);
    const answer = this.answers.get(own + account) ?? (await this.claim(account, own, this.digest('tenant', tenantId)));
    this.answers.set(own + account, answer);
    return answer;
  }

  /** A connection that was denied once stays denied, or giving it a new API key would rename its users. */
  private async claim(account: string, own: string, owner: string): Promise<boolean> {
    const { speakerClaim } = this.database.prisma;
    if (await speakerClaim.findUnique({ where: { key: own } })) return false;
    await speakerClaim.createMany({ data: { key: account, owner }, skipDuplicates: true });
    if ((await speakerClaim.findUniqueOrThrow({ where: { key: account } })).owner === owner) return true;
    await speakerClaim.createMany({ data: { key: own, owner: DENIED }, skipDuplicates: true });
    return false;
  }

  private digest(...parts: unknown[]): string {
    return this.vault.digest(JSON.stringify(['speakers', ...parts])).toString('base64url', 0, 24);
  }
}

function accountIdentity({ baseUrl, apiKey, headers }: Connection): unknown[] {
  const address = baseUrl && new URL(baseUrl).href.replace(/\/+$/, '').replace('//localhost', '//127.0.0.1');
  const identity = Object.entries(headers)
    .map(([name, value]) => `${name.toLowerCase()}: ${value}`)
    .filter((header) => /^(?:x-openviking-(?:account|user)|x-api-key|authorization):/.test(header));
  return [address, apiKey, identity.toSorted()];
}
