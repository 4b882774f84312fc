import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import OpenAI from 'openai';
import { describe, expect, test } from 'vitest';
import { avoidMidnight } from '../../support/clock.js';
import { hasChromium, type Page, review, useDashboard } from '../../support/dashboard.js';
import { useGateway } from '../../support/gateway.js';
import { startMcpServer } from '../../support/mcp-server.js';
import { PROTOCOLS, startModelStandIn } from '../../support/model-stand-in.js';

const AWKWARD_NAME = `Ann's "<b>" $HOME/模型 100%?`;

const run = promisify(execFile);
const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click();
const rowsOf = (page: Page) => page.locator('tbody tr');
const moments = (page: Page) => page.getByRole('list', { name: 'Timeline' }).getByRole('listitem');

async function copyCode(page: Page, language: string) {
  await press(page, language);
  await press(page, `Copy ${language} code that uses the proxy`);
  return page.evaluate<string>('navigator.clipboard.readText()');
}

/** Runs a module with only these variables, and gives what it printed. */
async function runNode(source: string, env = {}) {
  return (await run(process.execPath, ['--input-type=module', '--eval', source], { env })).stdout.trim();
}

describe.skipIf(!hasChromium)('the proxy in the dashboard', () => {
  const gateway = useGateway();
  const dashboard = useDashboard(gateway);
  const open = (path: string, apiKey: string) =>
    dashboard.open(path, apiKey, { permissions: ['clipboard-read', 'clipboard-write'] });

  test.each(PROTOCOLS)("an %s connection's code works as it is copied, and its traffic is found", async (kind) => {
    const [tenant, model] = await Promise.all([gateway.addTenant(), startModelStandIn('Hello.')]);
    await tenant.request('POST', '/v1/connections', model.connection(kind, AWKWARD_NAME));
    await tenant.send({ metadata: { source: 'proxy', connection: `${AWKWARD_NAME} 2` } });
    const page = await open('/connections', tenant.apiKey);
    await page.getByRole('link', { name: AWKWARD_NAME }).click();
    const keyless = await copyCode(page, 'TypeScript');
    await press(page, 'Make a key and fill it in');
    await page.getByText('The code has a new key').waitFor();
    const keys = (await tenant.request('GET', '/v1/keys')).body.items;
    expect(keys).toContainEqual(expect.objectContaining({ name: `proxy for ${AWKWARD_NAME}`, scopes: ['proxy'] }));

    const exports = await copyCode(page, 'Environment');
    const prefix = kind.toUpperCase();
    const print = `printf '%s\\n' "$${prefix}_BASE_URL" "$${prefix}_API_KEY"`;
    const [url, apiKey] = (await run('sh', ['-c', exports + print], { env: {} })).stdout.split('\n');
    expect(await copyCode(page, 'Python')).toContain(`base_url="${url}",\n    api_key="${apiKey}",`);
    await review(page, `connection-${kind}`);
    const request = JSON.stringify({
      model: model.model,
      max_tokens: 50,
      messages: [{ role: 'user', content: 'Hi.' }],
    });
    const ask = {
      openai: `console.log((await client.chat.completions.create(${request})).choices[0].message.content);`,
      anthropic: `console.log((await client.messages.create(${request})).content[0].text);`,
    };
    expect(await runNode(keyless + ask[kind], { HOOKLINE_API_KEY: apiKey })).toBe('Hello.');

    await page.getByRole('link', { name: 'See its traffic' }).click();
    await expect
      .poll(() => rowsOf(page).allInnerTexts())
      .toEqual(['Hello.', 'Hello.', 'Hi.', 'Hi.'].map((text) => expect.stringContaining(text)));
    await page.goBack();
    await page.getByText('The code needs a key').waitFor();
    expect(await page.content()).not.toContain(apiKey);
    await press(page, 'Delete');
    await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
    await page.getByText('No connections yet').waitFor();
  });

  test("an MCP connection's code works as it is copied, and a call reads with its result", async () => {
    const [tenant, mcp] = await Promise.all([
      gateway.addTenant(),
      startMcpServer({ weather: { run: () => 'Sunny.' } }),
    ]);
    const { id } = (await tenant.request('POST', '/v1/connections', mcp.connection('team tools'))).body;
    const page = await open(`/connections/${id}`, tenant.apiKey);
    await press(page, 'Make a key and fill it in');
    await page.getByText('The code has a new key').waitFor();
    const { url, headers } = JSON.parse(await copyCode(page, 'Client config')).mcpServers['team-tools'];
    expect(url).toBe(`${gateway.url}/v1/proxy/team%20tools/mcp`);
    await review(page, 'connection-mcp');
    const code = await copyCode(page, 'TypeScript');
    expect(code).toContain(headers.Authorization);
    const call = `import { Client } from '@modelcontextprotocol/sdk/client/index.js';
      const client = new Client({ name: 'test', version: '1' });
      await client.connect(transport);
      console.log((await client.callTool({ name: 'weather', arguments: { city: 'Oslo' } })).content[0].text);
      await client.close();`;
    expect(await runNode(code + call)).toBe('Sunny.');

    await page.getByRole('link', { name: 'Sessions' }).click();
    await page.getByRole('link', { name: /weather.*team tools/ }).click();
    await expect
      .poll(() => moments(page).allInnerTexts())
      .toEqual([expect.stringMatching(/weather\s\{"city":"Oslo"\}.*\sSunny\.\s.*2 events$/s)]);
    await review(page, 'session-mcp');
  });

  test('a key that only reads sees the code and no buttons, and other kinds have no code', async () => {
    const tenant = await gateway.addTenant();
    const add = async (body: object) => (await tenant.request('POST', '/v1/connections', body)).body.id;
    const claude = await add({ name: 'claude', kind: 'anthropic' });
    const dots = await add({ name: '..', kind: 'openai' });
    const memory = await add({ name: 'memory', kind: 'openviking', baseUrl: gateway.url });
    const { apiKey } = (await tenant.request('POST', '/v1/keys', { name: 'reader', scopes: ['read'] })).body;
    const page = await open(`/connections/${claude}`, apiKey);
    expect(await copyCode(page, 'Python')).toContain('api_key=os.environ["HOOKLINE_API_KEY"]');
    expect(await page.getByRole('button', { name: /^(Make|Test|Edit|Delete)/ }).count()).toBe(0);
    await page.goto(`/connections/${dots}`);
    await page.getByText('This name cannot be part of a URL').waitFor();
    await page.goto(`/connections/${memory}`);
    await page.getByText(memory).waitFor();
    expect(await page.getByText('/v1/proxy').count()).toBe(0);
  });

  test('proxied traffic reads as a conversation, with what hooks did to it, and its tokens count for its key', async () => {
    await avoidMidnight();
    const [tenant, model] = await Promise.all([
      gateway.addTenant(),
      startModelStandIn([
        { thinking: 'I need the order first.', toolCalls: [{ name: 'find_order', input: { order: 17 } }] },
        'Order 17 was paid twice.',
        { toolCalls: [{ name: 'refund', input: { order: 17 } }] },
      ]),
    ]);
    await tenant.request('POST', '/v1/connections', model.connection('openai', 'main'));
    const rule = (name: string, type: string, config: object, filter?: string) =>
      tenant.addHook({ name, kind: 'rule', events: [type], filter, config });
    await rule('hide-cards', 'message.*', { redact: [{ pattern: '4111-\\d+' }] });
    await rule('faq', 'message.receive', { reply: { text: 'From 9 to 5.' } }, 'data.content.contains("open")');
    await rule('polite', 'message.receive', { verdict: 'block', reason: 'rude' }, 'data.content.contains("idiot")');
    await rule('refunds', 'tool.pre_execute', { verdict: 'ask', reason: 'money' }, 'data.toolName == "refund"');
    const { apiKey } = (await tenant.request('POST', '/v1/keys', { name: 'shop bot', scopes: ['proxy'] })).body;
    const client = new OpenAI({ baseURL: `${gateway.url}/v1/proxy/main`, apiKey, maxRetries: 0 });
    const tools = ['find_order', 'refund'].map((name) => ({
      type: 'function' as const,
      function: { name, parameters: { type: 'object', properties: { order: { type: 'integer' } } } },
    }));
    const messages: any[] = [];
    async function say(message: object) {
      const answer = await client.chat.completions.create({
        model: model.model,
        tools,
        messages: [...messages, message],
      });
      const { role, content, tool_calls } = answer.choices[0]!.message;
      messages.push(message, { role, content, tool_calls });
      return { tool_calls };
    }
    const { tool_calls: calls } = await say({ role: 'user', content: 'Why was card 4111-1111 charged twice?' });
    await say({ role: 'tool', tool_call_id: calls![0]!.id, content: 'paid: 2 times' });
    await say({ role: 'user', content: 'When are you open?' });
    await expect(say({ role: 'user', content: 'You idiot.' })).rejects.toThrow('rude');
    const held = say({ role: 'user', content: 'Refund it.' });

    const page = await open('/sessions', tenant.apiKey);
    const link = page.getByRole('link', {
      name: /^Why was card \[redacted\] charged twice\? main · stand-in-model · proxy:/,
    });
    await link.waitFor();
    await review(page, 'sessions-proxy');
    await link.click();
    await expect
      .poll(() => moments(page).allInnerTexts())
      .toEqual([
        expect.stringMatching(/^User.*card \[redacted\] charged.*Changed by hide-cards.*2 events$/s),
        expect.stringMatching(/^Thinking/),
        expect.stringMatching(/^find_order\s\{"order":17\}.*paid: 2 times.*2 events$/s),
        expect.stringMatching(/^stand-in-model.*Order 17 was paid twice.*2 events$/s),
        expect.stringMatching(/^User.*When are you open.*Replied to by faq/s),
        expect.stringMatching(/^faq\shook.*From 9 to 5.*2 events$/s),
        expect.stringMatching(/^User.*You idiot.*blocked\spolite: rude/s),
        expect.stringMatching(/^User.*Refund it.*2 events$/s),
        expect.stringMatching(/^refund.*waits for approval\srefunds: money/s),
      ]);
    await review(page, 'session-proxy');
    const [approval] = (await tenant.request('GET', '/v1/approvals')).body.items;
    await tenant.request('POST', `/v1/approvals/${approval.id}/decision`, { approve: true });
    expect((await held).tool_calls).toHaveLength(1);
    await page.getByRole('link', { name: 'main', exact: true }).click();
    await page.getByRole('heading', { name: 'Point an app at it' }).waitFor();

    await expect.poll(async () => (await tenant.request('GET', '/v1/usage')).body.items[0]?.calls).toBe(3);
    await page.goto('/settings/usage');
    await expect
      .poll(() => rowsOf(page).allInnerTexts())
      .toEqual([expect.stringMatching(/key\sshop bot.*\s3\s300\s0\s60\s360$/s)]);
    await review(page, 'usage');
  });
});
