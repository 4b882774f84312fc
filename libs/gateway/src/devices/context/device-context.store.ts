import { Injectable } from '@nestjs/common';
import { Json, notFound } from '#contracts';
import { Database, type Rows } from '#platform';
import type { DataEraser, ErasureOwner, Removed } from '../../events/index.js';
import { Housekeeping, LIVE_SOCKETS, newestFirst, type Page, pageOf, type PageQuery } from '../../infra/index.js';
import { type RetentionSettings, retentionSql } from '../../tenancy/index.js';
import type { ContextChangeDto, DeviceContextDto, SourceContextDto } from '../devices.dto.js';
import { toSourceDto } from '../devices.store.js';
import { contextPrompt } from './context-prompt.js';

const SESSION_PREFIX = 'device:';
const BATCH = 1000;

type SourceRow = Pick<Rows.DeviceSource, 'source' | 'state' | 'error' | 'data' | 'withheld' | 'changedAt'>;
type ContextRow = Pick<DeviceContextDto, 'name' | 'online' | 'paused' | 'revision'> & { lastSeenAt: Date } & (
    | SourceRow
    | { source: null }
  );

/** The session of a device's events. */
export function sessionOfDevice(deviceId: string): string {
  return SESSION_PREFIX + deviceId;
}

/** Identifies a device at one revision, for a long poll to wait on. */
export function watchKey({ deviceId, revision }: DeviceContextDto): string {
  return `${deviceId} ${revision}`;
}

function toSourceContextDto(row: SourceRow): SourceContextDto {
  return { ...toSourceDto(row), data: row.data === null ? null : Json.trusted(row.data) };
}

/** Reads and removes what devices have shared. DeviceConnectionsStore writes it. */
@Injectable()
export class DeviceContextStore implements DataEraser {
  constructor(private readonly database: Database) {}

  /** One statement, so that the revision is that of the sources. */
  async current(tenantId: string, deviceId: string): Promise<DeviceContextDto | undefined> {
    const rows = await this.database.query<ContextRow>(
      `SELECT coalesce(d.given_name, d.own_name) AS name, d.paused, d.revision::float8, d.last_seen_at AS "lastSeenAt",
         EXISTS (SELECT FROM ${LIVE_SOCKETS} WHERE s.tenant_id = $1 AND s.name = $2) AS online,
         c.source, c.state, c.error, c.data, c.withheld, c.changed_at AS "changedAt"
       FROM hookline.devices d LEFT JOIN hookline.device_sources c ON c.device_id = d.id
       WHERE d.tenant_id = $1 AND d.id = $2 ORDER BY c.source, c.key`,
      [tenantId, deviceId],
    );
    if (!rows[0]) return undefined;
    const { name, online, paused, revision, lastSeenAt } = rows[0];
    const sources = rows.flatMap((row) => (row.source === null ? [] : [toSourceContextDto(row)]));
    const context = { name, online, paused, lastSeenAt: lastSeenAt.toISOString(), sources };
    return { deviceId, ...context, stale: !online, revision, prompt: contextPrompt(context, Date.now()) };
  }

  /** Those of these watch keys whose revision is still the newest. */
  async unchanged(watchKeys: string[]): Promise<string[]> {
    const rows = await this.database.query<{ version: string }>(
      `SELECT id || ' ' || revision AS version FROM hookline.devices WHERE id = ANY ($1)`,
      [watchKeys.map((key) => key.split(' ')[0])],
    );
    return rows.map(({ version }) => version);
  }

  async history(tenantId: string, deviceId: string, query: PageQuery): Promise<Page<ContextChangeDto>> {
    const { device, deviceChange } = this.database.prisma;
    if ((await device.count({ where: { tenantId, id: deviceId } })) === 0) throw notFound('device', deviceId);
    const rows = await deviceChange.findMany(newestFirst('evt', query, { deviceId }));
    return pageOf(rows, query, (row) => ({ ...toSourceContextDto(row), eventId: row.id }));
  }

  async removeRest(tenantId: string, { sessionKey }: ErasureOwner): Promise<Removed> {
    if (!sessionKey?.startsWith(SESSION_PREFIX)) return {};
    await this.database.query(
      `WITH device AS (UPDATE hookline.devices SET revision = revision + 1 WHERE tenant_id = $1 AND id = $2 RETURNING id),
         changes AS (DELETE FROM hookline.device_changes WHERE device_id = (SELECT id FROM device))
       DELETE FROM hookline.device_sources WHERE device_id = (SELECT id FROM device)`,
      [tenantId, sessionKey.slice(SESSION_PREFIX.length)],
    );
    return {};
  }

  /** Removes the copies of these events from devices' history and from their current context. */
  async removeEventCopies(tenantId: string, eventIds: string[]): Promise<void> {
    await this.database.query(
      `WITH changes AS (
         DELETE FROM hookline.device_changes
         WHERE device_id IN (SELECT id FROM hookline.devices WHERE tenant_id = $1) AND id = ANY ($2) RETURNING *),
       sources AS (
         DELETE FROM hookline.device_sources s USING changes c WHERE s.device_id = c.device_id
           AND (s.source, s.data, s.error) IS NOT DISTINCT FROM (c.source, c.data, c.error))
       UPDATE hookline.devices SET revision = revision + 1 WHERE id IN (SELECT device_id FROM changes)`,
      [tenantId, eventIds],
    );
  }

  /** Removes a batch of old changes, and what long-absent devices last shared. Says whether there may be more. */
  @Housekeeping("expire devices' context", { duty: 0.05 })
  async expire(settings: RetentionSettings): Promise<boolean> {
    const before = `now() - ${retentionSql(settings)} * interval '1 day'`;
    const removed = await this.database.query(
      `WITH sources AS (
         DELETE FROM hookline.device_sources WHERE device_id IN (
           SELECT d.id FROM hookline.devices d JOIN hookline.tenants t ON t.id = d.tenant_id
           WHERE d.last_seen_at < ${before})
       ) DELETE FROM hookline.device_changes WHERE ctid = ANY (ARRAY(
         SELECT old.ctid FROM hookline.tenants t, LATERAL (
           SELECT ctid FROM hookline.device_changes WHERE tenant_id = t.id AND changed_at < ${before} LIMIT ${BATCH}
         ) old LIMIT ${BATCH})) RETURNING 1`,
    );
    return removed.length === BATCH;
  }
}
