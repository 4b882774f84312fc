import type pg from 'pg';
import { StartupError } from '../settings/startup-error.js';
import { unwrapDataKey, wrapDataKey } from './cipher.js';

/** The current one, then the next if a rotation is under way. Also reads a schema from before there was a next. */
export async function readWrappedKeys(client: pg.Client): Promise<Buffer[]> {
  const { rows } = await client.query<{ wrapped_key: Buffer; next_wrapped_key?: Buffer | null }>(
    'SELECT * FROM hookline.installation WHERE id = 1',
  );
  return rows.flatMap((row) => [row.wrapped_key, ...(row.next_wrapped_key ? [row.next_wrapped_key] : [])]);
}

/**
 * Changes the secret key by wrapping the same data key anew. Each step is one statement, after which the key in use
 * still fits, and can be repeated. The client must hold the migration lock.
 */
export class KeyRotation {
  private constructor(
    private readonly client: pg.Client,
    private readonly secretKey: string,
    private readonly dataKey: Buffer,
    private readonly next: Buffer | undefined,
  ) {}

  static async open(client: pg.Client, secretKey: string): Promise<KeyRotation> {
    const wrapped = await readWrappedKeys(client);
    if (wrapped.length === 0) throw new StartupError('Hookline has not started on this database, so it has no key yet');
    const dataKey = unwrapDataKey(secretKey, wrapped);
    if (!dataKey) throw new StartupError('The secret key does not fit this database; nothing was changed');
    return new KeyRotation(client, secretKey, dataKey, wrapped[1]);
  }

  /** From now on both keys fit. */
  async begin(newKey: string): Promise<void> {
    if (newKey === this.secretKey) throw new StartupError('The new key is the same as the current one');
    if (this.next && !unwrapDataKey(newKey, [this.next])) {
      throw new StartupError('A rotation to another key is under way; end it with --finish or --cancel first');
    }
    await this.store(null, newKey);
  }

  /** Asks for the new key, as proof that it has not been lost. */
  async finish(): Promise<void> {
    if (this.next && !this.hasNewKey) throw new StartupError('To finish, set HOOKLINE_SECRET_KEY to the new key');
    await this.keepOnly(this.secretKey);
  }

  async cancel(): Promise<void> {
    if (!this.next) throw new StartupError('No rotation is under way');
    if (this.hasNewKey) throw new StartupError('To cancel, set HOOKLINE_SECRET_KEY to the old key');
    await this.keepOnly(this.secretKey);
  }

  /** A whole rotation, for a key that lies in one place. `keep` must put the new one there durably. */
  async replace(newKey: string, keep: () => void): Promise<void> {
    await this.store(this.secretKey, newKey);
    keep();
    await this.keepOnly(newKey);
  }

  private get hasNewKey(): boolean {
    return unwrapDataKey(this.secretKey, [this.next]) !== undefined;
  }

  private keepOnly(secretKey: string): Promise<void> {
    return this.store(secretKey, null);
  }

  /** A null `current` stays as it is. */
  private async store(current: string | null, next: string | null): Promise<void> {
    await this.client.query('SET synchronous_commit = on');
    await this.client.query(
      'UPDATE hookline.installation SET wrapped_key = coalesce($1, wrapped_key), next_wrapped_key = $2 WHERE id = 1',
      [current, next].map((key) => key && wrapDataKey(key, this.dataKey)),
    );
  }
}
