import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { freePort } from '../../support/ports.js';
import { CLI } from '../../support/processes.js';
import type { Case } from '../figures.js';
import { median } from '../measures.js';
import { HOOKLINE, hooklineSettings, startProgram } from '../product.js';
import { Stage } from '../stage.js';

const IDLE_SECONDS = 10;
const READY_POLL_MS = 10;
const READY_POLLS = 500;

/** The time to start on a database that is up to date, the memory when idle, and the time of `hookline send`. */
export const start: Case = async (rig) => {
  const stage = new Stage();
  await stage.open(rig.databaseUrl);
  rig.own({ close: () => stage.stop() });
  const settings = hooklineSettings(stage.databaseUrl, undefined, rig.admin.apiKey);

  async function startServer(): Promise<number> {
    await stage.processes.pop()?.stop();
    const port = await freePort();
    const [url, env] = [`http://127.0.0.1:${port}`, { ...settings, PORT: String(port) }];
    const startedAt = performance.now();
    const readyAt = () => pollReady(url);
    stage.processes.push(await startProgram({ name: 'hookline', command: [...HOOKLINE, 'start'], env, readyAt }));
    return performance.now() - startedAt;
  }
  const startMs = await medianAfterFirst(rig.count(5), startServer);
  await sleep(rig.seconds(IDLE_SECONDS) * 1000);
  const [, kibibytes] = /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${stage.processes[0]!.pid}/status`, 'utf8'))!;

  const env = { HOOKLINE_URL: rig.processes[0]!.url, HOOKLINE_API_KEY: (await rig.addTenant(0)).apiKey };
  const sendMs = await medianAfterFirst(rig.count(15), async () => {
    const startedAt = performance.now();
    await promisify(execFile)(process.execPath, [CLI, 'send', 'order.paid', '{"total":12}'], { env });
    return performance.now() - startedAt;
  });
  return [
    { name: 'idle memory', unit: 'MB', value: (Number(kibibytes) * 1024) / 1e6, target: { atMost: 100 } },
    { name: 'server start', unit: 'ms', value: startMs, target: { atMost: 1050 } },
    { name: 'hookline send', unit: 'ms', value: sendMs, target: { atMost: 220 } },
  ];
};

/** The first run migrates the database and saves compiled code. */
async function medianAfterFirst(runs: number, run: () => Promise<number>): Promise<number> {
  const values: number[] = [];
  while (values.length <= runs) values.push(await run());
  return median(values.slice(1));
}

/** `startProgram` by itself asks too seldom to time a start. */
async function pollReady(url: string): Promise<string | undefined> {
  for (let polls = 0; polls < READY_POLLS; polls++) {
    const response = await fetch(`${url}/readyz`).catch(() => undefined);
    if (response?.ok) return url;
    await sleep(READY_POLL_MS);
  }
  return undefined;
}
