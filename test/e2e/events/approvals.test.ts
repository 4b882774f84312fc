import { expect, test } from 'vitest';
import { onBothBackends } from '../../support/gateway.js';
import { query } from '../../support/postgres.js';
import { startReceiver } from '../../support/receiver.js';
import { tenantAt } from '../../support/tenant.js';

onBothBackends((gateway) => {
  /** A tenant whose blocking hook asks about every tool call. */
  async function asking(answer = {}) {
    const tenant = await gateway.addTenant();
    const judge = await startReceiver(() => ({ body: { verdict: 'ask', reason: 'it moves money', ...answer } }));
    await tenant.addHook({ url: judge.url, mode: 'blocking', events: ['tool.pre_execute'] });
    return {
      tenant,
      ask: (sender = tenant) =>
        sender.send({ type: 'tool.pre_execute', sessionKey: 'chat', data: { toolName: 'pay' } }),
      decide: (id: string | undefined, body: object, by = tenant) =>
        by.request('POST', `/v1/approvals/${id}/decision`, body),
      keyWith: async (name: string, ...scopes: string[]) =>
        tenantAt(gateway.url, { ...(await tenant.request('POST', '/v1/keys', { name, scopes })).body }),
    };
  }

  test('an ask opens an approval, tells a hook, and wakes a waiting caller with who decided', async () => {
    const { tenant, ask, decide, keyWith } = await asking();
    const receiver = await startReceiver();
    await tenant.addHook({ url: receiver.url, events: ['hookline.approval.*'], ordered: true });
    const [bot, person] = [await keyWith('bot', 'events'), await keyWith('on call', 'approve')];
    const { id, verdict, reason, approvalId } = await ask(bot);
    expect({ verdict, reason }).toEqual({ verdict: 'ask', reason: 'it moves money' });
    const waiting = bot.request('GET', `/v1/approvals/${approvalId}?wait=50`);
    await expect
      .poll(receiver.events)
      .toMatchObject([
        { data: { approvalId, eventId: id, question: 'it moves money', eventData: { toolName: 'pay' } } },
      ]);

    expect((await decide(approvalId, { approve: true, reason: 'a known payee' }, person)).status).toBe(200);
    const decidedBy = { type: 'key', id: person.id, name: 'on call' };
    expect((await waiting).body).toMatchObject({
      status: 'approved',
      reason: 'a known payee',
      decidedBy,
      event: { id, verdict: 'allow', approvalId },
    });
    await expect
      .poll(() => receiver.events()[1])
      .toMatchObject({ type: 'hookline.approval.decided', data: { approvalId, status: 'approved', decidedBy } });
    expect((await tenant.request('GET', '/v1/sessions/chat/events')).body.items).toMatchObject([{ id }]);
  });

  test('deliveries are held outside the order, and those that fit the decision join the tail', async () => {
    const { tenant, ask, decide } = await asking();
    const [plain, audit] = await Promise.all([startReceiver(), startReceiver()]);
    const hook = await tenant.addHook({ url: plain.url, ordered: true });
    await tenant.addHook({ url: audit.url, verdicts: ['block'], mode: 'sync' });
    const [approved, denied] = [await ask(), await ask()];
    const later = await tenant.send({ sessionKey: 'chat' });
    await expect.poll(plain.accepted).toMatchObject([{ id: later.id }]);
    expect(await tenant.deliveries({ status: 'held' })).toHaveLength(4);

    await decide(denied.approvalId, { approve: false });
    await decide(approved.approvalId, { approve: true });
    await expect.poll(plain.accepted).toMatchObject([{ id: later.id }, { id: approved.id, verdict: 'allow' }]);
    await expect.poll(audit.accepted).toMatchObject([{ id: denied.id, verdict: 'block' }]);
    expect(await tenant.deliveries({ hookId: hook.id, eventId: denied.id })).toMatchObject([{ status: 'cancelled' }]);
    expect((await tenant.request('GET', `/v1/events/${denied.id}`)).body.reason).toBe('denied by first key');
  });

  test('an approved event waits behind what its session already owes', async () => {
    const { tenant, ask, decide } = await asking();
    const receiver = await startReceiver();
    const hook = await tenant.addHook({ url: receiver.url, ordered: true, paused: true });
    const [asked, second] = [await ask(), await tenant.send({ sessionKey: 'chat' })];
    await decide(asked.approvalId, { approve: true });
    const third = await tenant.send({ sessionKey: 'chat' });
    await tenant.changeHook(hook.id, { paused: false });
    await expect.poll(() => receiver.accepted().map(({ id }) => id)).toEqual([second.id, asked.id, third.id]);
  });

  test('the decided are listed apart from those that wait', async () => {
    const { tenant, ask, decide } = await asking();
    const [approved, denied] = [await ask(), await ask(), await ask()];
    await decide(approved.approvalId, { approve: true });
    await decide(denied.approvalId, { approve: false });
    const { items } = (await tenant.request('GET', '/v1/approvals?status=decided&limit=2')).body;
    expect(items).toMatchObject([{ id: denied.approvalId }, { id: approved.approvalId }]);
  });

  test('an approval that nobody looks at expires, and counts as a block', async () => {
    const { tenant, ask, decide } = await asking({ expiresInMs: 200 });
    const audit = await startReceiver();
    await tenant.addHook({ url: audit.url, verdicts: ['block'] });
    const { id, approvalId } = await ask();
    await expect.poll(audit.accepted).toMatchObject([{ id, verdict: 'block' }]);
    expect((await tenant.request('GET', '/v1/approvals?status=expired')).body.items).toMatchObject([
      { id: approvalId, decidedBy: null },
    ]);
    expect((await decide(approvalId, { approve: true })).body).toMatchObject({
      status: 409,
      detail: expect.stringContaining('has expired'),
    });
    expect((await tenant.request('GET', `/v1/approvals/${(await ask()).approvalId}?wait=50`)).body.status).toBe(
      'expired',
    );
  });

  test('of many decisions at once, one wins', async () => {
    const { tenant, ask, decide } = await asking();
    const { approvalId } = await ask();
    const answers = await Promise.all(
      Array.from({ length: 12 }, (_, n) => decide(approvalId, { approve: n % 2 === 0, reason: `${n}` })),
    );
    const winners = answers.filter(({ status }) => status !== 409);
    expect(winners).toMatchObject([{ status: 200 }]);
    expect((await tenant.request('GET', `/v1/approvals/${approvalId}`)).body).toEqual(winners[0]!.body);
    expect((await tenant.request('GET', '/v1/events?type=hookline.approval.decided')).body.items).toHaveLength(1);
  });

  test("a key that only posts events cannot decide, and cannot see another key's approval", async () => {
    const { ask, decide, keyWith } = await asking();
    const [bot, other] = [await keyWith('bot', 'events'), await keyWith('other', 'events')];
    const { approvalId } = await ask(bot);
    expect((await decide(approvalId, { approve: true }, bot)).status).toBe(403);
    expect((await other.request('GET', `/v1/approvals/${approvalId}`)).status).toBe(404);
    expect((await bot.request('GET', `/v1/approvals/${approvalId}?wait=0.05`)).body.status).toBe('pending');
  });

  test('a dry run opens nothing, and erasing the session removes an approval with its notice', async () => {
    const { tenant, ask } = await asking();
    const rehearsed = await tenant.request('POST', '/v1/events?dryRun=true', { type: 'tool.pre_execute' });
    expect([rehearsed.body.verdict, rehearsed.body.approvalId]).toEqual(['ask', undefined]);
    await ask();
    await tenant.request('DELETE', '/v1/sessions/chat');
    expect((await tenant.request('GET', '/v1/approvals')).body.items).toEqual([]);
    const sql = `SELECT id FROM hookline.events WHERE tenant_id = $1 AND type <> 'hookline.config.changed'`;
    expect(await query(gateway.databaseUrl, sql, [tenant.id])).toEqual([]);
  });
});
