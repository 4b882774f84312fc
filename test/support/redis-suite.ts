import { setTimeout as sleep } from 'node:timers/promises';
import { test, type TestContext } from 'vitest';
import { checkQueue } from '#platform';
import { createAuthority } from './certificates.js';
import { freeze } from './outages.js';
import { startQueues } from './queues.js';
import { command, startRedis, startRedisCluster } from './redis.js';

const AWAY = 'the queue is away; workers find their work in the database meanwhile';
const BACK = 'the queue is back';

const check = (redisUrl: string) => checkQueue({ databaseUrl: '', redisUrl });
const withLogin = (url: string, login: string) => url.replace('//', `//${login}@`);

async function tlsSettings(name: string) {
  const authority = await createAuthority();
  const { certFile, keyFile } = await authority.issue(name);
  const settings = { 'tls-cert-file': certFile, 'tls-key-file': keyFile, 'tls-ca-cert-file': authority.certFile };
  return { authority, settings };
}

/** What queues must do on any server that speaks Redis. Its tests mostly wait, so they run together. */
export function redisSuite(program: string): void {
  async function start({ onTestFinished }: TestContext, settings?: Record<string, string>) {
    const redis = await startRedis({ program, settings });
    onTestFinished(() => redis.kill());
    return redis;
  }

  test.concurrent('TLS works with a private CA and a client certificate, and each mistake is named', async (t) => {
    const { authority, settings } = await tlsSettings('localhost');
    const [redis, client] = await Promise.all([start(t, settings), authority.issue('hookline')]);
    const url = redis.url.replace('127.0.0.1', 'localhost');
    const [ca, own] = [
      `ssl_ca_certs=${authority.certFile}`,
      `ssl_certfile=${client.certFile}&ssl_keyfile=${client.keyFile}`,
    ];
    await startQueues({ redisUrl: `${url}?${ca}&${own}` }, t).expectJobs();
    await check(`${redis.url}?ssl_cert_reqs=none&${own}`);
    await t.expect(check(`${url}?${own}`)).rejects.toThrow(/certificate that is not trusted.*ssl_ca_certs/);
    await t.expect(check(`${redis.url}?${ca}&${own}`)).rejects.toThrow(/certificate for another host name/);
    await t.expect(check(`${url}?${ca}`)).rejects.toThrow(/ssl_certfile/);
    await t.expect(check(`${url}?ssl_ca_certs=/absent`)).rejects.toThrow(/Cannot read the ssl_ca_certs file/);
    await t.expect(check(url.replace('rediss', 'redis'))).rejects.toThrow(/use rediss:/);
  });

  test.concurrent('a password works, and so does a user who may only touch our keys', async (t) => {
    const { url } = await start(t, { requirepass: 'hunter2' });
    const admin = withLogin(url, ':hunter2');
    await command(admin, 'ACL SETUSER app on >p@ss ~hookline:* +@all -@dangerous');
    await command(admin, 'ACL SETUSER other on >hunter2 ~shop:* +@all');
    await command(admin, 'ACL SETUSER hasty on >hunter2 ~* +@all -@blocking');
    await startQueues({ redisUrl: `${admin}/3` }, t).expectJobs();
    const limited = startQueues({ redisUrl: withLogin(url, 'app:p%40ss') }, t);
    await limited.expectJobs();
    t.expect(limited.lines).toEqual([]);
    await t.expect(check(url)).rejects.toThrow(/wants a password/);
    await t.expect(check(withLogin(url, ':wrong'))).rejects.toThrow(/^Redis at \S+ refused the user name or password/);
    await t.expect(check(withLogin(url, 'other:hunter2'))).rejects.toThrow(/denies its user.*~hookline:\*/);
    await t.expect(check(withLogin(url, 'hasty:hunter2'))).rejects.toThrow(/denies its user.*bzpopmin/);
    await t.expect(check(`${admin}/99`)).rejects.toThrow(/has no database of that number/);
  });

  test.concurrent('every wait is in whole seconds, as Redis before 7.0.8 needs', async (t) => {
    const { url } = await start(t, { 'slowlog-log-slower-than': '0', 'slowlog-max-len': '10000' });
    await startQueues({ redisUrl: url }, t).expectJobs();
    const log: [id: number, at: number, micros: number, words: string[]][] = await command(url, 'SLOWLOG GET 10000');
    const timeouts = log.flatMap(([, , , words]) => (words[0] === 'bzpopmin' ? [Number(words.at(-1))] : []));
    t.expect(timeouts).not.toEqual([]);
    t.expect(timeouts.filter((seconds) => !Number.isInteger(seconds))).toEqual([]);
  });

  test.concurrent('one node in cluster mode is found by itself', async (t) => {
    const { nodes, stop } = await startRedisCluster(1, { program });
    t.onTestFinished(async () => void (await stop()));
    await startQueues({ redisUrl: nodes[0]!.url }, t).expectJobs();
    await t.expect(check(`${nodes[0]!.url}/1`)).rejects.toThrow(/remove the number/);
  });

  test.concurrent('a cluster of three works from any node, with TLS and a password', async (t) => {
    const { authority, settings } = await tlsSettings('localhost');
    const secure = { ...settings, 'tls-cluster': 'yes', 'tls-auth-clients': 'no', requirepass: 'hunter2' };
    const admin = { password: 'hunter2', tls: { rejectUnauthorized: false } };
    const { nodes, stop } = await startRedisCluster(3, { program, settings: secure }, admin);
    t.onTestFinished(async () => void (await stop()));
    for (const { url } of nodes) {
      const redisUrl = `${url.replace('127.0.0.1', ':hunter2@localhost')}?ssl_ca_certs=${authority.certFile}`;
      const { queues, lines, expectJobs } = startQueues({ redisUrl }, t);
      await expectJobs();
      await queues.close();
      t.expect(lines).toEqual([]);
    }
  });

  test.concurrent('the queue follows a failover, even when the node in the URL is the one that is lost', async (t) => {
    const settings = { 'repl-diskless-sync-delay': '0', 'repl-ping-replica-period': '1' };
    const { nodes, stop } = await startRedisCluster(1, { program, settings, replicas: 1 });
    t.onTestFinished(async () => void (await stop()));
    const [primary, replica] = nodes;
    while ((await command(primary!.url, 'CLUSTER SLOTS'))[0].length < 4) await sleep(50);
    const { expectJobs } = startQueues({ redisUrl: primary!.url }, t);
    await expectJobs();
    await primary!.kill();
    await command(replica!.url, 'CLUSTER FAILOVER TAKEOVER');
    await expectJobs();
  });

  test.concurrent('an eviction policy that drops jobs is warned of once', async (t) => {
    const { url } = await start(t, { 'maxmemory-policy': 'allkeys-lru' });
    const { lines, expectJobs } = startQueues({ redisUrl: url }, t);
    await expectJobs();
    t.expect(lines.map(({ msg }) => msg)).toEqual([t.expect.stringMatching(/allkeys-lru.*noeviction/)]);
    await command(url, 'CONFIG SET maxmemory-policy volatile-lru');
    t.expect((await check(url)).configWarning).toBeUndefined();
  });

  test.concurrent.for([
    ['is full', 'CONFIG SET maxmemory 1', 'CONFIG SET maxmemory 0', /out of memory/],
    ['takes rights away', 'ACL SETUSER default -@scripting', 'ACL SETUSER default +@all', /denies its user/],
    [
      'wants replicas that it lacks',
      'CONFIG SET min-replicas-to-write 1',
      'CONFIG SET min-replicas-to-write 0',
      /NOREPLICAS/,
    ],
  ] as const)('an idle queue whose server %s is reported once, and so is its return', async (each, t) => {
    const [, harm, mend, cause] = each;
    const { url } = await start(t);
    const { queues, lines, expectJobs } = startQueues({ redisUrl: url }, t);
    await expectJobs();
    await command(url, harm);
    await t.expect.poll(() => queues.isUnavailable).toBe(true);
    await t.expect(check(url)).rejects.toThrow(cause);
    await command(url, mend);
    await t.expect.poll(() => queues.isUnavailable).toBe(false);
    await expectJobs();
    t.expect(lines).toMatchObject([{ msg: AWAY, err: t.expect.stringMatching(cause) }, { msg: BACK }]);
  });

  test.runIf(process.platform !== 'win32').concurrent('a frozen server is noticed', async (t) => {
    const { url, pid } = await start(t);
    const { queues, lines, expectJobs } = startQueues({ redisUrl: url }, t);
    await expectJobs();
    const thaw = freeze(pid);
    t.onTestFinished(thaw);
    await t.expect.poll(() => queues.isUnavailable).toBe(true);
    thaw();
    await expectJobs();
    t.expect(lines[0]).toMatchObject({ msg: AWAY, err: t.expect.stringMatching(/no answer|timed out/) });
  });
}
