// npm run fixture -- <name> [built checkout]: runs that release, uses it, and keeps its database and its API's document.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { CLI, startProcess } from '../support/processes.js';
import { removeScratch, scratchFolder } from '../support/scratch.js';
import { fill } from './fill.js';
import { callerOf, FIXTURES, SECRET_KEY } from './fixture.js';
import { startOutside } from './outside.js';

/** Not 127.0.0.1, which is all that the test allows: an address that it has not yet replaced cannot be reached. */
const OUTSIDE_HOST = '127.0.0.2';

const [name, checkout] = process.argv.slice(2);
if (!name || !/^\w[\w.-]*$/.test(name)) throw new Error('Usage: npm run fixture -- <name> [built checkout]');
const program = checkout ? resolve(checkout, 'dist/apps/cli/src/main.js') : CLI;
const cwd = scratchFolder('fixture');
const adminKey = randomBytes(24).toString('hex');
const env = {
  PATH: process.env.PATH,
  PORT: '0',
  HOOKLINE_ADMIN_KEY: adminKey,
  HOOKLINE_SECRET_KEY: SECRET_KEY,
  HOOKLINE_ALLOW_NETWORKS: `${OUTSIDE_HOST}/32`,
};

const outside = await startOutside(OUTSIDE_HOST, ['/orders']);
const hookline = startProcess(process.execPath, [program, 'start'], { cwd, env });
try {
  const url = (await hookline.printed(/is ready at (\S+)\n/))[1]!;
  const admin = callerOf(url, adminKey);
  const document = await admin.get('/openapi.json');
  const { apiKey } = await admin.post('/v1/tenants', { name: 'fixture', retentionDays: 3650 });
  const contents = await fill(url, apiKey, outside.url);
  await hookline.stop();

  const folder = join(FIXTURES, name);
  mkdirSync(folder, { recursive: true });
  execFileSync(process.execPath, [CLI, 'backup', join(folder, 'database.backup')], { cwd, env });
  for (const [file, value] of Object.entries({ openapi: document, contents })) {
    writeFileSync(join(folder, `${file}.json.gz`), gzipSync(JSON.stringify(value), { level: 9 }));
  }
  console.log(`Wrote ${folder}`);
} finally {
  await hookline.stop();
  outside.close();
  removeScratch(cwd);
}
