import { randomBytes } from 'node:crypto';
import type { Type } from '@nestjs/common';
import type { startServer } from '#gateway';
import {
  checkPort,
  hasPrivateDatabase,
  keyFile,
  openDataFolder,
  readStoredFirstKey,
  type Service,
  type ServiceSettings,
  type Settings,
  startPrivatePostgres,
  StartupError,
  storeFirstKey,
  unsetPostgresVariables,
  withStoredKeys,
} from '#platform';
import { announceServer } from '../api/local-server.js';
import { type StopSignals, whenAborted } from '../stop-signal.js';

/** A function to stop each thing that has started. They are run in reverse order. */
export type Cleanups = (() => Promise<unknown>)[];

type Server = Awaited<ReturnType<typeof startServer>>;

const MODULES: Record<Service, () => Promise<Type>> = {
  api: async () => (await import('../../../api/src/api.module.js')).ApiModule,
  'hook-worker': async () => (await import('../../../hook-worker/src/hook-worker.module.js')).HookWorkerModule,
  'agent-worker': async () => (await import('../../../agent-worker/src/agent-worker.module.js')).AgentWorkerModule,
};

export async function startService(
  service: Service,
  given: Settings,
  stop: StopSignals,
  cleanups: Cleanups,
): Promise<void> {
  // After a restore, the api runs with no worker while erasures and revocations are repeated.
  const isLocal = service === 'api' && !given.databaseUrl && hasPrivateDatabase(given.dataDir);
  const settings = isLocal ? await localSettings(given, stop, cleanups) : singleServiceSettings(service, given);
  await checkPort(settings.host, settings.port);
  const server = await listen([service], settings, stop, cleanups);
  if (isLocal) cleanups.push(announceServer(given.dataDir, reachableUrl(server.url)));
  process.stdout.write(`Hookline ${service} is ready at ${reachableUrl(server.url)}\n`);
}

export async function startEverything(given: Settings, stop: StopSignals, cleanups: Cleanups): Promise<void> {
  const { dataDir } = given;
  await checkPort(given.host, given.port);
  const settings = await localSettings(given, stop, cleanups);
  const keptKey = readStoredFirstKey(dataDir);
  const server = await listen(Object.keys(MODULES) as Service[], settings, stop, cleanups, keptKey);

  const apiKey = (await server.ensureFirstTenant(keptKey))?.apiKey;
  if (apiKey && apiKey !== keptKey) storeFirstKey(dataDir, apiKey);
  cleanups.push(announceServer(dataDir, reachableUrl(server.url)));
  const adminKeyPlace = given.adminKey ? 'HOOKLINE_ADMIN_KEY' : keyFile(dataDir, 'admin');
  const signInPath = await server.adminLink();
  process.stdout.write(formatWelcome({ url: reachableUrl(server.url), apiKey, adminKeyPlace, signInPath }));
}

/** Takes from the data folder what the environment does not give: the keys and the database. */
async function localSettings(given: Settings, stop: StopSignals, cleanups: Cleanups): Promise<ServiceSettings> {
  openDataFolder(given.dataDir);
  const settings = withStoredKeys(given);
  return { ...settings, databaseUrl: settings.databaseUrl ?? (await privateDatabase(given.dataDir, stop, cleanups)) };
}

async function privateDatabase(dataDir: string, stop: StopSignals, cleanups: Cleanups): Promise<string> {
  stop.requested.throwIfAborted();
  unsetPostgresVariables();
  const postgres = await startPrivatePostgres(dataDir, { signal: stop.requested, report: console.error });
  cleanups.push(() => postgres.stop());
  return postgres.url;
}

async function listen(
  services: Service[],
  settings: ServiceSettings,
  stop: StopSignals,
  cleanups: Cleanups,
  firstKey?: string,
): Promise<Server> {
  const gateway = await import('#gateway');
  const modules = await Promise.all(services.map((service) => MODULES[service]()));
  stop.requested.throwIfAborted();
  // The start may be waiting on a silent host or on another process's migration. Abandoning it is safe, as a crash
  // would be.
  const server = await Promise.race([gateway.startServer(settings, modules, firstKey), whenAborted(stop.requested)]);
  if (!server) throw stop.requested.reason;
  cleanups.push(() => Promise.race([server.close(), whenAborted(stop.forced)]));
  return server;
}

/** A service that runs by itself cannot generate its keys or its database, since all services must share them. */
function singleServiceSettings(service: Service, settings: Settings): ServiceSettings {
  const { databaseUrl, secretKey } = settings;
  // A worker uses the admin key only to guard /metrics, which a key that nobody knows keeps closed.
  const adminKey = settings.adminKey ?? (service === 'api' ? undefined : randomBytes(32).toString('hex'));
  if (databaseUrl && adminKey && secretKey) return { ...settings, databaseUrl, adminKey, secretKey };

  const needed = { DATABASE_URL: databaseUrl, HOOKLINE_ADMIN_KEY: adminKey, HOOKLINE_SECRET_KEY: secretKey };
  const missing = Object.entries(needed).flatMap(([name, value]) => (value ? [] : [name]));
  throw new StartupError(
    `"hookline start ${service}" needs ${new Intl.ListFormat('en').format(missing)}, the same for every service; ` +
      'plain "hookline start" makes its own',
  );
}

const SAMPLE_EVENT = { type: 'message.receive', sessionKey: 'demo', data: { role: 'user', content: 'hello' } };

interface Welcome {
  url: string;
  /** Undefined once the first tenant's key has been revoked or lost. */
  apiKey: string | undefined;
  adminKeyPlace: string;
  signInPath: string;
}

function formatWelcome({ url, apiKey, adminKeyPlace, signInPath }: Welcome, platform = process.platform): string {
  const lines = [
    `Hookline is ready at ${url}`,
    '',
    `  Dashboard  ${url}${signInPath}`,
    '             (signs in once, within 15 minutes; after that, sign in with a key)',
    `  API docs   ${url}/docs`,
    `  API key    ${apiKey ?? 'none is kept here; use one of yours, or make a tenant with the admin key'}`,
    `  Admin key  in ${adminKeyPlace}`,
  ];
  if (apiKey) lines.push('', 'Send an event:', '', `  ${curlLine(url, apiKey, platform)}`);
  return `\n${lines.join('\n')}\n\n`;
}

function curlLine(url: string, apiKey: string, platform: NodeJS.Platform): string {
  const quote = (text: string): string => (platform === 'win32' ? `"${text.replaceAll('"', '\\"')}"` : `'${text}'`);
  // The brackets of an IPv6 address are a pattern to both the shell and curl.
  const target = url.includes('[') ? `-g ${quote(`${url}/v1/events`)}` : `${url}/v1/events`;
  const headers = [`Authorization: Bearer ${apiKey}`, 'Content-Type: application/json'];
  return [
    'curl',
    target,
    ...headers.map((header) => `-H ${quote(header)}`),
    '-d',
    quote(JSON.stringify(SAMPLE_EVENT)),
  ].join(' ');
}

/** A server can listen on a wildcard address, but a client needs a real one. */
function reachableUrl(url: string): string {
  return url.replace('//0.0.0.0:', '//127.0.0.1:').replace('//[::]:', '//[::1]:');
}
