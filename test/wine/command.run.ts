import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { DEVICE_CLOSE_CODES } from '#contracts';
import { CODE, startGatewayStandIn } from '../../apps/desktop-agent/test/gateway-stand-in.js';
import { startWine, type Wine } from './wine.js';

const STATE = ['--state-dir', 'C:\\State'];
let wine: Wine;

beforeAll(async () => {
  wine = await startWine();
});

afterAll(() => wine?.stop());

test('the command pairs, takes calls, and obeys commands through its named pipe', async () => {
  const gateway = await startGatewayStandIn();
  mkdirSync(join(wine.driveC, 'Work'));
  const exited = wine.desktop('--url', gateway.url, '--pair', CODE, '--allow-dir', 'C:\\Work', ...STATE);
  await expect.poll(() => gateway.requests, { timeout: 60_000 }).toContain('/v1/devices/connect');
  const { socket, frames } = await gateway.link();
  expect(frames[0]).toMatchObject({ type: 'hello', platform: 'win32' });

  gateway.call('write', 'file_write', { path: 'a.txt', content: 'Grüße' });
  expect(await gateway.result('write')).not.toHaveProperty('error');
  expect(readFileSync(join(wine.driveC, 'Work/a.txt'), 'utf8')).toBe('Grüße');

  expect(await wine.desktop('watch', 'file:C:\\Work', ...STATE)).toMatchObject({ code: 0 });
  await expect.poll(() => frames.at(-1)).toMatchObject({ id: 'file:C:\\Work', state: 'connected' });
  expect(await wine.desktop('pause', ...STATE)).toMatchObject({ code: 0 });
  gateway.call('paused', 'file_read', { path: 'a.txt' });
  expect(await gateway.result('paused')).toMatchObject({ error: { kind: 'refused' } });
  expect(await wine.desktop(...STATE)).toMatchObject({ code: 1, output: expect.stringContaining('already running') });

  socket.close(DEVICE_CLOSE_CODES.revoked, 'the key was revoked');
  expect(await exited).toMatchObject({ code: 2, output: expect.stringContaining('revoked') });
}, 180_000);
