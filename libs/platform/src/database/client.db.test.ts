import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { createAuthority } from '../../../../test/support/certificates.js';
import { startTlsPostgres } from '../../../../test/support/hosted-postgres.js';
import { query } from '../../../../test/support/postgres.js';
import { hasProgram } from '../../../../test/support/programs.js';
import { scratchFolder } from '../../../../test/support/scratch.js';
import { freePort } from '../../../../test/support/ports.js';
import { StartupError } from '../settings/startup-error.js';
import { PostgresClient } from './client.js';
import { readTarget } from './target.js';

const psqlMajor = hasProgram('psql') ? parseInt(/\d+/.exec(String(execFileSync('psql', ['-V'])))![0]) : 0;
const PASSWORD = 'hunter2';
/** Each user may log in in one way. */
const RULES = [
  'local all anyhow scram-sha-256',
  'host all anyhow,odd 127.0.0.1/32 scram-sha-256',
  'hostssl all tls_only 127.0.0.1/32 scram-sha-256',
  'hostnossl all plain_only 127.0.0.1/32 scram-sha-256',
  'hostssl all certified 127.0.0.1/32 cert',
  'host all cleartext 127.0.0.1/32 password',
  'host all trusted 127.0.0.1/32 trust',
];
const SESSION = `SELECT concat_ws(' ', CASE WHEN ssl THEN 'tls' ELSE 'plain' END, current_user, current_database(),
  current_setting('application_name'), current_setting('work_mem')) AS session FROM pg_stat_ssl WHERE pid = pg_backend_pid()`;

let server: Awaited<ReturnType<typeof startTlsPostgres>>;
/** What `{name}` stands for in a case. */
let places: Record<string, string>;

beforeAll(async () => {
  server = await startTlsPostgres(RULES);
  const users = ['anyhow', 'tls_only', 'plain_only', 'certified', 'cleartext', 'trusted'];
  await query(server.adminUrl, users.map((user) => `CREATE ROLE ${user} LOGIN PASSWORD '${PASSWORD}'`).join(';'));
  await query(server.adminUrl, `CREATE ROLE odd LOGIN PASSWORD 'p@ss:w/rd +é'`);
  await query(server.adminUrl, 'CREATE DATABASE closed');
  await query(server.adminUrl, 'REVOKE CONNECT ON DATABASE closed FROM PUBLIC');

  const stranger = await createAuthority('Another CA');
  const [client, locked, foreign] = await Promise.all([
    server.authority.issue('certified'),
    server.authority.issue('certified', { passphrase: 'sesame' }),
    stranger.issue('certified'),
  ]);
  const [empty, home] = [scratchFolder('home'), scratchFolder('home')];
  mkdirSync(join(home, '.postgresql'));
  copyFileSync(server.authority.certFile, join(home, '.postgresql/root.crt'));
  copyFileSync(client.certFile, join(home, '.postgresql/postgresql.crt'));
  copyFileSync(client.keyFile, join(home, '.postgresql/postgresql.key'));
  const passwords = `# ours\r\nelsewhere:*:*:anyhow:no\r\n*:*:*:odd:p@ss\\:w/rd +é\r\nlocalhost:*:*:anyhow:${PASSWORD}`;
  writeFileSync(join(home, '.pgpass'), passwords, { mode: 0o600 });
  writeFileSync(join(home, 'open'), passwords, { mode: 0o644 });
  const service = `[other]\nport=1\n\n[app]\n# ours\nhost=localhost\nport=${server.port}\nuser=anyhow\ndbname=postgres\n`;
  writeFileSync(join(home, '.pg_service.conf'), service);
  const pair = ({ certFile, keyFile }: typeof client) => `sslcert=${certFile}&sslkey=${keyFile}`;
  places = {
    at: `${PASSWORD}@localhost:${server.port}/postgres`,
    byAddress: `${PASSWORD}@127.0.0.1:${server.port}/postgres`,
    noTls: new URL(process.env.TEST_POSTGRES_URL!).href.replace(/^.*\/\/|\?.*/g, ''),
    port: server.port,
    closedPort: String(await freePort()),
    sockets: server.sockets,
    encodedSockets: encodeURIComponent(server.sockets),
    ca: server.authority.certFile,
    otherCa: stranger.certFile,
    client: pair(client),
    locked: pair(locked),
    foreign: pair(foreign),
    empty,
    home,
  };
});
afterAll(() => server?.remove());

