import { expect, onTestFinished, test } from 'vitest';
import { SHORT_LEASE } from '../../support/clock.js';
import { useGateway } from '../../support/gateway.js';
import { scrape } from '../../support/metrics.js';
import { PROTOCOLS } from '../../support/model-stand-in.js';
import { freeze } from '../../support/outages.js';
import { query } from '../../support/postgres.js';
import type { Hookline } from '../../support/processes.js';
import { hasRedis } from '../../support/redis.js';
import { ANSWER, ASIDE, isMidAnswer, type Scene, shownText, startScene } from '../../support/runs.js';

const gateway = useGateway({ services: ['api'], queues: hasRedis ? 'redis' : 'postgres' });
const PATIENTLY = { timeout: 60_000, interval: 200 };
const SLOW = { timeout: 180_000 };

const POINTS = [
  'model 0',
  'agent.think',
  ...['lookup', 'charge'].flatMap((tool) => [`tool.pre_execute ${tool}`, `tool ${tool}`, `tool.post_execute ${tool}`]),
  'model 1',
  'message.send assistant',
  'message.generate assistant',
];

/** Logs each stored step. A run whose session is named after one can store nothing past it, but goes on working. */
const CUT_OFF = `
  CREATE TABLE public.stored (run_id text, name text);
  CREATE FUNCTION public.cut_off() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO public.stored VALUES (NEW.run_id, NEW.name);
    UPDATE hookline.runs SET lease = 'cut off', due_at = now() + interval '1 hour'
    WHERE id = NEW.run_id AND session_key = 'after ' || NEW.name;
    RETURN NULL;
  END $$;
  CREATE TRIGGER cut_off AFTER INSERT ON hookline.run_steps FOR EACH ROW EXECUTE FUNCTION public.cut_off()`;

const sql = (text: string, values?: unknown[]) => query<any>(gateway.databaseUrl, text, values);
const inFlight = async ({ url }: Hookline) => (await scrape(url, gateway.adminKey)).hookline_runs_in_flight;

async function startWorker(env: Record<string, string> = {}) {
  const worker = await gateway.start('agent-worker', env);
  onTestFinished(async () => void (await worker.kill()));
  return worker;
}

/** Starts a run, and waits until it stands at the point. */
async function heldAt(holdAt: string, options: Parameters<typeof startScene>[1] = {}) {
  const scene = await startScene(gateway, { ...options, holdAt });
  const id = await scene.start();
  const stream = scene.follow(id);
  await expect
    .poll(() => (holdAt === 'streaming' ? isMidAnswer(stream.events) : scene.count(holdAt) > 0), PATIENTLY)
    .toBe(true);
  return { scene, id, stream };
}

/** All that a run must not lose or do twice, whatever befell it. Says whether the charge was reported as interrupted. */
async function expectWhole(scene: Scene, id: string, { governed = false, label = '', input = '' } = {}) {
  const events = await scene.follow(id).ended;
  const run = events.at(-1);
  expect(run, label).toMatchObject({ status: 'succeeded', response: ANSWER, iterations: 2 });
  expect(run.usage, label).toMatchObject({ inputTokens: 200, outputTokens: 40 });
  expect(run.toolCalls, label).toMatchObject([{ output: 'lookup is done' }, { name: 'charge' }]);
  const interrupted = run.toolCalls[1].error === 'interrupted';
  expect(scene.charges(id), label).toBeOneOf(interrupted ? [0, 1] : [1]);
  const lastAsked = scene.model.requests.findLast(({ body }) => JSON.stringify(body).includes(input));
  expect(lastAsked!.toolResults[1]!.text, label).toMatch(interrupted ? 'interrupted' : 'is done');
  expect(scene.model.refusals, label).toEqual([]);

  expect(
    events.map(({ number }) => number),
    label,
  ).toEqual(events.map((_, index) => index + 1));
  expect(shownText(events), label).toBe(governed ? ANSWER : ASIDE + ANSWER);
  expect(shownText(events, 'thinking'), label).toBe(`First the order.${governed ? `\n\n${ASIDE}` : ''}`);
  expect(
    events.filter(({ type }) => type === 'tool_end'),
    label,
  ).toHaveLength(2);

  const { items } = (await scene.tenant.request('GET', `/v1/events?sessionKey=${encodeURIComponent(run.sessionKey)}`))
    .body;
  expect(items.flatMap(({ type }: any) => (type.startsWith('hookline.') ? [] : type)).toSorted(), label).toEqual([
    'agent.think',
    'message.generate',
    'message.generate',
    'message.receive',
    'message.send',
    'tool.post_execute',
    'tool.post_execute',
    'tool.pre_execute',
    'tool.pre_execute',
  ]);
  return interrupted;
}

