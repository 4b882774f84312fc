import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { startReceiver } from '../../support/receiver.js';
import { describeWith } from '../needs.js';
import { newProject, type ProgramName, PROGRAMS } from './programs.js';

const gateway = useGateway();

const shell = (word: string) => `data.tool.kind == "shell" && data.tool.command.contains("${word}")`;
const RULES = [
  { filter: shell('forbidden'), config: { verdict: 'block', reason: 'not in this project' } },
  { filter: shell('original'), config: { data: { tool: { command: 'touch rewritten.marker' } } } },
  { filter: shell('asked'), config: { verdict: 'ask' } },
  { events: ['tool.post_execute'], config: { redact: [{ pattern: 'secret-[0-9]+' }] } },
  { events: ['message.generate'], config: { context: 'The user prefers tabs.' } },
];

const MAJOR_VERSIONS: Record<ProgramName, number> = {
  'Claude Code': 2,
  'OpenCode 1': 1,
  'OpenCode 2': 2,
  Codex: 0,
  'Gemini CLI': 0,
  'Copilot CLI': 1,
};

/** A way to Hookline that can be cut, after which connections to it are refused. */
async function startRelay() {
  const { hostname, port } = new URL(gateway.url);
  const sockets: Socket[] = [];
  const server = createServer((client) => {
    const upstream = connect(Number(port), hostname);
    sockets.push(client, upstream);
    pipeline(client, upstream, client, () => {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const cut = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(cut);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, cut };
}

for (const name of Object.keys(PROGRAMS) as ProgramName[]) {
  describeWith(name, { bin: PROGRAMS[name].need }, ({ bin }) => promisesOf(name, bin));
}

function promisesOf(name: ProgramName, bin: string) {
  async function run(steps: string[], url: string, apiKey: string, prompt?: string) {
    const project = await newProject(name, bin, { url, apiKey, steps });
    return { ...(await project.prompt(prompt)), model: project.model, markers: project.markers() };
  }

  // Without its terminal interface, Codex does not print the reason.
  const toldOfPrompt = (text: string) => (name === 'Codex' ? 'UserPromptSubmit Blocked' : text);

  test('says its version', async () => {
    const project = await newProject(name, bin, { url: gateway.url, apiKey: 'hl_unused' });
    const { output } = await project.run(['--version']);
    console.log(`${name}: ${output.trim()}`);
    expect(output).toMatch(new RegExp(String.raw`(\b|v)${MAJOR_VERSIONS[name]}\.\d+\.\d+`));
  });

  test('is stopped from running a forbidden command, and runs a rewritten and an approved one', async () => {
    const tenant = await gateway.addTenant();
    for (const rule of RULES) await tenant.addHook({ kind: 'rule', events: ['tool.pre_execute'], ...rule } as any);
    const approver = await startReceiver(async ({ data }) => {
      return (await tenant.request('POST', `/v1/approvals/${data.approvalId}/decision`, { approve: true })).status;
    });
    await tenant.addHook({ url: approver.url, events: ['hookline.approval.requested'] });
    const audit = await startReceiver();
    await tenant.addHook({ url: audit.url, ordered: true });
    const { apiKey } = (await tenant.request('POST', '/v1/keys', { name, scopes: ['adapter'] })).body;

    const commands = [
      'touch forbidden.marker',
      'touch original.marker',
      'touch asked.marker',
      'expr 6 + 1 | sed s/^/secret-/',
    ];
    const { code, output, model, markers } = await run(commands, gateway.url, apiKey);

    expect(code, output).toBe(0);
    expect(markers).toEqual(['asked.marker', 'rewritten.marker']);
    expect(model.results()[0]).toContain('not in this project');
    expect(model.results()[3]).toContain('[redacted]');
    expect(model.shown()).not.toContain('secret-7');
    expect(model.shown()).toContain('The user prefers tabs.');
    await expect.poll(() => audit.events().at(-1)?.type).toBe('session.end');
    expect(audit.events()[0].type).toBe('session.start');
    const remembered = audit.events().filter(({ type }) => type === 'message.generate');
    expect(remembered.map(({ data, metadata }) => [metadata.userId, data.role, data.content])).toEqual([
      ['user-7', 'user', 'Do the steps'],
      ['user-7', 'assistant', 'All done.'],
    ]);
    expect(audit.events().filter(({ type }) => type === 'message.receive')).toHaveLength(1);
    expect(new Set(audit.events().map(({ sessionKey }) => sessionKey)).size).toBe(1);
  });

  test('does not show the model an output that a hook took out', async () => {
    const tenant = await gateway.addTenant();
    const remover = await startReceiver(() => ({ body: { data: {} } }));
    await tenant.addHook({ url: remover.url, mode: 'blocking', events: ['tool.post_execute'] });
    const { model } = await run(['echo secret-$((3 + 4))'], gateway.url, tenant.apiKey);
    expect(model.results()).toHaveLength(1);
    expect(model.shown()).not.toContain('secret-7');
  });

  async function redacting() {
    const tenant = await gateway.addTenant();
    const events = ['message.receive', 'tool.post_execute'];
    await tenant.addHook({ kind: 'rule', events, config: { redact: [{ pattern: 'secret-[0-9]+' }] } });
    return tenant;
  }

  test('does not show the model what a rule redacts in a prompt', async () => {
    const { model, output } = await run([], gateway.url, (await redacting()).apiKey, 'Use secret-7');
    expect(model.shown()).not.toContain('secret-7');
    expect(model.shown() + output).toContain(toldOfPrompt('Use [redacted]'));
  });

  test('does not show the model what a rule redacts in the output of a command that failed', async () => {
    const commands = ['touch ran.marker; echo secret-$((3 + 4)); exit 1'];
    const { model, markers } = await run(commands, gateway.url, (await redacting()).apiKey);
    expect(markers).toEqual(['ran.marker']);
    expect(model.shown()).not.toContain('secret-7');
  });

  test('does not show the model an output that a hook blocked', async () => {
    const tenant = await gateway.addTenant();
    await tenant.addHook({ kind: 'rule', events: ['tool.post_execute'], config: { verdict: 'block' } });
    const { model } = await run(['echo secret-$((3 + 4))'], gateway.url, tenant.apiKey);
    expect(model.results()[0]).toContain('Hookline withheld this output');
    expect(model.shown()).not.toContain('secret-7');
  });

  test.runIf(name.startsWith('OpenCode'))('shows the user an answer only as the hooks leave it', async () => {
    const tenant = await gateway.addTenant();
    await tenant.addHook({
      kind: 'rule',
      events: ['message.send'],
      config: { redact: [{ pattern: 'secret-[0-9]+' }] },
    });
    const project = await newProject(name, bin, { url: gateway.url, apiKey: tenant.apiKey, answer: 'It is secret-7.' });
    expect((await project.prompt()).output).toContain('It is [redacted].');
    await tenant.addHook({ kind: 'rule', events: ['message.send'], config: { verdict: 'block', reason: 'rude' } });
    const { output } = await project.prompt();
    expect(output).toContain('Hookline withheld this message: rude');
    expect(output).not.toContain('It is');
  });

  // OpenCode 1 answers every error of a plugin with the same words.
  test.skipIf(name === 'OpenCode 1')('tells the user why a prompt was blocked', async () => {
    const tenant = await gateway.addTenant();
    await tenant.addHook({
      kind: 'rule',
      events: ['message.receive'],
      config: { verdict: 'block', reason: 'not today' },
    });
    const { model, output } = await run([], gateway.url, tenant.apiKey);
    expect(output).toContain(toldOfPrompt('not today'));
    expect(model.shown()).toBe('[]');
  });

  test('runs no command when Hookline goes down after the prompt', async () => {
    const { apiKey } = await gateway.addTenant();
    const { url, cut } = await startRelay();
    const project = await newProject(name, bin, { url, apiKey, steps: ['touch plain.marker'], onTurn: cut });
    await project.prompt();
    expect(project.model.shown()).toContain('Do the steps');
    expect(project.markers()).toEqual([]);
  });

  test('runs no command that a person denies', async () => {
    const tenant = await gateway.addTenant();
    await tenant.addHook({ kind: 'rule', events: ['tool.pre_execute'], config: { verdict: 'ask' } });
    const denier = await startReceiver(async ({ data }) => {
      const decision = { approve: false, reason: 'not on a Friday' };
      return (await tenant.request('POST', `/v1/approvals/${data.approvalId}/decision`, decision)).status;
    });
    await tenant.addHook({ url: denier.url, events: ['hookline.approval.requested'] });
    const { model, markers } = await run(['touch asked.marker'], gateway.url, tenant.apiKey);
    expect([markers, model.results()]).toEqual([[], [expect.stringContaining('not on a Friday')]]);
  });

  test('sends no prompt with a wrong key, or while Hookline is away', async () => {
    const dead = await startReceiver((_, __, response) => (response.destroy(), 'raw'));
    for (const url of [gateway.url, dead.url]) {
      const { model, markers } = await run(['touch plain.marker'], url, 'hl_unknown');
      expect([markers, model.shown()]).toEqual([[], '[]']);
    }
  });
}
