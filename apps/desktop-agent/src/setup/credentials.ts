import { createHash } from 'node:crypto';
import { isIPv4 } from 'node:net';
import { hostname } from 'node:os';
import { parseGatewayAddress, oneLine } from '#contracts';
import { CommandError, DEFAULT_URL, EXIT } from '#contracts/command';
import type { Credentials } from '../link/connection.js';
import { pair } from '../link/pair.js';
import { truncateText } from '../truncate.js';
import { type DesktopOptions } from './options.js';
import { loadState, saveState } from './state-folder.js';

const MAX_NAME = 200;

/** Works out the gateway's URL and this device's key, and pairs if asked to. `notify` gets messages for the user. */
export async function findCredentials(
  options: DesktopOptions,
  folder: string,
  notify: (note: string) => void,
  env = process.env,
): Promise<Credentials> {
  const { installationId, paired } = await loadState(folder);
  const givenKey = options.pair === undefined ? env.HOOKLINE_API_KEY?.trim() : undefined;
  const url = parseGatewayUrl(options.url ?? (env.HOOKLINE_URL?.trim() || (!givenKey && paired?.url) || DEFAULT_URL));
  const device = { url, installationId, name: parseDeviceName(options.name) };
  if (isInsecureUrl(url))
    notify(`Warning: ${url} is not encrypted. Others on the network can read the key and call tools.`);
  if (givenKey) {
    if (/[^!-~]/.test(givenKey)) {
      throw new CommandError(
        'HOOKLINE_API_KEY has a space or another character that no key has; give one key',
        EXIT.access,
      );
    }
    if (paired?.url === url) notify('HOOKLINE_API_KEY is set, so the key from pairing is not used.');
    return { ...device, apiKey: givenKey };
  }
  if (options.pair !== undefined) {
    const code = options.pair.normalize('NFKC').trim();
    if (code === '') throw new CommandError('--pair is empty; give a pairing code', EXIT.access);
    const codeHash = createHash('sha256').update(code).digest('hex');
    // A code works once, and people start the agent again with the same command.
    if (paired?.url === url && paired.codeHash === codeHash) return { ...device, apiKey: paired.apiKey };
    const apiKey = await pair(url, code, device.name);
    await saveState(folder, { installationId, paired: { url, apiKey, codeHash } });
    notify(`Paired with ${url}. The key is kept in ${folder}.`);
    return { ...device, apiKey };
  }
  if (paired?.url === url) return { ...device, apiKey: paired.apiKey };
  const lack = paired ? `the kept key is for ${paired.url}, and is not sent to ${url}` : 'this device has no key';
  throw new CommandError(
    `${lack}; give --pair <code>, or set HOOKLINE_API_KEY to a key with the scope "device"`,
    EXIT.access,
  );
}

/** Whether the URL is plain HTTP to another computer. */
export function isInsecureUrl(url: string): boolean {
  const { protocol, hostname: host } = new URL(url);
  const isLoopback = isIPv4(host) ? host.startsWith('127.') : /^(\[::1\]|(.+\.)?localhost\.?)$/.test(host);
  return protocol === 'http:' && !isLoopback;
}

function parseGatewayUrl(typed: string): string {
  const url = parseGatewayAddress(typed.trim());
  if (url) return url;
  const wanted = `an address such as ${DEFAULT_URL}, with no password or query`;
  throw new CommandError(`--url or HOOKLINE_URL must be ${wanted}`, EXIT.access);
}

function parseDeviceName(typed: string | undefined): string {
  const name = oneLine(typed ?? (hostname() || 'desktop'));
  if (name === '' || name.length > MAX_NAME) throw new CommandError(`--name must have 1 to ${MAX_NAME} characters`);
  return truncateText(name, MAX_NAME);
}
