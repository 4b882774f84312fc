import { describe, expect, test } from 'vitest';
import { hasChromium, type Page, review, useDashboard } from '../../support/dashboard.js';
import { useGateway } from '../../support/gateway.js';

const MARKUP = '<img src=x onerror=alert(1)>';

const moments = (page: Page) => page.getByRole('list', { name: 'Timeline' }).getByRole('listitem');

describe.skipIf(!hasChromium)('a session in the dashboard', () => {
  const gateway = useGateway();
  const dashboard = useDashboard(gateway);

  test("shows a provider's parts as text and labels, and loads none of them", async () => {
    const tenant = await gateway.addTenant();
    const content = [
      { type: 'input_text', text: `What is on this receipt? ${MARKUP}` },
      // The test fails if the page asks another origin for anything, or the gateway for what it does not have.
      { type: 'image_url', image_url: { url: `${gateway.url}/receipt.png` } },
      { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } },
      { type: 'input_file', filename: `${MARKUP}${'-terms'.repeat(30)}.pdf` },
    ];
    const long = `${'All work and no play. '.repeat(100)}The end… [48000 more characters]`;
    const stages = [
      ['message.receive', { role: 'user', content }],
      ['message.generate', { role: 'user', content }],
      ['agent.think', { content: `It is a ${MARKUP} receipt.` }],
      ['message.send', { role: 'assistant', content: [{ type: 'output_text', text: long }] }],
      ['message.generate', { role: 'assistant', content: [{ type: 'output_text', text: long }] }],
    ] as const;
    const metadata = { source: 'litellm', connection: 'gone', model: MARKUP };
    const events = await tenant.sendBatch(stages.map(([type, data]) => ({ type, data, metadata, sessionKey: 'a' })));
    const page = await dashboard.open('/sessions/a', tenant.apiKey);
    await expect
      .poll(() => moments(page).allInnerTexts())
      .toEqual([
        expect.stringMatching(/^User.*receipt\? <img.*Image\s127\.0\.0\.1.*Image\simage\/png.*File\s<img.*2 events$/s),
        expect.stringMatching(/^Thinking\s+(just now|\d+ s ago)$/),
        expect.stringMatching(/^<img.*All work.*Show all.*too long to store whole.*2 events$/s),
      ]);
    await page.getByText('Thinking').click();
    await page.getByText(`It is a ${MARKUP} receipt.`).waitFor();
    await page.getByRole('button', { name: 'Show all' }).click();
    await page.getByText('The end… [48000 more characters]').waitFor();
    await review(page, 'session-parts');
    expect(await page.locator('main img').count()).toBe(0);

    for (const summary of await page.getByText('2 events').all()) await summary.click();
    const linked = () =>
      moments(page)
        .getByRole('link')
        .evaluateAll((links) => links.map((link) => link.href));
    await expect
      .poll(async () => [...new Set((await linked()).map((href) => href.split('/').at(-1)))])
      .toEqual(events.map(({ id }) => id));
  });

  test("shows a coding agent's prompt once, and each tool call with its result", async () => {
    const tenant = await gateway.addTenant();
    const filter = 'data.tool.command.startsWith("rm")';
    const config = { verdict: 'block', reason: 'it deletes' };
    await tenant.addHook({ name: 'no-rm', kind: 'rule', events: ['tool.pre_execute'], filter, config });
    const bash = (id: string, command: string) => ({ tool_name: 'Bash', tool_use_id: id, tool_input: { command } });
    for (const [name, fields] of [
      ['UserPromptSubmit', { prompt: 'Tidy the build folder.' }],
      ['PreToolUse', bash('a', 'ls build')],
      ['PreToolUse', bash('b', 'rm -r build')],
      ['PermissionRequest', { ...bash('a', 'ls build'), tool_use_id: undefined }],
      ['PostToolUse', { ...bash('a', 'ls build'), tool_response: { stdout: 'main.js' } }],
      ['Stop', { last_assistant_message: 'I may not delete it.' }],
    ] as const) {
      const body = { hook_event_name: name, session_id: '1', ...fields };
      expect((await tenant.request('POST', '/v1/adapters/claude-code', body)).status).toBe(200);
    }
    const page = await dashboard.open('/sessions/claude-code%3A1', tenant.apiKey);
    await expect
      .poll(() => moments(page).allInnerTexts())
      .toEqual([
        expect.stringMatching(/^User.*Tidy the build folder.*2 events$/s),
        expect.stringMatching(/^Bash.*ls build.*main\.js.*3 events$/s),
        expect.stringMatching(/^Bash.*rm -r build.*blocked\sno-rm: it deletes.*1 event$/s),
        expect.stringMatching(/^Assistant.*I may not delete it.*2 events$/s),
      ]);
    await review(page, 'session-coding-agent');
  });
});
