import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DEFAULT_LIMITS } from '#contracts';
import { parseNetworks } from '#egress';
import { packageRoot } from '../local/package-root.js';
import { readSettings } from './settings.js';
import { StartupError } from './startup-error.js';
import { KNOWN_NAMES, LIMIT_VARIABLES, VARIABLES } from './variables.js';

const DATABASE_URL = 'postgres://app:hunter2@db.example:5432/app';
const SERVER_VARIABLES = [...Object.values(VARIABLES), ...Object.values(LIMIT_VARIABLES)];

function refusal(env: Record<string, string>) {
  try {
    readSettings(env);
    return undefined;
  } catch (error) {
    expect(error).toBeInstanceOf(StartupError);
    return (error as Error).message;
  }
}

test('an empty environment gives a local installation', () => {
  expect(readSettings({})).toMatchObject({
    host: '127.0.0.1',
    port: 4665,
    dataDir: resolve('.hookline'),
    databaseUrl: undefined,
    redisUrl: undefined,
    allowNetworks: [],
    grantsLoopback: true,
    maxRetentionDays: null,
    limits: DEFAULT_LIMITS,
    warnings: [],
  });
});

test.each([' 8080 ', '"8080"', "'8080'\r", '\ufeff8080', '8_080', '8,080'])('PORT=%j reads as 8080', (PORT) => {
  expect(readSettings({ PORT }).port).toBe(8080);
});

test.each(['', '  ', '""'])('the value %j means unset', (value) => {
  expect(readSettings(Object.fromEntries(KNOWN_NAMES.map((name) => [name, value])))).toEqual(readSettings({}));
});

test('values are taken as people write them', () => {
  expect(readSettings({ HOST: '[::1]', HOOKLINE_DATA_DIR: '~/data', HOOKLINE_LOG_LEVEL: 'WARN' })).toMatchObject({
    host: '::1',
    dataDir: join(homedir(), 'data'),
    logLevel: 'warn',
  });
});

test.each(['postgresql://app@/app?host=/run/postgresql', 'postgres://app:p%2Fw@[::1]/app', 'postgres:///app'])(
  'the database URL %s is kept as it is',
  (url) => expect(readSettings({ DATABASE_URL: url }).databaseUrl).toBe(url),
);

test("Hookline's own URL variables win, even over a shared one that it could not use", () => {
  const env = {
    DATABASE_URL: 'mysql://other',
    HOOKLINE_DATABASE_URL: DATABASE_URL,
    REDIS_URL: 'redis://other',
    HOOKLINE_REDIS_URL: 'rediss://ours',
  };
  expect(readSettings(env)).toMatchObject({ databaseUrl: DATABASE_URL, redisUrl: 'rediss://ours' });
});

test.each([
  [{ HOST: 'localhost' }, [], true],
  [{ HOST: '0.0.0.0' }, [], false],
  [{ HOST: '127.example.com' }, [], false],
  [{ DATABASE_URL }, [], false],
  [{ HOOKLINE_ALLOW_NETWORKS: 'None' }, [], false],
  [{ DATABASE_URL, HOOKLINE_ALLOW_NETWORKS: '10.0.0.0/8, fd00::/8' }, parseNetworks('10.0.0.0/8,fd00::/8'), false],
])('the networks that hooks may reach under %j', (env, allowNetworks, grantsLoopback) => {
  expect(readSettings(env)).toMatchObject({ allowNetworks, grantsLoopback });
});

test.each(['http://proxy:3128/', 'proxy:3128', 'HTTP://me:p%2Fw@proxy:3128'])('%s names an egress proxy', (url) => {
  const { proxy } = readSettings({ HOOKLINE_PROXY: url, no_proxy: '"a.test, b.test"' });
  expect(['a.test', 'b.test', 'c.test'].filter((name) => proxy?.isUsedFor(name, 443))).toEqual(['c.test']);
});

describe('a bad value', () => {
  test.each([
    ['PORT', '65536', 'from 0 to 65535, not "65536"'],
    ['PORT', '80.5', 'whole number'],
    ['HOST', 'localhost:80', 'no scheme or port'],
    ['HOOKLINE_LEASE_MS', '499', 'from 500'],
    ['HOOKLINE_MAX_EVENT_BYTES', '1MB', 'whole number'],
    ['HOOKLINE_PROXY', 'socks5://proxy:1080', 'http://'],
    ['HOOKLINE_PROXY', 'http://proxy/wpad.dat', 'no path'],
    ['HOOKLINE_LOG_LEVEL', 'loud', 'silent'],
    ['HOOKLINE_ADMIN_KEY', 'short', 'at least 32'],
    ['HOOKLINE_ALLOW_NETWORKS', '10.0.0.0/33', '10.0.0.0/33'],
    ['DATABASE_URL', 'localhost:5432', 'postgres://'],
    ['DATABASE_URL', 'postgres://app:pass#word@db/app', '%23'],
    ['DATABASE_URL', 'postgres://app:12/34@db/app', '%2F'],
    ['REDIS_URL', 'http://cache', 'redis://'],
  ])('%s=%s is refused by name', (name, value, advice) => {
    const message = refusal({ [name]: value });
    expect(message).toMatch(new RegExp(`^${name} `));
    expect(message).toContain(advice);
  });

  test.each([DATABASE_URL, 'x://a:hunter2@b', 'password=hunter2'])('%s shows no password, in any variable', (value) => {
    const messages = KNOWN_NAMES.map((name) => refusal({ [name]: value })).filter(Boolean);
    expect(messages.length).toBeGreaterThan(20);
    expect(messages.join()).not.toContain('hunter2');
  });

  test('any text is either taken or refused in one line', () => {
    const property = fc.property(fc.constantFrom(...KNOWN_NAMES), fc.string({ unit: 'binary-ascii' }), (name, text) => {
      expect(refusal({ [name]: text }) ?? `${name} is fine`).toMatch(new RegExp(`^${name} .+$`));
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

test('a near miss of a name is a warning, and other names are not', () => {
  const env = {
    HOOKLINE_MAX_HOOK: '1',
    HOOKLINE_URL: 'x',
    HOOKLINE_API_KEY: 'x',
    HOOKLINE_SERVICE_HOST: 'x',
    POST: '',
  };
  expect(readSettings(env).warnings).toEqual([
    'HOOKLINE_MAX_HOOK is not a setting and is ignored; did you mean HOOKLINE_MAX_HOOKS?',
  ]);
});

test('docs/settings.md lists every setting with its default, and no others', () => {
  const page = readFileSync(join(packageRoot(), 'docs/settings.md'), 'utf8');
  for (const { names, fallback } of SERVER_VARIABLES) {
    const row = page
      .split('\n')
      .find((line) => line.startsWith('|') && line.split('|')[1]?.includes(`\`${names[0]}\``));
    expect(row, names[0]).toContain(fallback ? `\`${fallback}\`` : names.at(-1));
  }
  expect(KNOWN_NAMES).toEqual(expect.arrayContaining([...page.matchAll(/HOOKLINE_[A-Z_]+/g)].map(([name]) => name)));
});
