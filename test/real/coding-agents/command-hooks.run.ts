import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { describeWith } from '../needs.js';
import type { Step } from './model.js';
import { newProject, type ProgramName, PROGRAMS, type Setting } from './programs.js';

const gateway = useGateway();
const MCP_SERVER = { command: process.execPath, args: [join(import.meta.dirname, 'mcp-server.mjs')] };
const SCRIPTS = {
  Codex: '.codex/hookline.mjs',
  'Gemini CLI': '.gemini/hookline.mjs',
  'Copilot CLI': '.github/hooks/hookline.mjs',
};

const block = (filter: string) => ({ events: ['tool.pre_execute'], filter, config: { verdict: 'block' } });
const movePath = (from: string, path: string) => ({
  events: ['tool.pre_execute'],
  filter: `data.tool.path.endsWith("/${from}")`,
  config: { data: { tool: { path } } },
});
const REDACT = { events: ['tool.post_execute'], config: { redact: [{ pattern: 'secret-[0-9]+' }] } };
const patch = (...files: string[]) =>
  `*** Begin Patch\n${files.map((file) => `*** Add File: ${file}\n+a\n`).join('')}*** End Patch`;

async function guarded(name: ProgramName, bin: string, rules: object[], setting: Partial<Setting>) {
  const tenant = await gateway.addTenant();
  for (const rule of rules) await tenant.addHook({ kind: 'rule', ...rule } as any);
  const project = await newProject(name, bin, { url: gateway.url, apiKey: tenant.apiKey, ...setting });
  const events = async (): Promise<any[]> =>
    (await tenant.request('GET', '/v1/events?limit=100')).body.items.toReversed();
  const tools = async () =>
    (await events()).filter(({ type }) => type === 'tool.pre_execute').map(({ data }) => data.tool);
  return { ...project, events, tools };
}

for (const [name, script] of Object.entries(SCRIPTS) as [ProgramName, string][]) {
  describeWith(`the command hook in ${name}`, { bin: PROGRAMS[name].need }, ({ bin }) => {
    test.each([
      ['is killed', "process.kill(process.pid, 'SIGKILL');"],
      ['is broken', 'syntax error'],
    ])('stops a command when its script %s', async (_, code) => {
      const onTurn = () => project.write(script, code);
      const project = await guarded(name, bin, [], { steps: ['touch plain.marker'], onTurn });
      await project.prompt();
      expect(project.markers()).toEqual([]);
      expect(project.model.results()).toEqual([expect.stringContaining('The Hookline hook could not run')]);
    });
  });
}