test('a worker killed during any call, or after any step, loses no run and repeats no side effect', SLOW, async () => {
  const doomed = await startWorker(SHORT_LEASE);
  await sql(CUT_OFF);
  onTestFinished(async () => void (await sql('DROP FUNCTION IF EXISTS public.cut_off CASCADE')));
  const cut = [];
  for (const protocol of PROTOCOLS) {
    for (const governed of [false, true]) {
      const scene = await startScene(gateway, { protocol, governed });
      const calmId = await scene.start();
      expect(await expectWhole(scene, calmId, { governed })).toBe(false);
      const steps = await sql('SELECT name FROM public.stored WHERE run_id = $1', [calmId]);
      expect(steps.length).toBeGreaterThan(POINTS.length);
      const started = steps.map(async ({ name }) => {
        const label = `${protocol}, governed ${governed}, after ${name}.`;
        const id = await scene.start({ sessionKey: `after ${name}`, input: label });
        return { scene, id, governed, label, input: label };
      });
      cut.push(...(await Promise.all(started)));
    }
  }
  await expect.poll(() => sql(`SELECT FROM hookline.runs WHERE lease = 'cut off'`), PATIENTLY).toHaveLength(cut.length);
  await expect.poll(() => inFlight(doomed), PATIENTLY).toBe(0);
  const held = await Promise.all(
    PROTOCOLS.flatMap((protocol) =>
      [...POINTS, 'streaming'].map(async (point) => {
        const governed = point !== 'streaming';
        return { ...(await heldAt(point, { protocol, governed })), point, governed, label: `${protocol}, in ${point}` };
      }),
    ),
  );

  await doomed.kill();
  await sql('DROP FUNCTION public.cut_off CASCADE');
  await sql(`UPDATE hookline.runs SET due_at = now() WHERE lease = 'cut off'`);
  await startWorker();

  await Promise.all(cut.map(({ scene, id, ...options }) => expectWhole(scene, id, options)));
  for (const { scene, id, point, stream, ...options } of held) {
    expect(await expectWhole(scene, id, options), options.label).toBe(point === 'tool charge');
    expect(scene.count('tool charge'), options.label).toBe(1);
    expect(await stream.ended, options.label).toEqual(await scene.follow(id).ended);
  }
});

test('a worker that wakes after its lease ran out does nothing more of its runs', SLOW, async () => {
  const sleeper = await startWorker(SHORT_LEASE);
  const points = ['model 0', 'tool.pre_execute charge', 'tool charge'];
  const held = await Promise.all(points.map((point) => heldAt(point, { governed: true })));
  const thaw = freeze(sleeper.pid);
  onTestFinished(thaw);
  // The answers wait in its sockets, so they are the first thing that it finds.
  for (const { scene } of held) scene.release();
  await startWorker();
  const before = await Promise.all(held.map(({ stream }) => stream.ended));

  thaw();
  await expect.poll(() => inFlight(sleeper), PATIENTLY).toBe(0);
  for (const [index, { scene, id }] of held.entries()) {
    await expectWhole(scene, id, { governed: true, label: points[index] });
    expect(scene.count('tool charge')).toBe(1);
    expect(await scene.follow(id).ended).toEqual(before[index]);
  }
});

test('a stopping worker hands its runs back, and first lets a tool with side effects finish', SLOW, async () => {
  // With a lease this long, only a run that was handed back can go on.
  const leaver = await startWorker({ HOOKLINE_LEASE_MS: '600000', HOOKLINE_STOP_GRACE_MS: '60000' });
  const [streaming, charging] = await Promise.all([heldAt('streaming'), heldAt('tool charge')]);
  const stopped = leaver.stop();
  await expect.poll(() => streaming.scene.run(streaming.id)).toMatchObject({ status: 'queued' });
  expect(await charging.scene.run(charging.id)).toMatchObject({ status: 'running' });
  charging.scene.release();
  expect(await stopped).toMatchObject({ code: 0 });

  const hasty = await startWorker({ HOOKLINE_LEASE_MS: '600000' });
  for (const { scene, id } of [streaming, charging]) expect(await expectWhole(scene, id)).toBe(false);

  const stuck = await Promise.all([heldAt('tool charge'), heldAt('agent.think', { governed: true })]);
  expect(await hasty.stop()).toMatchObject({ code: 0 });
  for (const { scene, id } of stuck) {
    expect(await scene.run(id)).toMatchObject({ status: 'queued' });
    await scene.post(`/v1/runs/${id}/cancel`, {});
  }
});

test(
  'a waiting run holds no slot, a full worker still takes the runs of hooks, and Redis may be away',
  SLOW,
  async () => {
    const worker = await startWorker({ HOOKLINE_RUN_SLOTS: '1' });
    await gateway.redis?.kill();
    onTestFinished(() => gateway.redis?.restart());
    const asking = await startScene(gateway);
    await asking.askBeforeCharging();
    const waiting = await asking.run(await asking.start(), 30);
    expect(waiting.status).toBe('waiting');
    await expect.poll(() => inFlight(worker), PATIENTLY).toBe(0);

    const hog = await heldAt('model 0');
    await asking.post(`/v1/approvals/${waiting.approvalId}/decision`, { approve: true });
    const judge = await startScene(gateway);
    const judgeId = await judge.start();
    await sql('UPDATE hookline.runs SET depth = 1 WHERE id = $1', [judgeId]);
    await expectWhole(judge, judgeId);
    expect(await asking.run(waiting.id)).toMatchObject({ status: 'queued' });

    hog.scene.release();
    await expectWhole(asking, waiting.id);
  },
);

test('a run that no worker can take up fails, and is not tried for ever', SLOW, async () => {
  const scene = await startScene(gateway);
  const id = await scene.start();
  await sql(`UPDATE hookline.runs SET task = 'damaged', stalls = 9 WHERE id = $1`, [id]);
  await startWorker();
  expect(await scene.run(id, 60)).toMatchObject({ status: 'failed', error: expect.stringContaining('10 times') });
});