async function connect(url: string, env: Record<string, string>) {
  const client = new PostgresClient({ target: readTarget(url, env), session: {}, connectionTimeoutMillis: 30_000 });
  onTestFinished(() => client.end());
  await client.connect();
  return (await client.query(SESSION)).rows[0].session as string;
}

/** Undefined if it does not connect. */
function connectWithPsql(url: string, env: Record<string, string>) {
  return new Promise<string | undefined>((resolve) => {
    execFile('psql', ['-XAtwc', SESSION, url], { env: { PATH: process.env.PATH, ...env } }, (error, output) =>
      resolve(error ? undefined : output.trim().replace(' psql ', ' hookline ')),
    );
  });
}

/** The URL after its scheme; how the session begins, or why there is none; variables; the first psql that knows it. */
type Case = [url: string, outcome: string | RegExp, env?: Record<string, string>, sincePsql?: number];
const HOME = { HOME: '{home}' };
const UNTRUSTED = /certificate that is not trusted.*sslrootcert/;

const AS_PSQL: Case[] = [
  ['anyhow:{at}', 'tls anyhow postgres hookline 4MB'],
  ['anyhow:{at}?sslmode=disable', 'plain'],
  ['anyhow:{at}?sslmode=allow', 'plain'],
  ['anyhow:{at}?sslmode=prefer', 'tls'],
  ['anyhow:{at}?sslmode=require', 'tls'],
  ['anyhow:{at}?ssl=true', 'tls'],
  ['tls_only:{at}?sslmode=allow', 'tls'],
  ['tls_only:{at}?sslmode=disable', /no encryption.*sslmode=disable/],
  ['plain_only:{at}', 'plain'],
  ['plain_only:{at}?sslmode=require', /pg_hba.conf.*SSL encryption/],
  ['{noTls}', 'plain'],
  ['{noTls}?sslmode=require', /does not offer TLS/],
  ['anyhow:{at}?sslmode=requird', /DATABASE_URL.*sslmode.*one of/],

  ['anyhow:{at}?sslmode=require&sslrootcert={ca}', 'tls'],
  ['anyhow:{at}?sslmode=require&sslrootcert={otherCa}', UNTRUSTED],
  ['anyhow:{at}?sslmode=prefer&sslrootcert={otherCa}', 'plain'],
  ['tls_only:{at}?sslmode=prefer&sslrootcert={otherCa}', UNTRUSTED],
  ['anyhow:{byAddress}?sslmode=verify-ca&sslrootcert={ca}', 'tls'],
  ['anyhow:{at}?sslmode=verify-ca&sslrootcert={otherCa}', UNTRUSTED],
  ['anyhow:{at}?sslmode=verify-ca', UNTRUSTED],
  ['anyhow:{at}?sslmode=verify-full&sslrootcert={ca}', 'tls'],
  ['anyhow:{at}?sslmode=verify-full', UNTRUSTED],
  ['anyhow:{at}?sslmode=verify-full', 'tls', HOME],
  ['anyhow:{byAddress}?sslmode=verify-full&sslrootcert={ca}', /certificate for another host name/],
  ['anyhow:{at}?sslmode=verify-full&sslrootcert={ca}&hostaddr=127.0.0.1', 'tls'],
  ['anyhow:{at}?sslmode=verify-full&sslrootcert={empty}/absent', /Cannot read the sslrootcert file.*absent/],
  ['anyhow:{at}?sslmode=verify-full&sslrootcert={home}/.pg_service.conf', /holds no certificate/],
  ['anyhow:{at}?sslrootcert=system', 'tls', { SSL_CERT_FILE: '{ca}' }, 16],
  ['anyhow:{at}?sslrootcert=system', UNTRUSTED, {}, 16],
  ['anyhow:{at}?sslrootcert=system&sslmode=require', /needs sslmode=verify-full/, {}, 16],
  ['anyhow:{at}?sslmode=require&ssl_max_protocol_version=TLSv1.2', 'tls'],

  ['certified:{at}?{client}', 'tls certified'],
  ['certified:{at}', 'tls certified', HOME],
  ['certified:{at}?{locked}&sslpassword=sesame', 'tls certified'],
  ['certified:{at}?sslmode=require&{locked}&sslpassword=wrong', /cannot be used.*sslpassword/],
  ['certified:{at}', /client certificate.*sslcert/],
  ['certified:{at}?sslmode=require&{foreign}', /client certificate.*sslcert/],

  ['anyhow:{at}?sslmode=require&channel_binding=require', 'tls'],
  ['anyhow:{at}?channel_binding=disable', 'tls'],
  ['anyhow:{at}?sslmode=disable&channel_binding=require', /channel binding/],
  ['cleartext:{at}', 'tls'],
  ['cleartext:{at}?channel_binding=require', /channel binding/],
  ['trusted:{at}?channel_binding=require', /channel binding/],
  ['anyhow:{at}?require_auth=scram-sha-256', 'tls', {}, 16],
  ['cleartext:{at}?require_auth=!password,!md5', /"password", which require_auth forbids/, {}, 16],
  ['trusted:{at}?require_auth=scram-sha-256', /"none", which require_auth forbids/, {}, 16],

  ['anyhow:{at}?options=-c%20work_mem%3D7MB&application_name=a+b', 'tls anyhow postgres a+b 7MB'],
  ['anyhow:{at}?options=-c%20work_mom%3D7MB', /work_mom/],
  ['anyhow:{at}?sslmod=require', /"sslmod".*did you mean sslmode/],
  ['odd:p%40ss:w%2Frd%20+%C3%A9@localhost:{port}/postgres', 'tls odd'],
  ['?host=localhost&port={port}&user=anyhow&password=hunter2&dbname=postgres', 'tls anyhow postgres'],
  ['anyhow:hunter2@/postgres?host={sockets}&port={port}&sslmode=require', 'plain anyhow'],
  ['anyhow:hunter2@{encodedSockets}:{port}/postgres', 'plain anyhow'],
  ['anyhow:hunter2@/postgres?host={empty}', /\.s\.PGSQL\.5432 \(there is no such socket/],
  ['anyhow:hunter2@127.0.0.1:{closedPort},localhost:{port}/postgres?target_session_attrs=read-write', 'tls'],
  ['anyhow:{at}?target_session_attrs=read-write&options=-c%20default_transaction_read_only%3Don', /not read-write/],

  [
    '',
    'tls anyhow postgres',
    { PGHOST: 'localhost', PGPORT: '{port}', PGUSER: 'anyhow', PGPASSWORD: PASSWORD, PGDATABASE: 'postgres' },
  ],
  [
    'anyhow:{at}',
    'plain anyhow postgres mine 9MB',
    { PGSSLMODE: 'disable', PGAPPNAME: 'mine', PGOPTIONS: '-c work_mem=9MB' },
  ],
  ['anyhow:{at}?sslmode=require', 'tls', { PGSSLMODE: 'disable' }],
  ['anyhow:{at}', 'tls', { PGSSLMODE: 'verify-full', PGSSLROOTCERT: '{ca}' }],
  ['anyhow:{at}', /^PGSSLMODE/, { PGSSLMODE: 'yes' }],
  ['anyhow@localhost:{port}/postgres', 'tls anyhow', HOME],
  ['odd@localhost:{port}/postgres?passfile={home}/.pgpass', 'tls odd'],
  ['anyhow@localhost:{port}/postgres?passfile={home}/open', /others can read .*chmod 600/],
  ['?service=app', 'tls anyhow postgres', { ...HOME, PGUSER: 'odd' }],
  ['anyhow:{at}?service=absent', /service "absent" is not defined/, HOME],

  ['anyhow:hunter2x@localhost:{port}/postgres', /refused the password of "anyhow"/],
  ['tls_only:hunter2x@localhost:{port}/postgres?sslmode=allow', /refused the password of "tls_only"/],
  ['anyhow@localhost:{port}/postgres', /wants a password for "anyhow"/],
  ['anyhow:hunter2@localhost:{port}/absent', /has no database "absent"/],
  ['anyhow:hunter2@localhost:{port}/closed', /GRANT CONNECT ON DATABASE "closed" TO "anyhow"/],
  ['anyhow:hunter2@127.0.0.1:{closedPort}/postgres', /Cannot reach.*connection refused/],
];

/** Pasted from other clients, which psql refuses; and a mistake that psql passes over in silence. */
const UNLIKE_PSQL: Case[] = [
  ['anyhow:{at}?schema=public&pgbouncer=true&connection_limit=5', 'tls'],
  ['anyhow:{at}?schema=shop', /schema.*"hookline"/],
  ['anyhow:{at}?pool_timeout=10', /"pool_timeout"/],
  ['anyhow:{at}?sslmode=no-verify', 'tls'],
  ['anyhow:{at}?options=-c+work_mem%3D7MB+-c+jit=off', 'tls anyhow postgres hookline 7MB'],
  ['anyhow:{at}?sslmode=require&sslrootcert={empty}/absent', /Cannot read the sslrootcert file/],
];

async function check([template, outcome, variables = {}]: Case) {
  const fill = (text: string) => text.replace(/\{(\w+)\}/g, (_, name: string) => places[name]!);
  const url = `postgres://${fill(template)}`;
  const env = Object.fromEntries(Object.entries({ HOME: '{empty}', ...variables }).map(([k, v]) => [k, fill(v)]));
  const result = await connect(url, env).catch((error: Error) => error);
  if (typeof outcome === 'string') {
    expect(result).toSatisfy((session) => `${session} `.startsWith(`${outcome} `));
    return { url, env, session: result };
  }
  expect(result).toBeInstanceOf(StartupError);
  expect((result as Error).message).toMatch(outcome);
  expect((result as Error).message).not.toMatch(/hunter2|\n/);
  return { url, env, session: undefined };
}

test.for(AS_PSQL)('postgres://%s gives %s, as in psql', async (each) => {
  const { url, env, session } = await check(each);
  if (psqlMajor >= (each[3] ?? 15)) expect(await connectWithPsql(url, env)).toBe(session);
});

test.for(UNLIKE_PSQL)('postgres://%s gives %s', async (each) => void (await check(each)));

async function listen(onConnection: (socket: Socket) => void) {
  const listener = createServer((socket) => onConnection(socket.on('error', () => {})));
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void listener.close());
  return `127.0.0.1:${(listener.address() as AddressInfo).port}`;
}

