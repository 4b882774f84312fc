import { Injectable } from '@nestjs/common';
import { Json, notFound, parseShape, type SourceState, ToolOffer } from '#contracts';
import { Database, type Rows } from '#platform';
import { LIVE_SOCKETS, newestFirst } from '../infra/index.js';
import { type Caller, checkVersion, type ConfigTransaction, KeysStore } from '../tenancy/index.js';
import type { DeviceDto, DeviceQuery, DeviceSourceDto } from './devices.dto.js';

type SourceRow = Pick<Rows.DeviceSource, 'source' | 'state' | 'error' | 'withheld' | 'changedAt'>;

const OFFERING_DEVICES = 50;
const WITH_SOURCES = {
  sources: { omit: { data: true }, orderBy: [{ source: 'asc' }, { key: 'asc' }] },
} satisfies Rows.Prisma.DeviceInclude;

export function sourceDto({ source, state, error, withheld, changedAt }: SourceRow): DeviceSourceDto {
  return { id: source, state: state as SourceState, error, withheld, changedAt: changedAt.toISOString() };
}

export function nameOf({ givenName, ownName }: Pick<Rows.Device, 'givenName' | 'ownName'>): string {
  return givenName ?? ownName;
}

function offersOf({ tools }: Pick<Rows.Device, 'tools'>): ToolOffer[] {
  return (Json.trusted(tools).items() ?? []).map((tool) => parseShape(ToolOffer, tool, { lenient: true }));
}

/** A device's id is also the name of its socket in the relay. */
@Injectable()
export class DevicesStore {
  constructor(
    private readonly database: Database,
    private readonly keys: KeysStore,
  ) {}

  async list(tenantId: string, query: DeviceQuery): Promise<DeviceDto[]> {
    const key = query.pairingId === undefined ? undefined : { pairing: { hash: query.pairingId } };
    const page = newestFirst('dev', query, { tenantId, key });
    return this.describe(tenantId, await this.database.prisma.device.findMany({ ...page, include: WITH_SOURCES }));
  }

  async lookUp(tenantId: string, id: string): Promise<DeviceDto | undefined> {
    const rows = await this.database.prisma.device.findMany({ where: { tenantId, id }, include: WITH_SOURCES });
    return (await this.describe(tenantId, rows))[0];
  }

  async find(tenantId: string, id: string): Promise<DeviceDto> {
    const device = await this.lookUp(tenantId, id);
    if (!device) throw notFound('device', id);
    return device;
  }

  /** The tools of the devices that were seen last, with repeats. */
  async offers(tenantId: string): Promise<ToolOffer[]> {
    const rows = await this.database.prisma.device.findMany({
      where: { tenantId },
      select: { tools: true },
      orderBy: { lastSeenAt: 'desc' },
      take: OFFERING_DEVICES,
    });
    return rows.flatMap(offersOf);
  }

  async rename(transaction: ConfigTransaction, caller: Caller, id: string, name?: string | null): Promise<void> {
    const { device } = transaction.prisma;
    const stored = await device.findFirst({ where: { tenantId: caller.tenantId, id } });
    if (!stored) throw notFound('device', id);
    checkVersion(caller, 'device', stored);
    if (name === undefined) return;
    const row = await device.update({ where: { id }, data: { givenName: name } });
    if (nameOf(row) === nameOf(stored)) return;
    await device.update({ where: { id }, data: { revision: { increment: 1 }, updatedAt: new Date() } });
    transaction.changed({ resource: 'device', action: 'updated', id, name: nameOf(row), fields: ['name'] });
  }

  /** A key that pairing made goes with its last device, or a lost laptop would simply connect again. */
  async remove(transaction: ConfigTransaction, tenantId: string, id: string): Promise<void> {
    const { device, apiKey } = transaction.prisma;
    const row = await device.findFirst({ where: { tenantId, id } });
    if (!row) throw notFound('device', id);
    await device.delete({ where: { id } });
    transaction.changed({ resource: 'device', action: 'deleted', id, name: nameOf(row) });
    const key = await apiKey.findFirst({ where: { id: row.keyId, pairing: { isNot: null }, devices: { none: {} } } });
    if (key) await this.keys.remove(transaction, key);
  }

  private async describe(tenantId: string, rows: (Rows.Device & { sources: SourceRow[] })[]): Promise<DeviceDto[]> {
    const held = await this.database.query<{ name: string }>(
      `SELECT s.name FROM ${LIVE_SOCKETS} WHERE s.tenant_id = $1 AND s.name = ANY ($2)`,
      [tenantId, rows.map(({ id }) => id)],
    );
    const online = new Set(held.map(({ name }) => name));
    return rows.map((row) => ({
      id: row.id,
      name: nameOf(row),
      keyId: row.keyId,
      platform: row.platform,
      version: row.version,
      online: online.has(row.id),
      paused: row.paused,
      lastSeenAt: row.lastSeenAt.toISOString(),
      tools: offersOf(row),
      unavailable: JSON.parse(row.unavailable) as Record<string, string>,
      sources: row.sources.map(sourceDto),
      createdAt: row.createdAt.toISOString(),
      updatedAt: row.updatedAt.toISOString(),
    }));
  }
}
