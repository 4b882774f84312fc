import { Json } from '#contracts';
import { InputSchemas, NOT_AT_TOP } from '../schema/input-schemas.js';
import { isListed } from '../tool.js';
import { deviceGroupOf, type DeviceOffer } from './device.js';

/** Those that the patterns list, each once, less any whose name or schema a tenant's own tool could not have. */
export async function usableOffers(
  offers: readonly DeviceOffer[],
  patterns: readonly string[],
): Promise<DeviceOffer[]> {
  const listed = offers
    .filter(({ name }, index) => offers.findIndex((other) => other.name === name) === index)
    .filter(({ name }) => deviceGroupOf(name) && isListed(name, patterns));
  if (listed.length === 0) return [];
  const schemas = await InputSchemas.load();
  return listed.filter(({ inputSchema }) => {
    const schema = Json.trusted(inputSchema);
    const isObject = (schema.get('type')?.value ?? 'object') === 'object';
    return isObject && !NOT_AT_TOP.some((keyword) => schema.get(keyword)) && !schemas.faultOf(schema);
  });
}
