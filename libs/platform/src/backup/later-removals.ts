import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import type pg from 'pg';
import { firstIdAt } from '#contracts';
import { withMigrationLock } from '../database/migrate.js';
import { readBackup, skipRows } from './backup-file.js';
import { type BackupContents, listTables, qualified } from './catalog.js';

/** Something that a restore would bring back. */
export interface Removal {
  resource: 'tenant' | 'key' | 'device' | 'session' | 'event' | 'user';
  tenantId: string;
  /** For a user it is only a placeholder, since the id of an erased user is kept nowhere. */
  id: string;
  /** When, and by which key, if a notice tells of it. */
  at?: string;
  by?: string;
}

type Row = Record<string, string | undefined>;

/** These are compared row by row. A deleted tenant's notices go with it, and retention removes the others' in time. */
const COMPARED = { tenants: 'tenant', api_keys: 'key', devices: 'device' } as const;
/** These also go by retention, so only a notice tells that one was erased. */
const ERASED = ['session', 'event', 'user'];

/** What was erased, revoked or deleted in a database since a backup of it. Undefined if the backup is of another. */
export async function findLaterRemovals(
  url: string,
  file: string,
  contents: BackupContents,
  signal?: AbortSignal,
): Promise<Removal[] | undefined> {
  const saved = await comparedRows(file);
  async function work(client: pg.Client): Promise<Removal[] | undefined> {
    const tables = (await listTables(client)).map(({ name }) => name);
    if (!tables.includes('events')) return undefined;
    const missing: Removal[] = [];
    for (const [table, resource] of Object.entries(COMPARED).filter(([name]) => tables.includes(name))) {
      const present = new Set((await client.query<Row>(`SELECT id FROM ${qualified(table)}`)).rows.map(({ id }) => id));
      for (const { id = '', tenant_id: tenantId = id } of saved.get(table) ?? [])
        if (!present.has(id)) missing.push({ resource, tenantId, id });
    }
    const goneTenants = new Set(missing.filter(({ resource }) => resource === 'tenant').map(({ id }) => id));
    const hasATenantInCommon = goneTenants.size < (saved.get('tenants')?.length ?? 0);
    if (!hasATenantInCommon && !(await hasTheSameKey(client, contents))) return undefined;
    const kept = missing.filter(({ resource, tenantId }) => resource === 'tenant' || !goneTenants.has(tenantId));
    return [...kept, ...(await erasuresSince(client, contents.createdAt))];
  }
  return withMigrationLock(url, work, signal);
}

async function comparedRows(file: string): Promise<Map<string, Row[]>> {
  const saved = new Map<string, Row[]>();
  await readBackup(file, async ({ name, columns }, section) => {
    if (!(name in COMPARED)) return skipRows(section);
    const rows: Row[] = [];
    // COPY escapes the tabs and line breaks in values, and ids need no unescaping.
    for await (const line of createInterface({ input: Readable.from(section) })) {
      const values = line.split('\t');
      rows.push({ id: values[columns.indexOf('id')], tenant_id: values[columns.indexOf('tenant_id')] });
    }
    saved.set(name, rows);
  });
  return saved;
}

async function hasTheSameKey(client: pg.Client, { wrappedKeys }: BackupContents): Promise<boolean> {
  const { rows } = await client.query<{ key: Buffer }>('SELECT wrapped_key AS key FROM hookline.installation');
  return rows.some(({ key }) => wrappedKeys.includes(key.toString('base64')));
}

async function erasuresSince(client: pg.Client, since: string): Promise<Removal[]> {
  const { rows } = await client.query<{ tenantId: string; body: Buffer }>(
    `SELECT t.id AS "tenantId", e.body FROM hookline.tenants t
     JOIN hookline.events e ON e.tenant_id = t.id AND e.type = 'hookline.config.changed' AND e.id >= $1 ORDER BY e.id`,
    [firstIdAt('evt', Date.parse(since))],
  );
  return rows.flatMap(({ tenantId, body }) => {
    const { timestamp, actor, data } = JSON.parse(body.toString()) as {
      timestamp: string;
      actor: { name: string };
      data: Pick<Removal, 'resource' | 'id'>;
    };
    const { resource, id } = data;
    return ERASED.includes(resource) ? [{ resource, tenantId, id, at: timestamp, by: actor.name }] : [];
  });
}
