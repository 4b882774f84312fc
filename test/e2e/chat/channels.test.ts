import { describe, expect, test } from 'vitest';
import { addChannel } from '../../support/channels.js';
import { Refusal } from '../../support/chat-stand-in.js';
import { useGateway } from '../../support/gateway.js';
import { startModelStandIn } from '../../support/model-stand-in.js';
import { startOneBot } from '../../support/onebot-stand-in.js';
import { tablesHolding } from '../../support/tables.js';
import { startTelegram } from '../../support/telegram-stand-in.js';

const gateway = useGateway();

describe('a channel', () => {
  test('is saved while its platform is away, and connects once that is back', async () => {
    const [tenant, telegram] = await Promise.all([gateway.addTenant(), startTelegram()]);
    telegram.before = () => Promise.reject(new Refusal(502, 'Bad Gateway'));
    const channel = await addChannel(tenant, 'telegram', { ...telegram.config, publicUrl: gateway.url });
    await expect.poll(channel.state).toMatchObject({ connected: false, lastError: expect.stringContaining('502') });
    expect((await tenant.request('POST', `${channel.path}/test`)).body).toMatchObject({ ok: false });

    telegram.before = () => {};
    const bot = { id: telegram.selfId, username: telegram.username };
    await expect.poll(channel.state).toMatchObject({ connected: true, lastError: null, bot });
    expect(telegram.webhook?.url).toBe(gateway.url + channel.reportPath);
    expect((await tenant.request('POST', `${channel.path}/test`)).body).toMatchObject({ ok: true });
  });

  test('hides its secrets, and does not send them to a new address', async () => {
    const [tenant, first, second] = await Promise.all([gateway.addTenant(), startTelegram(), startTelegram()]);
    const channel = await addChannel(tenant, 'telegram', { ...first.config, publicUrl: gateway.url });
    await channel.connected();
    const { config } = (await tenant.request('GET', channel.path)).body;
    expect(config).toMatchObject({ token: '[hidden]', secretToken: '[hidden]' });
    expect(await tablesHolding(gateway.databaseUrl, first.token, first.webhook!.secret!)).toEqual([]);

    const moved = await tenant.request('PATCH', channel.path, { config: { baseUrl: second.url } });
    expect(moved.body).toMatchObject({ status: 400, errors: [{ path: 'config.token' }] });
    await channel.change({ config, owners: [42] });
    await channel.change({ config: second.config });
    await expect.poll(channel.state).toMatchObject({ connected: true, bot: { id: second.selfId } });
    expect(second.webhook!.secret).not.toBe(first.webhook!.secret);
  });

  test('a secret that was made for it and is removed gives way to a new one', async () => {
    const [tenant, telegram] = await Promise.all([gateway.addTenant(), startTelegram()]);
    const channel = await addChannel(tenant, 'telegram', { ...telegram.config, publicUrl: gateway.url });
    await channel.connected();
    const old = telegram.webhook!.secret!;
    await channel.change({ config: { secretToken: null } });
    const report = await tenant.request('POST', channel.reportPath, {}, { 'x-telegram-bot-api-secret-token': old });
    expect(report.status).toBe(401);
    await expect.poll(() => telegram.webhook?.secret).toMatch(new RegExp(`^(?!${old}).+`));
  });

  test('names what is wrong with it', async () => {
    const tenant = await gateway.addTenant();
    const faults = async (body: object) =>
      (await tenant.request('POST', '/v1/channels', { name: 'a', kind: 'onebot', ...body })).body.detail;
    expect(await faults({})).toContain('config.accessToken is required');
    expect(await faults({ config: { access_token: 'x' } })).toContain('accessToken');
    expect(await faults({ config: { accessToken: '[hidden]' } })).toContain('none is stored');
    expect(await faults({ config: { accessToken: 'x' }, agent: 'nobody' })).toContain('"nobody" does not exist');
  });

  test('keeps its agent from being deleted or renamed', async () => {
    const [tenant, model] = await Promise.all([gateway.addTenant(), startModelStandIn({ text: 'hi' })]);
    await tenant.request('POST', '/v1/connections', model.connection('openai', 'model'));
    await tenant.request('POST', '/v1/agents', { name: 'helper', connection: 'model', model: model.model });
    const channel = await addChannel(tenant, 'onebot', { accessToken: 'x' }, { agent: 'helper' });
    expect((await tenant.request('DELETE', '/v1/agents/helper')).status).toBe(409);
    expect((await tenant.request('PATCH', '/v1/agents/helper', { name: 'other' })).status).toBe(409);
    expect((await tenant.request('POST', '/v1/manifest?prune=true', { agents: [] })).body.detail).toContain('channel');
    await channel.change({ agent: null });
    expect((await tenant.request('DELETE', '/v1/agents/helper')).status).toBe(204);
  });

  test('has a hook that neither the hook routes nor a manifest can reach', async () => {
    const tenant = await gateway.addTenant();
    const channel = await addChannel(tenant, 'onebot', { accessToken: 'x' });
    const hook = `/v1/hooks/${channel.hookId}`;
    expect((await tenant.request('GET', '/v1/hooks')).body.items).toEqual([]);
    expect((await tenant.request('PATCH', hook, { paused: true })).status).toBe(404);
    expect((await tenant.request('DELETE', hook)).status).toBe(404);
    expect((await tenant.request('POST', '/v1/hooks', { name: 'a', kind: 'channel', events: ['*'] })).status).toBe(400);
    expect((await tenant.request('GET', '/v1/manifest')).body.hooks).toEqual([]);
    expect((await tenant.request('POST', '/v1/manifest?prune=true', { hooks: [] })).body.items).toEqual([]);
  });

  test('closes its socket when its token changes, and refuses the old one', async () => {
    const [tenant, qq] = await Promise.all([gateway.addTenant(), startOneBot()]);
    const channel = await addChannel(tenant, 'onebot', qq.socketConfig);
    const socket = await qq.dial(gateway.url + channel.reportPath);
    await expect.poll(channel.state).toMatchObject({ connected: true, bot: { id: qq.selfId } });
    await channel.change({ config: { accessToken: 'another' } });
    await expect.poll(() => socket.readyState).toBe(socket.CLOSED);
    expect(await channel.state()).toMatchObject({ connected: false });
    await expect(qq.dial(gateway.url + channel.reportPath)).rejects.toThrow('401');
  });
});

test('a manifest tells the path, and changes nothing when it or its export is applied again', async () => {
  const [tenant, telegram] = await Promise.all([gateway.addTenant(), startTelegram()]);
  const apply = async (manifest: object) => (await tenant.request('POST', '/v1/manifest?prune=true', manifest)).body;
  const config = { ...telegram.config, publicUrl: gateway.url };
  const manifest = { channels: [{ name: 'tg', kind: 'telegram', config, admins: [7] }] };
  const [made] = (await apply(manifest)).items;
  expect(made).toMatchObject({ action: 'create', reportsTo: `/v1/channels/${made.id}/webhook` });

  const exported = await tenant.request('GET', '/v1/manifest');
  expect(exported.text).not.toContain(telegram.token);
  for (const again of [manifest, exported.body])
    expect((await apply(again)).items).toMatchObject([{ action: 'unchanged', reportsTo: made.reportsTo }]);
  expect((await apply({ channels: [] })).items).toMatchObject([{ action: 'delete' }]);
  expect(await tablesHolding(gateway.databaseUrl, made.id)).toEqual(['hookline.events']);
});
