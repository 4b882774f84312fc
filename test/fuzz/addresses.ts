import { isRecord } from './odd-values.js';

const NO_ADDRESS = 'not an address';

/** Makes every address in a body the sink's, or no address at all, and leaves nothing to its maker's default. */
export function confine(path: string, body: unknown, sink: string): void {
  if (!isRecord(body)) return;
  const entries = (section: string) =>
    [path.startsWith(`/v1/${section}`) ? body : body[section]].flat().filter(isRecord);
  const takesBody = !/\/(test|webhook)$/.test(path);
  for (const connection of takesBody ? entries('connections') : []) connection.baseUrl ??= sink;
  // The channel that gets changed is a OneBot one, which has no default address.
  for (const channel of path.includes('{') ? [] : entries('channels')) {
    if (channel.kind !== 'onebot') channel.config = { baseUrl: sink, ...(isRecord(channel.config) && channel.config) };
  }
  replaceAddresses(body, sink);
}

function replaceAddresses(value: unknown, sink: string): void {
  if (Array.isArray(value)) value.forEach((each) => replaceAddresses(each, sink));
  if (!isRecord(value)) return;
  for (const [key, each] of Object.entries(value)) {
    if (!isAddressField(key)) replaceAddresses(each, sink);
    else if (typeof each !== 'string' || !`${each}/`.startsWith(`${sink}/`)) value[key] = NO_ADDRESS;
  }
}

export function isAddressField(name: string): boolean {
  return /ur[li]$/i.test(name);
}
