import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CODE, KEY, startGatewayStandIn } from '../../test/gateway-stand-in.js';
import { scratchMachine } from '../../test/scratch-machine.js';
import type { Desktop } from '../native/desktop.js';
import { findCredentials, isInsecureUrl } from './credentials.js';
import { localMachine, parseDevToolsUrl } from './local-machine.js';
import type { DesktopOptions } from './options.js';

test('a paired key is kept for its owner alone, and only ever goes to the address that gave it', async () => {
  const [gateway, { allowed: folder }] = [await startGatewayStandIn(), scratchMachine()];
  const find = (options: DesktopOptions, env = {}) => findCredentials(options, folder, () => {}, env);
  await expect(find({})).rejects.toThrow('this device has no key');
  await expect(find({ url: gateway.url, pair: 'wrong' })).rejects.toThrow('the code is wrong or used');
  const first = await find({ pair: ` ${CODE}\n` }, { HOOKLINE_URL: `${gateway.url}/v1/` });
  expect(first).toMatchObject({ url: gateway.url, apiKey: KEY });
  const file = join(folder, 'device.json');
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(await find({ pair: CODE })).toEqual(first);
  writeFileSync(file, `\ufeff${readFileSync(file, 'utf8').replaceAll('\n', '\r\n')}`);
  expect(await find({})).toEqual(first);
  await expect(find({}, { HOOKLINE_URL: `${gateway.url}/other` })).rejects.toThrow('is not sent to');
  expect(await find({}, { HOOKLINE_API_KEY: 'given' })).toMatchObject({
    url: 'http://127.0.0.1:4665',
    apiKey: 'given',
  });
  writeFileSync(file, '{');
  await expect(find({})).rejects.toThrow('is damaged');
});

test('plain http is a risk anywhere but on loopback', () => {
  const safe = ['http://localhost', 'http://127.1:4665', 'http://[::1]', 'http://a.localhost', 'https://a.example'];
  const exposed = ['http://10.0.0.2', 'http://127.0.0.1.example', 'http://localhost.example', 'http://notlocalhost'];
  expect([...safe, ...exposed].filter(isInsecureUrl)).toEqual(exposed);
});

test('a DevTools address may be a port alone', () => {
  for (const typed of ['9222', '９２２２', ':9222', '127.0.0.1:9222', 'http://127.0.0.1:9222']) {
    expect(parseDevToolsUrl(typed)).toBe('http://127.0.0.1:9222');
  }
  for (const typed of ['', '99999', 'yes', 'file:///a']) expect(() => parseDevToolsUrl(typed)).toThrow('--devtools');
});

test('an allowed folder must be named, and exist', async () => {
  const { allowed, put } = scratchMachine();
  await expect(localMachine({ allowDir: [''] }, allowed)).rejects.toThrow('is empty');
  await expect(localMachine({ allowDir: [put('a.txt')] }, allowed)).rejects.toThrow('there is no folder');
});

test('the window system is opened once, and again when it was lost', async () => {
  const lost = new Set<Desktop>();
  const machine = await localMachine({}, '', async () => {
    const monitors = async () => (lost.has(desktop) ? Promise.reject(new Error('gone')) : []);
    const desktop: Desktop = { monitors, close: async () => {} } as Partial<Desktop> as Desktop;
    return desktop;
  });
  const [first, second] = await Promise.all([machine.desktop(), machine.desktop()]);
  expect(second).toBe(first);
  lost.add(first);
  expect(await machine.desktop()).not.toBe(first);
});
