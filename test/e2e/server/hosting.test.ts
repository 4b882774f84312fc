import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { startPgBouncer } from '../../support/hosted-postgres.js';
import { scrape } from '../../support/metrics.js';
import { startHookline } from '../../support/processes.js';
import { hasProgram } from '../../support/programs.js';
import { startReceiver } from '../../support/receiver.js';
import { ANSWER, shownText, startScene } from '../../support/runs.js';
import { scratchFolder } from '../../support/scratch.js';

/** Enough to fill the pools of the api, which alone would take all of PgBouncer's connections. */
const BURST = 20;

describe.skipIf(!hasProgram('pgbouncer'))('three services behind a PgBouncer with its defaults', () => {
  const gateway = useGateway({ hosted: true, services: ['api', 'hook-worker', 'agent-worker'] });

  async function run(args: string[], env: object = {}) {
    const command = startHookline({ args, env: { ...gateway.env, HOOKLINE_URL: gateway.url, ...env } });
    return { code: (await command.exited).code, output: command.output() };
  }

  test('take a burst of requests, deliver through the queue, run an agent and are backed up meanwhile', async () => {
    const [scene, receiver] = await Promise.all([startScene(gateway), startReceiver()]);
    const { tenant } = scene;
    await tenant.addHook({ url: receiver.url, events: ['order.paid'], rateLimit: 1000 });
    await tenant.send({ type: 'warm.up' });
    const backup = run(['backup', join(scratchFolder('backup'), 'file')]);
    const stream = scene.follow(await scene.start());
    const burst = Array.from({ length: BURST }, () =>
      Promise.all([tenant.send({ type: 'order.paid' }), tenant.request('GET', '/v1/deliveries')]),
    );
    expect(new Set((await Promise.all(burst)).map(([, list]) => list.status))).toEqual(new Set([200]));
    await expect.poll(() => receiver.accepted()).toHaveLength(BURST);
    expect(shownText(await stream.ended)).toContain(ANSWER);
    expect(await backup).toMatchObject({ code: 0 });
    expect((await scrape(gateway.processes[1]!.url, gateway.adminKey)).hookline_queue_jobs_total).toBeGreaterThan(0);
    expect((await run(['doctor'])).output).toMatch(/ok +database.*\nok +queue/);
  });

  test('transaction mode is refused in one line, and doctor says the same', async () => {
    const pooler = await startPgBouncer(gateway.databaseUrl, { pool_mode: 'transaction' });
    onTestFinished(() => pooler.stop());
    const [start, doctor] = await Promise.all(
      [['start', 'api'], ['doctor']].map((args) => run(args, { DATABASE_URL: pooler.url })),
    );
    expect(start).toEqual({ code: 1, output: expect.stringMatching(/^The pooler .* needs session mode.*\n$/) });
    expect(doctor!.output).toMatch(/problem +database +The pooler .* session mode\n +→ Set pool_mode = session/);
  });
});
