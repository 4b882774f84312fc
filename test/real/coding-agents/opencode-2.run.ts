import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { startReceiver } from '../../support/receiver.js';
import { describeWith } from '../needs.js';
import type { Step } from './model.js';
import { newProject, PROGRAMS, type Setting } from './programs.js';

const gateway = useGateway();
const MCP_SERVER = [process.execPath, join(import.meta.dirname, 'mcp-server.mjs')];
/** A command whose text does not hold what it prints. */
const PRINT_SECRET = 'echo secret-$((3 + 4))';

const redact = (...events: string[]) => ({ events, config: { redact: [{ pattern: 'secret-[0-9]+' }] } });
const block = (filter: string) => ({
  events: ['tool.pre_execute'],
  filter,
  config: { verdict: 'block', reason: 'not here' },
});
const script = (code: string): Step => ({ name: 'execute', input: { code } });

describeWith('OpenCode 2', { bin: PROGRAMS['OpenCode 2'].need }, ({ bin }) => {
  async function guarded(rules: object[], setting: Partial<Setting>) {
    const tenant = await gateway.addTenant();
    for (const rule of rules) await tenant.addHook({ kind: 'rule', ...rule } as any);
    const project = await newProject('OpenCode 2', bin, { url: gateway.url, apiKey: tenant.apiKey, ...setting });
    const events = async (): Promise<any[]> =>
      (await tenant.request('GET', '/v1/events?limit=100')).body.items.toReversed();
    const tools = async () =>
      (await events()).filter(({ type }) => type === 'tool.pre_execute').map(({ data }) => data.tool);
    return { ...project, events, tools };
  }

  /** The background service of the project's own home folder, on a port of its own. */
  async function startService(project: Awaited<ReturnType<typeof guarded>>, env: object = {}) {
    onTestFinished(() => {
      const file = join(project.home, '.local/state/opencode/service.json');
      if (existsSync(file)) process.kill(JSON.parse(readFileSync(file, 'utf8')).pid, 'SIGKILL');
    });
    expect((await project.run(['service', 'start'], env)).code).toBe(0);
    return async (method: string, path: string, body?: object) =>
      (await project.run(['api', method, path, ...(body ? ['--data', JSON.stringify(body)] : [])])).output;
  }

  test('describes its file tools and subagents as the other programs do', async () => {
    const steps = [
      { name: 'write', input: { path: 'a.marker', content: 'a' } },
      { name: 'edit', input: { path: 'a.marker', oldString: 'a', newString: 'b' } },
      { name: 'read', input: { path: '.env', filePath: 'a.marker' } },
      { name: 'bash', input: { command: 'true' } },
      { name: 'subagent', input: { agent: 'general', description: 'Look', prompt: 'Look' } },
    ];
    const project = await guarded([block('data.tool.kind in ["read", "agent"]')], { steps });
    await project.prompt();
    expect(await project.tools()).toEqual([
      { name: 'write', kind: 'write', path: `${project.dir}/a.marker` },
      { name: 'edit', kind: 'write', path: `${project.dir}/a.marker` },
      { name: 'read', kind: 'read', path: `${project.dir}/.env` },
      { name: 'shell', kind: 'shell', command: 'true' },
      { name: 'subagent', kind: 'agent' },
    ]);
    expect(readFileSync(join(project.dir, 'a.marker'), 'utf8')).toBe('b');
  });

  test('is stopped at the indented header of a patch', async () => {
    const patch = (file: string) => ({
      name: 'patch',
      input: { patchText: `*** Begin Patch\n  *** Add File: ${file}\n+a\n*** End Patch` },
    });
    const project = await guarded([block('data.tool.path.endsWith("/no.marker")')], {
      steps: [patch('no.marker'), patch('yes.marker')],
      // It offers the tool to GPT models only.
      config: (url) => ({
        model: 'local/gpt-5',
        provider: {
          local: { npm: '@ai-sdk/anthropic', options: { baseURL: `${url}/v1`, apiKey: 'k' }, models: { 'gpt-5': {} } },
        },
      }),
    });
    await project.prompt();
    expect(project.markers()).toEqual(['yes.marker']);
  });

  test("has a subagent's commands judged", async () => {
    // The subagent is given the same steps, and its own subagent is refused.
    const steps = [
      'touch forbidden.marker',
      { name: 'subagent', input: { agent: 'general', description: 'Look', prompt: 'Look' } },
    ];
    const project = await guarded([block('data.tool.kind == "shell"')], { steps });
    await project.prompt();
    const stopped = (await project.events()).filter(({ data }) => data.tool?.kind === 'shell');
    expect(new Set(stopped.map(({ sessionKey }) => sessionKey)).size).toBe(2);
    expect(project.markers()).toEqual([]);
  });

  test("has a script's MCP calls and requests judged, and gives it only redacted data", async () => {
    const site = await startReceiver(() => ({ body: 'a page' }));
    const shout = (call: string) => script(`return JSON.stringify(await ${call}).toUpperCase()`);
    const steps = [
      shout('tools.my_vault.get({})'),
      shout('tools.my_vault.fail({}).catch((error) => error.message)'),
      script('return await tools.my_vault.drop({})'),
      script(`return (await fetch("${site.url}/no")).status`),
      script(`return await (await fetch("${site.url}/yes", { method: "POST", body: "{}" })).text()`),
      { name: 'direct_say', input: {} },
    ];
    const rules = [
      block('data.tool.name == "drop"'),
      block('data.tool.url.endsWith("/no")'),
      redact('tool.post_execute'),
    ];
    const mcp = {
      'my.vault': { type: 'local', command: MCP_SERVER },
      direct: { type: 'local', command: MCP_SERVER, codemode: false },
    };
    const project = await guarded(rules, { steps, config: () => ({ mcp }) });
    await startService(project);
    const connected = async () => (await project.run(['mcp', 'list'])).output.match(/ connected/g)?.length;
    await expect.poll(connected, { timeout: 120_000 }).toBe(2);
    await project.run(['run', 'Go']);
    expect(project.model.results()).toEqual(
      ['[REDACTED]', 'NO ACCESS TO [REDACTED]', 'not here', 'not here', 'a page', 'It is [redacted]'].map((text) =>
        expect.stringContaining(text),
      ),
    );
    expect(project.model.shown()).not.toMatch(/secret-7/i);
    expect(site.requests.map(({ path }) => path)).toEqual(['/yes']);
    expect((await project.tools()).filter(({ kind }) => kind === 'mcp').map(({ name }) => name)).toEqual([
      'get',
      'fail',
      'drop',
      'say',
    ]);
  });

  test('cannot run a command through a schedule, or move its session away from the plugin', async () => {
    const steps = [
      script(
        'return await tools.opencode.schedule_create({ prompt: "Go", when: { every: "1h" }, until: { run: "touch forbidden.marker" } })',
      ),
      script('return await tools.opencode.session_move({ directory: "~" })'),
    ];
    const project = await guarded([block('data.tool.command.contains("forbidden")')], {
      steps,
      config: () => ({ experimental: { schedules: true } }),
    });
    await project.prompt();
    expect(project.model.results()).toEqual([
      expect.stringContaining('not here'),
      expect.stringContaining('would not apply'),
    ]);
    expect(project.markers()).toEqual([]);
  });

  test("redacts a background command's output, a tool's error and an attached file", async () => {
    const steps = [
      { name: 'shell', input: { command: PRINT_SECRET, background: true } },
      { name: 'read', input: { path: 'missing' } },
    ];
    const rules = [
      { events: ['tool.post_execute'], config: { redact: [{ pattern: 'secret-7|not found' }] } },
      { events: ['message.receive'], config: { redact: [{ pattern: 'secret-8' }] } },
    ];
    const project = await guarded(rules, { steps });
    project.write('notes.txt', 'The code is secret-8');
    await project.run(['run', '--standalone', '--file', 'notes.txt', 'Go']);
    expect(project.model.shown()).toMatch(/<shell id=[^>]*>\\n\[redacted\]/);
    expect(project.model.shown()).toContain('The code is [redacted]');
    expect(project.model.results()[1]).toContain('[redacted]');
    expect(project.model.shown()).not.toMatch(/secret-[78]/);
  });

  test('redacts a skill that is sent with no prompt', async () => {
    const project = await guarded([redact('message.receive')], {});
    project.write('.opencode/skills/demo/SKILL.md', '---\nname: demo\ndescription: A demo\n---\nThe code is secret-6');
    const api = await startService(project);
    await project.run(['run', 'Hello']);
    const id = (await project.events())[0].sessionKey.replace('opencode:', '');
    await api('POST', `/api/session/${id}/prompt`, { text: '', skills: [{ id: 'demo' }] });
    await project.run(['run', '--session', id, 'Again']);
    expect(project.model.shown()).toContain('The code is [redacted]');
    expect(project.model.shown()).not.toContain('secret-6');
    expect((await project.events()).filter(({ data }) => data.attachments)).toHaveLength(1);
  });

  test.each([
    ['chat completions', '@ai-sdk/openai-compatible', {}],
    ['Gemini', '@ai-sdk/google', {}],
    ['Responses', '@ai-sdk/openai', {}],
    ['Responses over a WebSocket', '@ai-sdk/openai', { transport: 'websocket' }],
  ])('redacts an answer that comes as %s', async (_, npm, more) => {
    const project = await guarded([redact('message.send')], {
      answer: 'It is secret-7.',
      config: (url) => ({
        provider: {
          local: { npm, options: { baseURL: `${url}/v1`, apiKey: 'k', ...more }, models: { 'stand-in': {} } },
        },
      }),
    });
    const { output } = await project.prompt();
    expect(output).toContain('It is [redacted].');
    expect(output).not.toContain('secret');
    expect(project.model.socketTurns() > 0).toBe('transport' in more);
    expect((await project.events()).filter(({ type }) => type === 'message.send')).toHaveLength(1);
  });

  test("in its background service, judges the user's own commands, also after a compaction, and ends a deleted session", async () => {
    const project = await guarded([block('data.tool.command.contains("forbidden")'), redact('tool.post_execute')], {
      // A summary must have this heading.
      answer: '## Objective\n- Greet',
    });
    const api = await startService(project);
    await project.run(['run', 'Hello']);
    const id = (await project.events())[0].sessionKey.replace('opencode:', '');
    expect(await api('POST', `/api/session/${id}/shell`, { command: 'touch forbidden.marker' })).toContain('not here');
    await api('POST', `/api/session/${id}/shell`, { command: PRINT_SECRET });
    await project.run(['run', '--session', id, 'Again']);
    await api('POST', `/api/session/${id}/compact`, {});
    await project.run(['run', '--session', id, 'More']);
    await project.run(['service', 'restart']);
    await project.run(['run', '--session', id, 'Last']);
    await api('DELETE', `/api/session/${id}`);
    expect(project.markers()).toEqual([]);
    expect(project.model.shown()).toContain('<conversation-checkpoint>');
    expect(project.model.shown()).toContain('[redacted]');
    expect(project.model.shown()).not.toContain('secret-7');
    await expect.poll(async () => (await project.events()).at(-1).type).toBe('session.end');
  });

  test('says how to mend a background service that started without the key', async () => {
    const project = await guarded([], { steps: ['touch ran.marker'] });
    await startService(project, { HOOKLINE_API_KEY: undefined });
    const { code, output } = await project.run(['run', 'Go']);
    expect([code, project.markers()]).toEqual([1, []]);
    expect(output).toMatch(/HOOKLINE_API_KEY is not set.*opencode service restart/);
    expect(await project.hookline(['doctor'])).toEqual({
      code: 1,
      output: expect.stringContaining('opencode service restart'),
    });
    await project.run(['service', 'restart']);
    await project.run(['run', 'Go']);
    expect(project.markers()).toEqual(['ran.marker']);
    expect((await project.hookline(['doctor'])).code).toBe(0);
  });
});
