import type { ToolOffer } from '#contracts';
import { InputSchemas } from '../schema/input-schemas.js';
import { isListed } from '../tool.js';
import { deviceGroupOf, type DeviceOffer } from './device.js';

/** The offered tools that match the patterns, without duplicates or any with an invalid name or schema. */
export async function usableOffers(offers: readonly ToolOffer[], patterns: readonly string[]): Promise<DeviceOffer[]> {
  const usable = new Map<string, DeviceOffer>();
  for (const { name, description, inputSchema: schema, readOnly, timeoutMs } of offers) {
    if (usable.has(name) || !deviceGroupOf(name) || !isListed(name, patterns)) continue;
    if ((schema.get('type')?.value ?? 'object') !== 'object') continue;
    if ((await InputSchemas.load()).faultOf(schema)) continue;
    usable.set(name, { name, description, inputSchema: schema.text, readOnly, timeoutMs });
  }
  return [...usable.values()];
}
