import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '#contracts';
import type { Schemas } from '#sdk';
import { DEFAULT_URL } from '../api/api-command.js';
import { Api, givenAddress, refusedWith } from '../api/api.js';
import { EXIT, Failure } from '../api/failure.js';
import { isLoopback, localServer } from '../api/local-server.js';
import { type JsonOption, note, print, printJson } from '../api/output.js';
import { aborted, stopSignal } from '../stop-signal.js';
import { AGENT, configure, type Configured } from './configure.js';
import { ScriptedDevice } from './device.js';
import { startReceivers } from './receivers.js';
import { type Scene, scenes, startWaitingRuns } from './traffic.js';

export interface DemoOptions extends JsonOption {
  duration?: number;
}

const FIRST_ROUNDS = 4;
const SCENE_MS = 1500;

type Tenant = Schemas['NewTenant'];

export async function demo(options: DemoOptions): Promise<void> {
  const admin = adminApi(process.env);
  const stop = stopSignal();
  void aborted(stop.forced).then(() => process.exit(EXIT.interrupted));
  const tenant = await addTenant(admin);
  const api = new Api({}, { HOOKLINE_URL: admin.url, HOOKLINE_API_KEY: tenant.apiKey });
  const receivers = await startReceivers();
  try {
    const configured = await configure(api, receivers.url).catch(async (error: unknown) => {
      await admin.call('DELETE', `/v1/tenants/${tenant.id}`).catch(() => {});
      throw error;
    });
    await play(api, tenant, configured, options, stop.requested);
  } finally {
    receivers.close();
  }
}

function adminApi(env: NodeJS.ProcessEnv): Api {
  const local = localServer(env, givenAddress(env));
  const url = local?.url ?? givenAddress(env) ?? DEFAULT_URL;
  // To a server elsewhere, the receivers' address would mean a port of its own.
  if (!isLoopback(url)) throw new Failure(`the demo needs a Hookline on this machine, and ${url} is not on loopback`);
  const key = env.HOOKLINE_ADMIN_KEY?.trim() || local?.key('admin') || env.HOOKLINE_API_KEY?.trim();
  if (!key) throw needsAdminKey();
  return new Api({}, { HOOKLINE_URL: url, HOOKLINE_API_KEY: key });
}

function needsAdminKey(): Failure {
  const advice = 'run it in the folder where Hookline is running, or set HOOKLINE_ADMIN_KEY';
  return new Failure(`the demo makes a tenant, which takes the admin key; ${advice}`, EXIT.access);
}

async function addTenant(admin: Api): Promise<Tenant> {
  const suffix = randomBytes(3).toString('hex');
  try {
    return await admin.post('/v1/tenants', {
      name: `Demo ${suffix}`,
      externalId: `demo-${suffix}`,
      allowLoopback: true,
    });
  } catch (error) {
    throw refusedWith(error, 401) || refusedWith(error, 403) ? needsAdminKey() : error;
  }
}

async function play(
  api: Api,
  tenant: Tenant,
  configured: Configured,
  options: DemoOptions,
  stopped: AbortSignal,
): Promise<void> {
  const device = new ScriptedDevice(api.url, configured.deviceKey);
  const all = scenes(api, configured, device);
  try {
    if (!options.json) note(`Filling the tenant "${tenant.name}"…`);
    await startWaitingRuns(api);
    for (let turn = 0; turn < FIRST_ROUNDS && !stopped.aborted; turn++) {
      const results = await Promise.allSettled(all.map((scene) => scene(turn)));
      const failed = results.find((result) => result.status === 'rejected');
      if (failed)
        throw failed.reason instanceof Failure
          ? failed.reason
          : new Failure(messageOf(failed.reason), EXIT.unavailable);
    }
    await welcome(api, tenant, options);
    await trickle(all, performance.now() + (options.duration ?? Infinity), stopped);
  } finally {
    device.close();
    // It would go on starting runs on a model that is no longer there.
    await api
      .call('PATCH', `/v1/schedules/${configured.scheduleId}`, { body: { enabled: false }, timeoutMs: 5000 })
      .catch(() => {});
  }
  if (!options.json) note('The receivers and the model have stopped. The tenant stays until you delete it.');
}

async function welcome(api: Api, { id, name, externalId, apiKey }: Tenant, { json }: DemoOptions): Promise<void> {
  const url = api.url + (await api.post('/v1/sign-in/links')).path;
  if (json) return printJson({ tenantId: id, name, externalId, apiKey, url });
  print(`
The demo is running. Its model, chat platform and device are scripted; all else is Hookline at work.

  Dashboard  ${url}
             (signs in once; for another link: hookline open --tenant ${externalId})
  API key    ${apiKey}

Things to try:

  - See why the hook "billing" fails, mend its URL, and retry its deliveries.
  - Approve the refund that waits in Approvals.
  - Ask the agent "${AGENT}": Where is order 1042?
  - hookline tail --tenant ${externalId}

Ctrl-C stops it.`);
}

/** A visitor may change or delete anything, so a scene that fails is mentioned once and the rest go on. */
async function trickle(all: Scene[], endAt: number, stopped: AbortSignal): Promise<void> {
  const mentioned = new Set<string>();
  for (let step = FIRST_ROUNDS * all.length; ; step++) {
    await sleep(Math.max(0, Math.min(SCENE_MS, endAt - performance.now())), undefined, { signal: stopped }).catch(
      () => {},
    );
    if (stopped.aborted || performance.now() + 5 >= endAt) return;
    // Not awaited: a message that a hook holds for approval would stop the rest.
    all[step % all.length]!(Math.floor(step / all.length)).catch((error: unknown) => {
      if (stopped.aborted || mentioned.has(messageOf(error))) return;
      mentioned.add(messageOf(error));
      note(`[skipped: ${messageOf(error)}]`);
    });
  }
}
