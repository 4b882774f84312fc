import { Injectable } from '@nestjs/common';
import { Batcher, Database, isDatabaseUnavailable, Routine, Vault } from '#platform';

interface NewRecord {
  tenant: string;
  key: string;
  event: string;
  /** Base64. */
  content: string;
}

const RECORDS_PER_BATCH = 500;
const BYTES_PER_BATCH = 4 * 1024 * 1024;
const KEY_BYTES = 24;

/** A record whose event has been erased meanwhile is left out. The lock makes a later erasure find the others. */
export const saveProxyRecords = new Routine<NewRecord[], null>(
  'save_proxy_records',
  `
BEGIN
  INSERT INTO proxy_records (key, event_id, content)
  SELECT DISTINCT ON (1) key COLLATE "C", event, decode(content, 'base64')
  FROM jsonb_to_recordset(input) AS r (tenant text, key text, event text, content text)
  WHERE (SELECT true FROM events WHERE tenant_id = tenant AND id = event FOR KEY SHARE) ORDER BY 1
  ON CONFLICT (key) DO UPDATE SET event_id = excluded.event_id, content = excluded.content;
  RETURN NULL;
END`,
);

/**
 * What the proxy must remember from one request to the next. A record is encrypted, is found only by a keyed hash of
 * what it is about, and is deleted with its event.
 */
@Injectable()
export class ProxyRecordsStore {
  private readonly saves = new Batcher<NewRecord, null>({
    run: (records) => saveProxyRecords.call(this.database, records).then(() => records.map(() => null)),
    share: ({ content }) => Math.min(1, Math.max(1 / RECORDS_PER_BATCH, content.length / BYTES_PER_BATCH)),
    isShared: isDatabaseUnavailable,
  });

  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
  ) {}

  keyOf(tenantId: string, ...names: (string | null | undefined)[]): string {
    return this.vault.digest(JSON.stringify(['proxy', tenantId, ...names])).toString('base64url', 0, KEY_BYTES);
  }

  async find<Content>(keys: string[]): Promise<Map<string, Content>> {
    if (keys.length === 0) return new Map();
    const rows = await this.database.query<{ key: string; content: Buffer }>(
      'SELECT key, content FROM hookline.proxy_records WHERE key = ANY ($1)',
      [keys],
    );
    return new Map(rows.map(({ key, content }) => [key, this.vault.decrypt<Content>(content, key)]));
  }

  async findOne<Content>(key: string): Promise<Content | undefined> {
    return (await this.find<Content>([key])).get(key);
  }

  async save(tenantId: string, key: string, eventId: string, content: object): Promise<void> {
    const sealed = this.vault.encrypt(content, key).toString('base64');
    await this.saves.add({ tenant: tenantId, key, event: eventId, content: sealed });
  }
}
