import { randomBytes } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import { Database, type ServiceSettings } from '#platform';
import { SETTINGS } from '../../infra/index.js';
import { hashKey } from '../keys/keys.store.js';

export const LIFETIME_MS = { cookie: 7 * 86_400_000, link: 15 * 60_000 };
/** How many cookies, and how many links, a key may have. One more ends the oldest. */
const MAX_PER_KEY = 100;

type TokenForm = keyof typeof LIFETIME_MS;

/** Tokens that stand for a key: in a browser's cookie, or in a one-time link. Only their hashes are stored. */
@Injectable()
export class SignInsStore {
  private readonly adminHash: string;

  constructor(
    private readonly database: Database,
    @Inject(SETTINGS) settings: ServiceSettings,
  ) {
    this.adminHash = hashKey(settings.adminKey);
  }

  /** Undefined if no key has that hash. */
  async create(form: TokenForm, keyHash: string): Promise<{ token: string; expiresAt: Date } | undefined> {
    const { apiKey, signIn } = this.database.prisma;
    const keyId = keyHash === this.adminHash ? null : (await apiKey.findUnique({ where: { hash: keyHash } }))?.id;
    if (keyId === undefined) return undefined;
    const token = randomBytes(24).toString('hex');
    const expiresAt = new Date(Date.now() + LIFETIME_MS[form]);
    const surplus = await signIn.findMany({
      where: { keyId, form },
      orderBy: { expiresAt: 'desc' },
      skip: MAX_PER_KEY - 1,
    });
    await signIn.deleteMany({
      where: { OR: [{ expiresAt: { lte: new Date() } }, { hash: { in: surplus.map(({ hash }) => hash) } }] },
    });
    const adminProof = keyId === null ? this.adminProof(token) : null;
    await signIn.create({ data: { hash: hashKey(token), form, keyId, adminProof, expiresAt } });
    return { token, expiresAt };
  }

  /** The hash of the key that a token stands for, unless the token has expired or ended. */
  async keyHashOf(form: TokenForm, token: string): Promise<string | undefined> {
    const row = await this.database.prisma.signIn.findFirst({
      where: { hash: hashKey(token), form, expiresAt: { gt: new Date() } },
      include: { key: { select: { hash: true } } },
    });
    return row?.adminProof === this.adminProof(token) ? this.adminHash : row?.key?.hash;
  }

  /** Of several callers with the same token, one gets true. */
  async end(form: TokenForm, token: string): Promise<boolean> {
    return (await this.database.prisma.signIn.deleteMany({ where: { hash: hashKey(token), form } })).count > 0;
  }

  /** Ties a token to the current admin key, so that changing the key ends it. Without the token it reveals nothing. */
  private adminProof(token: string): string {
    return hashKey(token + this.adminHash);
  }
}
