import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { PROVIDER_HEADERS } from '../../support/model-stand-in/server.js';
import { VARIANTS } from '../../support/proxy-formats.js';
import { CARD, failureOf, startProxy, TOOLS, user } from '../../support/proxy.js';

const gateway = useGateway();

const TURN = {
  thinking: 'First the order.',
  text: 'Let me look. 谢谢 🙂',
  toolCalls: [
    { name: 'lookup', input: { order: 7 } },
    { name: 'charge', input: { cents: 250 } },
  ],
  fragment: 3,
};

/** Members that `JSON.parse` and `JSON.stringify` would not give back as they were. */
const ODD_MEMBERS = String.raw` "x_new" : {"big":12345678901234567890123, "price":1.10,"e":1E3,"2":"\u00e9\/","1":"\ud800","__proto__":null},`;

describe.for(VARIANTS)('$title', (variant) => {
  const { format, stream } = variant;

  test('the official client holds a conversation with thinking and parallel tool calls', async () => {
    const proxy = await startProxy(gateway, variant, [TURN, { thinking: 'Paid.', text: 'Done.' }, 'Goodbye.']);
    const chat = proxy.chat({ system: 'Be brief.', tools: TOOLS });
    expect(await chat.say('Pay for my order.')).toMatchObject({
      thinking: TURN.thinking,
      text: TURN.text,
      calls: TURN.toolCalls,
      wantsTools: true,
      usage: { input: 100, output: 20 },
    });
    expect(await chat.giveResults('one order', 'paid')).toMatchObject({ text: 'Done.', wantsTools: false });
    expect(await chat.say('Thanks.')).toMatchObject({ text: 'Goodbye.' });
    expect(chat.received).toBe(proxy.model.requests[2]!.answer);
    expect(proxy.model.requests[2]).toMatchObject({
      system: 'Be brief.',
      toolResults: [{ text: 'one order' }, { text: 'paid' }],
    });
  });

  test.for(['no hook', 'a hook that changes nothing'])('with %s, both ways keep every byte', async (hooks) => {
    const proxy = await startProxy(gateway, variant, TURN);
    if (hooks !== 'no hook') await proxy.httpHook(['*'], () => {});
    const plain = proxy.body([user('Pay.')], { tools: TOOLS });
    const { text: usual, headers } = await proxy.post(plain);
    const { answer: given } = proxy.model.requests[0]!;
    // A stream that is held has no use for its pings.
    expect(usual).toBe(hooks === 'no hook' ? given : given!.replace(/event: ping\n.*\n\n/, ''));

    const answer = usual.replaceAll(/^(data: )?\{/gm, `$&${ODD_MEMBERS}`);
    const upstream = await proxy.replaceModel(() => ({
      headers: { 'content-type': headers.get('content-type')! },
      body: answer,
    }));
    const body = JSON.stringify(plain, null, '\t').replace('{', `{${ODD_MEMBERS}`).replace('Pay.', '\\u0050ay.');
    expect((await proxy.post(body)).text).toBe(answer);
    expect(upstream.requests).toMatchObject([{ path: format.path, body }]);
  });

  test('a redaction changes no other byte of the request', async () => {
    const proxy = await startProxy(gateway, variant);
    await proxy.redactCards();
    const upstream = await proxy.replaceModel();
    const body = JSON.stringify(proxy.body([user(`Charge ${CARD}.`)]), null, 1).replace('{', `{${ODD_MEMBERS}`);
    await proxy.post(body);
    expect(upstream.requests[0]!.body).toBe(body.replace(CARD, '[redacted]'));
  });

  test("a redaction keeps the other digits of a call's arguments", async () => {
    const proxy = await startProxy(gateway, variant, {
      toolCalls: [{ name: 'charge', input: { card: CARD, order: 7 } }],
      fragment: 100,
    });
    const post = () => proxy.post(proxy.body([user('Pay.')], { tools: TOOLS }));
    const { text, headers } = await post();
    const body = text.replaceAll('":7}', '":12345678901234567890.10}');
    await proxy.redactCards();
    await proxy.replaceModel(() => ({ headers: { 'content-type': headers.get('content-type')! }, body }));
    expect(body).toContain('890.10');
    expect((await post()).text).toBe(body.replaceAll(CARD, '[redacted]'));
  });

  test("the provider gets its own key and headers, and none of Hookline's", async () => {
    const proxy = await startProxy(gateway, variant);
    await proxy.call('PATCH', 'connections/model', { headers: { 'x-team': 'blue' } });
    const own: Record<string, string> =
      format.kind === 'anthropic'
        ? { 'anthropic-beta': 'new-2027', 'anthropic-version': '2027-01-01' }
        : { 'openai-beta': 'new=v2' };
    const ours = { 'Hookline-Session': 'ours', 'Hookline-User': 'ours', 'Hookline-Customer': 'ours' };
    await proxy.chat({ headers: { ...own, ...ours, cookie: 'session=ours' } }).say('Hello.');
    const { headers } = proxy.model.requests[0]!;
    expect(headers).toMatchObject({ ...proxy.headersFor(proxy.model.apiKey!), ...own, 'x-team': 'blue' });
    expect(JSON.stringify(headers)).not.toMatch(new RegExp(`${proxy.apiKey}|"ours"|=ours`));
  });

  test("the provider's rate limits and request id reach the client", async () => {
    const proxy = await startProxy(gateway, variant);
    const { headers } = await proxy.post(proxy.body([user('Hello.')]));
    expect(Object.fromEntries(headers)).toMatchObject(PROVIDER_HEADERS[format.kind]);
    expect(headers.get('content-type')).toContain(stream ? 'text/event-stream' : 'application/json');
  });

  test("the provider's errors pass as they are, and are not retried", async () => {
    const failures = ['rate_limit', 'overloaded', 'context_too_long', 'server'] as const;
    const proxy = await startProxy(gateway, variant);
    const statuses: number[] = [];
    for (const fail of failures) {
      proxy.model.script = { fail, retryAfter: 7 };
      const { status, text, headers } = await proxy.post(proxy.body([user('Hello.')]));
      expect(text).toBe(proxy.model.requests.at(-1)!.answer);
      expect(Object.fromEntries(headers)).toMatchObject({ ...PROVIDER_HEADERS[format.kind], 'retry-after': '7' });
      statuses.push(status);
    }
    expect(statuses).toEqual([429, format.kind === 'anthropic' ? 529 : 503, 400, 500]);
    expect(proxy.model.requests).toHaveLength(failures.length);
  });

  test("a history that the provider refuses gets the provider's refusal", async () => {
    const proxy = await startProxy(gateway, variant);
    const items = [user('Pay.'), ...format.calls([{ id: 'call_1', name: 'charge', input: {} }])];
    const error = await failureOf(proxy.chat({ items }).say('Well?'));
    expect(error).toMatchObject({ status: 400, message: expect.stringContaining(proxy.model.refusals[0]!) });
  });

  test('an answer that the provider compresses is still judged', async () => {
    const proxy = await startProxy(gateway, variant, `It is ${CARD}.`);
    const { text, headers } = await proxy.post(proxy.body([user('Which card?')]));
    await proxy.redactCards();
    await proxy.replaceModel((_, request) => {
      const compresses = request.headers['accept-encoding']?.includes('gzip') ?? true;
      return {
        headers: { 'content-type': headers.get('content-type')!, ...(compresses && { 'content-encoding': 'gzip' }) },
        body: compresses ? gzipSync(text) : text,
      };
    });
    expect(await proxy.chat().say('Which card?')).toMatchObject({ text: 'It is [redacted].' });
  });
});
