import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { apiOf, connect, ended, PATIENTLY, said, startRelay } from '../../support/openviking-account.js';
import { openVikingContract, type Subject } from '../../support/openviking-contract.js';
import type { AuthMode } from '../../support/openviking-stand-in.js';
import { describeWith } from '../needs.js';
import { OPENVIKING, startRealOpenViking } from './server.js';

/** One server for a block. Each test gets a new user of it. */
function useServer(program: string, mode: AuthMode): () => Promise<Subject> {
  let server: Awaited<ReturnType<typeof startRealOpenViking>>;
  beforeAll(async () => void (server = await startRealOpenViking(program, mode)));
  afterAll(async () => {
    await server.stop();
    expect(server.models.strays).toEqual([]);
  });
  async function newUser(): Promise<Subject['access']> {
    const { url, rootKey: apiKey } = server;
    const [account, user] = [`account-${randomUUID()}`, `user-${randomUUID()}`];
    if (mode === 'dev') return { headers: { 'X-OpenViking-User': user } };
    if (mode === 'trusted') return { apiKey, headers: { 'X-OpenViking-Account': account, 'X-OpenViking-User': user } };
    const made = await apiOf({ url, access: { apiKey } }).call('POST', '/admin/accounts', {
      account_id: account,
      admin_user_id: 'admin',
    });
    expect(made.status, made.text).toBe(200);
    const added = await apiOf({ url, access: { apiKey } }).call('POST', `/admin/accounts/${account}/users`, {
      user_id: user,
    });
    return { apiKey: added.body.result.user_key };
  }
  return async () => {
    const { url, rootKey, models } = server;
    let release: (() => void) | undefined;
    onTestFinished(() => {
      models.refusing = undefined;
      release?.();
    });
    return {
      url,
      rootKey,
      access: await newUser(),
      setExtraction(ending) {
        if (ending === 'pending') models.held = new Promise((resolve) => (release = resolve));
        if (ending === 'failed') models.refusing = 'extraction';
      },
      refuseEmbeddings: () => (models.refusing = 'embeddings'),
    };
  };
}

describeWith('OpenViking', { program: OPENVIKING }, ({ program }) => {
  const gateway = useGateway();

  describe.each(['dev', 'api_key', 'trusted'] as const)('in %s mode', (mode) => {
    const start = useServer(program, mode);
    openVikingContract(gateway, mode, start);

    test('erasing a user in Hookline leaves their data here, and the calls in the docs remove it', async () => {
      const subject = await start();
      const [api, { tenant, sync, recall, sessionId }] = [apiOf(subject), await connect(gateway, subject)];
      await sync([said('42', 'My name is Ann'), said('42', 'I like tea'), ended()]);
      await api.extracted(sessionId());
      expect((await tenant.request('DELETE', '/v1/users/42')).status).toBe(200);
      expect(await recall('42', 'tea')).toEqual(['My name is Ann', 'I like tea']);
      await api.call('DELETE', `/fs?recursive=true&uri=${await api.home()}/peers/42`);
      await api.call('DELETE', `/sessions/${sessionId()}`);
      expect([await recall('42', 'tea'), await api.texts(sessionId())]).toEqual([[], []]);
    });

    describe('with a worker that is killed', () => {
      const split = useGateway({ services: ['api', 'hook-worker'], env: { HOOKLINE_LEASE_MS: '5000' } });

      test('500 messages arrive once and in order through lost requests and responses, and are remembered', async () => {
        const subject = await start();
        const [api, relay] = [apiOf(subject), await startRelay(subject.url)];
        const { tenant, settled, recall, sessionId } = await connect(split, { ...subject, url: relay.url });
        const lost: string[] = [];
        let [writes, size] = [0, 0];
        let restarted: Promise<unknown> | undefined;
        relay.onWrite = (messages) => {
          size = messages.length;
          const mishap = ++writes === 2 ? 'lose-request' : writes % 3 === 1 ? 'lose-response' : undefined;
          if (mishap) lost.push(mishap);
          return mishap;
        };
        relay.afterWrite = async () => {
          // As the server's own auto-commit would, so that the check has to look in an archive.
          if (writes === 4) await api.call('POST', `/sessions/${sessionId()}/commit`, {});
          if (restarted || writes <= 4 || size === 1) return;
          const killed = split.processes[1]!.kill();
          restarted = killed.then(() => split.start('hook-worker'));
          await killed;
        };
        const texts = Array.from({ length: 500 }, (_, index) => `message ${index}`)
          .with(3, 'My name is Ann')
          .with(496, 'I like tea');
        await tenant.sendBatch(texts.map((text) => said('42', text)));
        await tenant.send(ended());
        await settled();
        expect(await restarted).toBeDefined();
        expect(lost.length).toBeGreaterThanOrEqual(3);
        expect(await api.texts(sessionId())).toEqual(texts);
        expect((await api.history(sessionId())).map(({ length }) => length > 0)).toEqual([true, true, false]);
        expect(await tenant.deliveries({ status: 'delivered' })).toHaveLength(501);
        await expect.poll(() => recall('42', 'tea'), PATIENTLY).toEqual(['My name is Ann', 'I like tea']);
      });
    });
  });
});

const OLD = { variable: 'OPENVIKING_OLD_SERVER', install: 'openviking-server of pip install openviking==0.4.13' };

describeWith('an OpenViking that is too old', { program: OLD }, ({ program }) => {
  const gateway = useGateway();
  const start = useServer(program, 'dev');

  test("the connection's test names the version needed, even if /health is hidden", async () => {
    const { url, access } = await start();
    expect(await (await connect(gateway, { url, access })).test()).toMatch(
      /^not ok: OpenViking 0\.\d+\.\d+ is too old.*0\.4\.14/,
    );
    const relay = await startRelay(url, /^\/api\//);
    expect(await (await connect(gateway, { url: relay.url, access })).test()).toMatch(
      /^not ok: this OpenViking is too old.*0\.4\.14/,
    );
  });
});
