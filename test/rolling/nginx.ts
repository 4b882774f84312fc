import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { freePort } from '../support/ports.js';
import { startProcess } from '../support/processes.js';
import { scratchFolder } from '../support/scratch.js';

const EXAMPLE = new URL('../../examples/nginx.conf', import.meta.url);

/** A real nginx with the example's configuration, in which only the addresses are changed. */
export async function startNginx(apiUrls: string[]) {
  const port = await freePort();
  const upstreams = apiUrls.map((url) => new URL(url).host);
  const site = readFileSync(EXAMPLE, 'utf8')
    .replace(/(?<=^\s*server )[\w.]+:\d+/gm, () => upstreams.shift()!)
    .replace(/(?<=^\s*listen )\d+/m, `127.0.0.1:${port}`);
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((use) => `${use}_temp_path ${use};`);
  const folder = scratchFolder('nginx');
  // Under root, its worker runs as nobody.
  chmodSync(folder, 0o755);
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; pid nginx.pid; error_log stderr notice; events {}
    http { access_log off; ${temporary.join(' ')}\n${site} }`,
  );
  const nginx = startProcess('nginx', ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr']);
  onTestFinished(async () => void (await nginx.stop()));
  await nginx.printed(/start worker process/);
  return { url: `http://127.0.0.1:${port}` };
}
