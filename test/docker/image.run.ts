import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { createClient } from '#sdk';
import { startPostgres } from '../support/postgres.js';
import { freePort } from '../support/ports.js';
import { startProcess } from '../support/processes.js';
import { startReceiver } from '../support/receiver.js';
import { startRedis } from '../support/redis.js';
import { removeScratch, scratchFolder } from '../support/scratch.js';
import { ok, tenantAt } from '../support/tenant.js';
import { composeServices } from './compose.js';
import { buildImage, USER } from './image.js';

const secret = () => randomBytes(32).toString('hex');
const SECRETS = { POSTGRES_PASSWORD: secret(), HOOKLINE_ADMIN_KEY: secret(), HOOKLINE_SECRET_KEY: secret() };

test.each(Object.keys(SECRETS))('Compose refuses to go on without %s', (name) => {
  expect(() => composeServices({ ...SECRETS, [name]: '' })).toThrow(`${name} is missing a value`);
});

test('Compose publishes only the api, on loopback, and passes other settings on', () => {
  const services = composeServices({ ...SECRETS, HOOKLINE_RETENTION_DAYS: '7' });
  expect(Object.keys(services).filter((name) => services[name].ports)).toEqual(['api']);
  expect(services.api.ports).toMatchObject([{ host_ip: '127.0.0.1', published: '4665', target: 4665 }]);
  expect(services['hook-worker'].environment).toMatchObject({ HOOKLINE_RETENTION_DAYS: '7' });
});

test("the Dockerfile's commands, in a clean folder, give services that start, deliver and stop", async () => {
  const folder = scratchFolder('image');
  onTestFinished(() => removeScratch(folder));
  const image = await buildImage(folder);
  const [postgres, redis] = await Promise.all([startPostgres(), startRedis()]);
  onTestFinished(async () => void (await Promise.all([postgres.remove(), redis.stop()])));
  const local = { HOST: '127.0.0.1', DATABASE_URL: postgres.url, REDIS_URL: redis.url };
  function execute([program, ...args]: string[], variables: object) {
    const env = { ...image.env, ...variables, ...local, HOOKLINE_ALLOW_NETWORKS: '127.0.0.1/32' };
    const started = startProcess(program!, args, { ...USER, cwd: image.cwd, env });
    onTestFinished(async () => void (await started.kill()));
    return started;
  }

  const migration = execute([...image.entrypoint, 'migrate'], SECRETS);
  expect((await migration.exited).code, migration.output()).toBe(0);
  const composed = composeServices(SECRETS);
  async function start(name: string) {
    const variables = { ...composed[name].environment, PORT: String(await freePort()) };
    const service = execute([...image.entrypoint, ...composed[name].command], variables);
    const [, url] = await service.printed(/is ready at (\S+)\n/);
    expect((await execute(image.healthCheck, variables).exited).code).toBe(0);
    return { ...service, url: url! };
  }
  const services = await Promise.all(['api', 'hook-worker', 'agent-worker'].map(start));

  const { url } = services[0]!;
  const admin = createClient({ url, apiKey: SECRETS.HOOKLINE_ADMIN_KEY });
  const tenant = tenantAt(url, await ok(admin.POST('/v1/tenants', { body: { name: 'acme' } })));
  const receiver = await startReceiver();
  await tenant.addHook({ url: receiver.url });
  // A card needs native code and fonts, which pruning must leave.
  await tenant.addHook({ kind: 'card', events: ['message.send'], config: { threshold: 5 }, timeoutMs: 60_000 });
  const answer = await tenant.send({ type: 'message.send', data: { content: '# 今日 notes 📝' } });
  expect(answer).toMatchObject({ verdict: 'allow', reply: { metadata: { isCardImage: true } } });
  await expect.poll(receiver.accepted).toMatchObject([{ id: answer.id }]);
  const page = await (await fetch(url, { headers: { accept: 'text/html' } })).text();
  const script = await fetch(new URL(/<script[^>]* src="([^"]+)"/.exec(page)![1]!, url));
  expect(script.headers.get('content-type')).toContain('javascript');

  for (const service of services) expect([(await service.stop()).code, service.stderr()]).toEqual([0, '']);
  console.log(`The image's own files: ${execFileSync('du', ['-sh', image.cwd], { encoding: 'utf8' }).split('\t')[0]}`);
});