test('connect_timeout gives up on a silent server, and the next host is tried', async () => {
  const silent = await listen((socket) => socket.resume());
  const env = { HOME: places.empty! };
  await expect(connect(`postgres://u@${silent}/d?connect_timeout=1`, env)).rejects.toThrow(/no answer in 1 s/);
  const hangsUp = await listen((socket) => socket.destroy());
  const both = `postgres://anyhow:${PASSWORD}@${hangsUp},localhost:${server.port}/postgres`;
  expect(await connect(both, env)).toMatch(/^tls anyhow/);
});

test('a host that was silent is not waited for again while another one works', async () => {
  let tries = 0;
  const silent = await listen((socket) => void (tries++, socket.resume()));
  const url = `postgres://anyhow:${PASSWORD}@${silent},localhost:${server.port}/postgres?connect_timeout=2`;
  for (let made = 0; made < 3; made++) expect(await connect(url, { HOME: places.empty! })).toMatch(/^tls anyhow/);
  expect(tries).toBe(1);
});

test('a server that asks for the password in a forbidden way never gets it', async () => {
  const CLEARTEXT_PLEASE = Buffer.from('R\0\0\0\x08\0\0\0\x03');
  let received = '';
  let closed!: Promise<unknown>;
  const address = await listen((socket) => {
    closed = once(socket, 'close');
    socket.on('data', (chunk) => (received += chunk)).once('data', () => socket.write(CLEARTEXT_PLEASE));
  });
  const url = `postgres://u:${PASSWORD}@${address}/d?sslmode=disable&channel_binding=require`;
  await expect(connect(url, {})).rejects.toThrow(/channel binding/);
  await closed;
  expect(received).toContain('database');
  expect(received).not.toContain(PASSWORD);
});
