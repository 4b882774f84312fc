import { randomBytes } from 'node:crypto';
import { chmodSync, chownSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createAuthority } from './certificates.js';
import { query, startPostgres } from './postgres.js';
import { freePort } from './ports.js';
import { startProcess } from './processes.js';

/** Neither program runs as root, and its other account cannot enter the tests' own folder. */
function openFolder(name: string): string {
  const folder = mkdtempSync(join(tmpdir(), `hookline-${name}-`));
  chmodSync(folder, 0o777);
  return folder;
}

/** A server with a certificate for `localhost` from a private CA, a socket folder, and these lines in pg_hba.conf. */
export async function startTlsPostgres(rules: string[]) {
  const sockets = openFolder('sockets');
  const [postgres, authority] = await Promise.all([
    startPostgres({ fsync: 'off', shared_buffers: '16MB', unix_socket_directories: sockets }),
    createAuthority(),
  ]);
  const { cert, key } = await authority.issue('localhost');
  const { uid, gid } = statSync(postgres.folder);
  const files = {
    'server.crt': cert,
    'server.key': key,
    'root.crt': authority.cert,
    'pg_hba.conf': ['host all hookline 127.0.0.1/32 scram-sha-256', ...rules].join('\n'),
    'postgresql.auto.conf': "ssl = on\nssl_ca_file = 'root.crt'",
  };
  for (const [name, text] of Object.entries(files)) {
    writeFileSync(join(postgres.folder, name), `${text}\n`, { mode: 0o600 });
    chownSync(join(postgres.folder, name), uid, gid);
  }
  await postgres.restart();
  return {
    adminUrl: postgres.url,
    port: new URL(postgres.url).port,
    sockets,
    authority,
    async remove() {
      await postgres.remove();
      rmSync(sockets, { recursive: true });
    },
  };
}

/** The URL of a new role that is no superuser, after `grants`, in which `:role` and `:database` stand for the names. */
export async function addRole(adminUrl: string, ...grants: string[]): Promise<string> {
  const url = new URL(adminUrl);
  const username = `role_${randomBytes(4).toString('hex')}`;
  const statements = [`CREATE ROLE :role LOGIN PASSWORD 'hunter2'`, ...grants].join(';');
  await query(adminUrl, statements.replaceAll(':role', username).replaceAll(':database', url.pathname.slice(1)));
  return Object.assign(url, { username, password: 'hunter2' }).href;
}

/** PgBouncer with its defaults, except for `settings`, in front of one database. */
export async function startPgBouncer(databaseUrl: string, settings: Record<string, string | number> = {}) {
  const { hostname, port: serverPort, pathname, username, password } = new URL(databaseUrl);
  const [folder, port] = [openFolder('pgbouncer'), await freePort()];
  const own = { listen_addr: '127.0.0.1', listen_port: port, unix_socket_dir: '', auth_file: 'users', ...settings };
  const lines = [
    '[databases]',
    `${pathname.slice(1)} = host=${hostname} port=${serverPort}`,
    '[pgbouncer]',
    ...Object.entries(own).map(([name, value]) => `${name} = ${value}`),
  ];
  writeFileSync(join(folder, 'pgbouncer.ini'), `${lines.join('\n')}\n`, { mode: 0o644 });
  writeFileSync(join(folder, 'users'), `"${username}" "${decodeURIComponent(password)}"\n`, { mode: 0o644 });
  const account = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : {};
  const pooler = startProcess('pgbouncer', ['pgbouncer.ini'], { cwd: folder, ...account });
  await pooler.printed(/process up/);
  return {
    url: Object.assign(new URL(databaseUrl), { port, search: '' }).href,
    async stop() {
      await pooler.kill();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
