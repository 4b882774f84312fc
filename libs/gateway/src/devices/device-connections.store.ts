import { Inject, Injectable } from '@nestjs/common';
import { type HelloFrame, newId, Problem, type SourceState, stringify } from '#contracts';
import { Database, type Settings } from '#platform';
import { SETTINGS } from '../infra/index.js';

const HISTORY_PER_DEVICE = 100;

/** One connection of a device. Once the device has a newer one, this one's writes do nothing and return false. */
export interface DeviceConnection {
  id: string;
  deviceId: string;
}

export interface StoredSource {
  key: string;
  digest: string | null;
  source: string;
}

export interface SourceChange extends StoredSource {
  /** Null when the change could not become an event, and so has no place in the history. */
  eventId: string | null;
  state: SourceState;
  error: string | null;
  data: string | null;
  withheld: boolean;
}

const MAY_CONNECT = `EXISTS (SELECT FROM hookline.api_keys k WHERE k.id = d.key_id AND 'device' = ANY (k.scopes))`;
const IF_NEWEST_CONNECTION = `own AS (
  UPDATE hookline.devices SET revision = revision + 1 WHERE id = $1 AND connection_id = $2 RETURNING id, tenant_id)`;

/** The writes that are made for a connected device: its registration, its presence and its context. */
@Injectable()
export class DeviceConnectionsStore {
  constructor(
    private readonly database: Database,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  /** Returns the device's id, and creates the device at its first hello. Undefined if the key is gone. */
  async register(tenantId: string, keyId: string, hello: HelloFrame): Promise<string | undefined> {
    const { installationId, name, platform, version } = hello;
    const find = 'SELECT id FROM hookline.devices WHERE key_id = $1 AND installation_id = $2';
    const [known] = await this.database.query<{ id: string }>(find, [keyId, installationId]);
    if (known) return known.id;
    return this.database.transaction(async (transaction) => {
      // Makes the count exact, and keeps the key from being revoked meanwhile.
      await transaction.query('SELECT id FROM hookline.tenants WHERE id = $1 FOR NO KEY UPDATE', [tenantId]);
      const [made] = await transaction.query<{ id: string; others: number }>(
        `INSERT INTO hookline.devices (id, tenant_id, key_id, installation_id, own_name, given_name, platform, version)
         SELECT $1, k.tenant_id, k.id, $3, $4, p.name, $5, $6
         FROM hookline.api_keys k LEFT JOIN hookline.device_pairings p ON p.key_id = k.id WHERE k.id = $2
         ON CONFLICT (key_id, installation_id) DO UPDATE SET own_name = excluded.own_name
         RETURNING id, (SELECT count(*)::int FROM hookline.devices o
           WHERE o.tenant_id = devices.tenant_id AND o.id <> devices.id) AS others`,
        [newId('dev'), keyId, installationId, name, platform, version],
      );
      const limit = this.settings.maxDevices;
      if (made && made.others >= limit)
        throw new Problem('limit_reached', `a tenant may have ${limit} devices; delete one first`);
      return made?.id;
    });
  }

  /** Makes this the device's newest connection. Undefined when the device or its key's scope is gone. */
  async open(
    { id, deviceId }: DeviceConnection,
    hello: HelloFrame,
  ): Promise<{ name: string; paused: boolean; sources: StoredSource[] } | undefined> {
    const [device] = await this.database.query<{ name: string; paused: boolean }>(
      `UPDATE hookline.devices d SET connection_id = $2, own_name = $3, platform = $4, version = $5, tools = $6,
         unavailable = $7, last_seen_at = now(), revision = revision + 1
       WHERE id = $1 AND ${MAY_CONNECT} RETURNING coalesce(given_name, own_name) AS name, paused`,
      [deviceId, id, hello.name, hello.platform, hello.version, stringify(hello.tools), stringify(hello.unavailable)],
    );
    // A separate statement, so that it sees the last write of the previous connection.
    const sources = 'SELECT key, digest, source FROM hookline.device_sources WHERE device_id = $1';
    return device && { ...device, sources: await this.database.query<StoredSource>(sources, [deviceId]) };
  }

  /** The current name of each of these devices that is still allowed to be connected, by id. */
  async findAuthorized(deviceIds: string[]): Promise<Map<string, string>> {
    const rows = await this.database.query<{ id: string; name: string }>(
      `SELECT id, coalesce(given_name, own_name) AS name FROM hookline.devices d WHERE id = ANY ($1) AND ${MAY_CONNECT}`,
      [deviceIds],
    );
    return new Map(rows.map(({ id, name }) => [id, name]));
  }

  /**
   * Updates `lastSeenAt`: at once for devices that have disconnected, and otherwise about once a minute. Locked rows
   * are skipped, since waiting for many rows could deadlock.
   */
  async touch(deviceIds: string[], disconnected: boolean): Promise<void> {
    await this.database.query(
      `UPDATE hookline.devices SET last_seen_at = now(), revision = revision + $2 WHERE id = ANY (ARRAY(
         SELECT id FROM hookline.devices WHERE id = ANY ($1) AND ($2 = 1 OR last_seen_at < now() - interval '50 s')
         FOR NO KEY UPDATE SKIP LOCKED))`,
      [deviceIds, Number(disconnected)],
    );
  }

  async setPaused({ id, deviceId }: DeviceConnection, paused: boolean): Promise<boolean> {
    const rows = await this.database.query(
      `UPDATE hookline.devices SET paused = $3, revision = revision + 1 WHERE id = $1 AND connection_id = $2 RETURNING 1`,
      [deviceId, id, paused],
    );
    return rows.length > 0;
  }

  /** Removes a source's data, or the whole source. */
  clear(connection: DeviceConnection, key: string, what: 'data' | 'source'): Promise<boolean> {
    const change =
      what === 'source'
        ? 'DELETE FROM hookline.device_sources'
        : 'UPDATE hookline.device_sources SET data = NULL, digest = NULL';
    return this.write(connection, `cleared AS (${change} WHERE device_id = (SELECT id FROM own) AND key = $3)`, [key]);
  }

  /** Adds the change to the history, and makes it the source's present state if `isCurrent`. */
  record(connection: DeviceConnection, change: SourceChange, isCurrent: boolean): Promise<boolean> {
    const { key, digest, eventId, source, state, error, data, withheld } = change;
    return this.write(
      connection,
      `latest AS (
         INSERT INTO hookline.device_sources (device_id, key, digest, source, state, error, data, withheld, changed_at)
         SELECT id, $3, $4, $6, $7, $8, $9, $10, now() FROM own WHERE $11
         ON CONFLICT (device_id, key) DO UPDATE SET digest = $4, source = $6, state = $7, error = $8, data = $9,
           withheld = $10, changed_at = now()
       ), added AS (
         INSERT INTO hookline.device_changes (device_id, tenant_id, id, source, state, error, data, withheld, changed_at)
         SELECT id, tenant_id, $5, $6, $7, $8, $9, $10, now() FROM own WHERE $5::text IS NOT NULL
         ON CONFLICT DO NOTHING RETURNING device_id
       ), trimmed AS (
         DELETE FROM hookline.device_changes WHERE device_id = (SELECT device_id FROM added) AND id <= (
           SELECT id FROM hookline.device_changes WHERE device_id = $1
           ORDER BY id DESC OFFSET ${HISTORY_PER_DEVICE - 1} LIMIT 1))`,
      [key, digest, eventId, source, state, error, data, withheld, isCurrent],
    );
  }

  private async write({ id, deviceId }: DeviceConnection, steps: string, values: unknown[]): Promise<boolean> {
    const statement = `WITH ${IF_NEWEST_CONNECTION}, ${steps} SELECT FROM own`;
    return (await this.database.query(statement, [deviceId, id, ...values])).length > 0;
  }
}