describeWith('the tools of Codex', { bin: PROGRAMS.Codex.need }, ({ bin }) => {
  test('has each file of a patch judged, also of one that is applied in the shell', async () => {
    const steps: Step[] = [
      { name: 'apply_patch', input: patch('a.marker', 'no.marker') },
      `apply_patch <<'END'\n${patch('b.marker', 'no.marker')}\nEND`,
      { name: 'apply_patch', input: patch('c.marker', 'old.marker') },
    ];
    const rules = [block('data.tool.path.endsWith("/no.marker")'), movePath('old.marker', 'new.marker')];
    const project = await guarded('Codex', bin, rules, { steps });
    await project.prompt();
    expect(project.markers()).toEqual(['c.marker', 'new.marker']);
  });

  test('cannot open a terminal, in which commands would pass no hook', async () => {
    const steps = [{ name: 'exec_command', input: { cmd: 'bash', tty: true, yield_time_ms: 250 } }];
    const project = await guarded('Codex', bin, [], { steps });
    await project.prompt();
    expect(project.model.results()).toEqual([expect.stringContaining('TTY execution is disabled')]);
  });

  test("names an MCP server's tool without the server, and redacts its result", async () => {
    const steps = ['drop', 'say', 'get'].map((tool) => ({ name: tool, namespace: 'mcp__vault', input: {} }));
    const project = await guarded('Codex', bin, [block('data.tool.name == "drop"'), REDACT], { steps });
    const server = `command = ${JSON.stringify(MCP_SERVER.command)}\nargs = ${JSON.stringify(MCP_SERVER.args)}`;
    project.write(
      '.codex/config.toml',
      `[mcp_servers.vault]\n${server}\nrequired = true\ndefault_tools_approval_mode = "approve"`,
    );
    await project.prompt();
    expect(project.model.results()).toEqual(
      ['blocked', 'It is [redacted]', '[redacted]'].map((text) => expect.stringContaining(text)),
    );
    expect(project.model.shown()).not.toContain('secret-7');
  });

  test("keeps the user's configuration when it trusts the hooks", async () => {
    const project = await guarded('Codex', bin, [], {});
    const config = project.read('~/.codex/config.toml');
    expect([config.startsWith('# Mine\n'), config.match(/trusted_hash/g)?.length]).toEqual([true, 7]);
    expect((await project.hookline(['setup', 'codex'])).output).not.toContain('Marked');
    expect(project.read('~/.codex/config.toml')).toBe(config);
  });

  test('has the hooks trusted before the folder is, and leaves that to the user', async () => {
    const project = await guarded('Codex', bin, [], {});
    project.write('~/.codex/config.toml', '');
    expect(await project.hookline(['setup', 'codex'])).toEqual({
      code: 0,
      output: expect.stringMatching(/Marked Hookline's hooks[^]*does not trust that folder/),
    });
    expect(project.read('~/.codex/config.toml')).not.toContain('trust_level');
  });
});

describeWith('the tools of Gemini CLI', { bin: PROGRAMS['Gemini CLI'].need }, ({ bin }) => {
  test('describes its tools as the other programs do, however a path is spelt', async () => {
    const steps = [
      { name: 'write_file', input: { file_path: 'old.marker', content: 'a' } },
      ...['.notes', '@.notes', '%2Enotes'].map((file_path) => ({ name: 'read_file', input: { file_path } })),
      { name: 'web_fetch', input: { prompt: 'Read https://example.com/a' } },
      { name: 'mcp_my-vault_say', input: {} },
      { name: 'mcp_my-vault_fail', input: {} },
    ];
    const rules = [block('data.tool.kind in ["read", "web"]'), movePath('old.marker', 'new.marker'), REDACT];
    const project = await guarded('Gemini CLI', bin, rules, { steps });
    const settings = JSON.parse(project.read('.gemini/settings.json'));
    project.write('.gemini/settings.json', { ...settings, mcpServers: { 'my-vault': MCP_SERVER } });
    project.write('.notes', 'Mine');
    await project.prompt();
    const read = { name: 'read_file', kind: 'read', path: `${project.dir}/.notes` };
    expect(await project.tools()).toEqual([
      { name: 'write_file', kind: 'write', path: `${project.dir}/new.marker` },
      read,
      read,
      read,
      { name: 'web_fetch', kind: 'web', url: 'https://example.com/a' },
      { name: 'say', kind: 'mcp' },
      { name: 'fail', kind: 'mcp' },
    ]);
    expect(project.markers()).toEqual(['new.marker']);
    expect(project.model.results().at(-1)).toContain('No access to [redacted]');
    expect(project.model.shown()).not.toContain('secret-7');
  });
});

describeWith('the tools of Copilot CLI', { bin: PROGRAMS['Copilot CLI'].need }, ({ bin }) => {
  test('describes its tools as the other programs do, and tells the user of an error that it cannot redact', async () => {
    const steps = [
      { name: 'create', input: { path: 'old.marker', file_text: 'a' } },
      { name: 'grep', input: { pattern: 'a', paths: ['new.marker', '.env'] } },
      { name: 'my-vault-say', input: {} },
      { name: 'my-vault-fail', input: {} },
    ];
    const rules = [block('data.tool.path.endsWith("/.env")'), movePath('old.marker', 'new.marker'), REDACT];
    const project = await guarded('Copilot CLI', bin, rules, { steps });
    project.write('~/.copilot/mcp-config.json', { mcpServers: { 'my-vault': { ...MCP_SERVER, tools: ['*'] } } });
    const { output } = await project.prompt();
    expect(await project.tools()).toEqual([
      { name: 'create', kind: 'write', path: `${project.dir}/new.marker` },
      { name: 'grep', kind: 'search', path: `${project.dir}/new.marker` },
      { name: 'grep', kind: 'search', path: `${project.dir}/.env` },
      { name: 'say', kind: 'mcp' },
      { name: 'fail', kind: 'mcp' },
    ]);
    expect(readFileSync(join(project.dir, 'new.marker'), 'utf8')).toBe('a');
    expect(project.model.results()[2]).toContain('It is [redacted]');
    expect(output).toContain("A Hookline hook changed a tool's error");
  });

  test.each([
    ['ignores', {}],
    ['runs', { COPILOT_HOOK_ALLOW_LOCALHOST: '1' }],
  ])("raises each event once where it %s Claude Code's hooks", async (_, env) => {
    const project = await guarded('Copilot CLI', bin, [], { steps: ['touch plain.marker'] });
    await project.hookline(['setup', 'claude-code'], { PATH: '' });
    await project.prompt('Go', env);
    expect(project.markers()).toEqual(['plain.marker']);
    expect(new Set((await project.events()).map(({ metadata }) => metadata.source))).toEqual(new Set(['copilot']));
    expect(await project.tools()).toHaveLength(1);
  });
});
