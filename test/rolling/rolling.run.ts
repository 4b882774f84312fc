import { expect, onTestFinished, test } from 'vitest';
import { Hookline } from '#sdk';
import { startGateway } from '../support/gateway.js';
import { query } from '../support/postgres.js';
import { hasProgram } from '../support/programs.js';
import { hasRedis } from '../support/redis.js';
import { createLoad } from './load.js';
import { startNginx } from './nginx.js';
import { addAgents, chat, postEvents, streamRuns, useDevice } from './traffic.js';

const SERVICES = ['api', 'api', 'hook-worker', 'hook-worker', 'agent-worker', 'agent-worker'];
const ROUNDS = Number(process.env.ROLLING_ROUNDS ?? 1);

test.skipIf(!hasProgram('nginx') || !hasRedis)(
  'restarting every process in turn, under load, loses nothing',
  async () => {
    // Empty means the product's default.
    const gateway = await startGateway({ queues: 'redis', services: SERVICES, env: { HOOKLINE_STOP_GRACE_MS: '' } });
    onTestFinished(() => gateway.stop());
    const members = [...gateway.processes];
    const { url } = await startNginx(members.slice(0, 2).map((api) => api.url));
    const { apiKey } = await gateway.addTenant();
    let failedTries = 0;
    const hookline = new Hookline({
      url,
      apiKey,
      async fetch(...request: Parameters<typeof fetch>) {
        const response = await fetch(...request);
        if (!response.ok) failedTries++;
        return response;
      },
    });

    const load = createLoad();
    await addAgents(hookline);
    const checks = [await useDevice(hookline, load, url), await postEvents(hookline, load), await chat(hookline, load)];
    streamRuns(hookline, load);
    onTestFinished(() => load.finish());

    let slowestStopMs = 0;
    await expect.poll(load.mark()).toEqual([]);
    for (let round = 0; round < ROUNDS; round++) {
      for (const [index, service] of SERVICES.entries()) {
        const old = members[index]!;
        const stoppedAt = Date.now();
        expect(await old.stop(), old.output().slice(-2000)).toEqual({ code: 0, signal: null });
        slowestStopMs = Math.max(slowestStopMs, Date.now() - stoppedAt);
        const idle = load.mark();
        members[index] = await gateway.start(service, { PORT: new URL(old.url).port });
        await expect.poll(idle).toEqual([]);
        console.log(`restarted ${service} in ${Date.now() - stoppedAt} ms; ${load.failures.length} failures so far`);
      }
    }
    await load.finish();

    const counts = ['events', 'chat', 'runs', 'device'].map((kind) => `${kind} ${load.count(kind)}`).join(', ');
    console.log(`${counts}; ${failedTries} error answers; the slowest stop took ${slowestStopMs} ms`);
    expect.soft(load.failures).toEqual([]);
    for (const check of checks) await check();
    const runs = await query(gateway.databaseUrl, 'SELECT status, count(*)::int FROM hookline.runs GROUP BY status');
    expect(runs).toEqual([
      { status: 'succeeded', count: load.count('chat') + load.count('runs') + load.count('device') },
    ]);
    await expect.poll(() => query(gateway.databaseUrl, 'SELECT 1 FROM hookline.pending_deliveries')).toEqual([]);
    const lines = gateway.processes.flatMap((each) => each.output().split('\n'));
    expect(lines.filter((line) => /^{"level":"(error|fatal)"|whose lease had run out/.test(line))).toEqual([]);
  },
);
