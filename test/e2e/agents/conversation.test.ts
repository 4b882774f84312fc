import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { onBothBackends } from '../../support/gateway.js';
import { startReceiver } from '../../support/receiver.js';

onBothBackends((gateway) => {
  test("a conversation's events arrive in order, and the reference verifier accepts each", async () => {
    const [tenant, receiver] = await Promise.all([gateway.addTenant(), startReceiver()]);
    const hook = await tenant.addHook({ url: receiver.url, ordered: true });
    const conversation = [
      { type: 'session.start' },
      { type: 'message.receive', data: { role: 'user', content: '北京今天天气怎么样？' } },
      { type: 'tool.pre_execute', data: { toolName: 'weather', toolInput: { city: '北京' } } },
      { type: 'tool.post_execute', data: { toolName: 'weather', toolOutput: 'sunny', isError: false } },
      { type: 'message.send', data: { role: 'assistant', content: 'Sunny ☀️' } },
      { type: 'session.end' },
    ];
    const ids: string[] = [];
    for (const event of conversation) ids.push((await tenant.send({ ...event, sessionKey: 'telegram:42' })).id);

    await expect.poll(() => tenant.deliveries({ status: 'delivered' })).toHaveLength(conversation.length);
    const verifier = new Webhook(hook.secret!);
    const verified = receiver.requests.map(({ body, headers }) =>
      verifier.verify(body, headers as Record<string, string>),
    );
    expect(verified).toMatchObject(
      conversation.map((event, index) => ({ ...event, id: ids[index], verdict: 'allow' })),
    );
    expect(receiver.requests.map(({ headers }) => headers['webhook-id'])).toEqual(ids);
  });
});
