import { Injectable } from '@nestjs/common';
import { Json, notFound, parseShape, type SourceState, ToolOffer } from '#contracts';
import { Database, type Rows } from '#platform';
import { LIVE_SOCKETS, newestFirst, type Page, pageOf } from '../infra/index.js';
import type { DeviceDto, DeviceQuery, DeviceSourceDto } from './devices.dto.js';

type SourceRow = Pick<Rows.DeviceSource, 'source' | 'state' | 'error' | 'withheld' | 'changedAt'>;

const MAX_DEVICES_FOR_OFFERS = 50;
const WITH_SOURCES = {
  sources: { omit: { data: true }, orderBy: [{ source: 'asc' }, { key: 'asc' }] },
} satisfies Rows.Prisma.DeviceInclude;

export function toSourceDto({ source, state, error, withheld, changedAt }: SourceRow): DeviceSourceDto {
  return { id: source, state: state as SourceState, error, withheld, changedAt: changedAt.toISOString() };
}

export function deviceName({ givenName, ownName }: Pick<Rows.Device, 'givenName' | 'ownName'>): string {
  return givenName ?? ownName;
}

function parseToolOffers({ tools }: Pick<Rows.Device, 'tools'>): ToolOffer[] {
  return (Json.trusted(tools).items() ?? []).map((tool) => parseShape(ToolOffer, tool, { lenient: true }));
}

/** Reads devices. A device is online if the relay has a live socket that is named by the device's id. */
@Injectable()
export class DevicesStore {
  constructor(private readonly database: Database) {}

  async list(tenantId: string, query: DeviceQuery): Promise<Page<DeviceDto>> {
    const key = query.pairingId === undefined ? undefined : { pairing: { hash: query.pairingId } };
    const page = newestFirst('dev', query, { tenantId, key });
    const rows = await this.database.prisma.device.findMany({ ...page, include: WITH_SOURCES });
    return pageOf(await this.toDtos(tenantId, rows), query, (device) => device);
  }

  async lookUp(tenantId: string, id: string): Promise<DeviceDto | undefined> {
    const rows = await this.database.prisma.device.findMany({ where: { tenantId, id }, include: WITH_SOURCES });
    return (await this.toDtos(tenantId, rows))[0];
  }

  async find(tenantId: string, id: string): Promise<DeviceDto> {
    const device = await this.lookUp(tenantId, id);
    if (!device) throw notFound('device', id);
    return device;
  }

  /** The tools that the most recently seen devices offer. A tool may be listed more than once. */
  async offers(tenantId: string): Promise<ToolOffer[]> {
    const rows = await this.database.prisma.device.findMany({
      where: { tenantId },
      select: { tools: true },
      orderBy: { lastSeenAt: 'desc' },
      take: MAX_DEVICES_FOR_OFFERS,
    });
    return rows.flatMap(parseToolOffers);
  }

  private async toDtos(tenantId: string, rows: (Rows.Device & { sources: SourceRow[] })[]): Promise<DeviceDto[]> {
    const held = await this.database.query<{ name: string }>(
      `SELECT s.name FROM ${LIVE_SOCKETS} WHERE s.tenant_id = $1 AND s.name = ANY ($2)`,
      [tenantId, rows.map(({ id }) => id)],
    );
    const online = new Set(held.map(({ name }) => name));
    return rows.map((row) => ({
      id: row.id,
      name: deviceName(row),
      keyId: row.keyId,
      platform: row.platform,
      version: row.version,
      online: online.has(row.id),
      paused: row.paused,
      lastSeenAt: row.lastSeenAt.toISOString(),
      tools: parseToolOffers(row),
      unavailable: JSON.parse(row.unavailable) as Record<string, string>,
      sources: row.sources.map(toSourceDto),
      createdAt: row.createdAt.toISOString(),
      updatedAt: row.updatedAt.toISOString(),
    }));
  }
}
