import { describe, expect, onTestFinished, test } from 'vitest';
import { DEVICE_CLOSE_CODES, DEVICE_LIMITS } from '#contracts';
import { KEY, startGatewayStandIn } from '../test/gateway-stand-in.js';
import { scratchMachine } from '../test/scratch-machine.js';
import { DesktopAgent } from './agent.js';
import type { SourceHost, SourceKind } from './sources/source.js';
import { PathInput } from './tools/file/file-tool.js';
import { type Call, defineTool, type ToolGroup } from './tools/tool.js';

async function stage({ heartbeatMs = 60_000, apiKey = KEY } = {}) {
  const gateway = await startGatewayStandIn({ heartbeatMs });
  const watches: SourceHost[] = [];
  const calls: Call[] = [];
  const released: (string | undefined)[] = [];
  const kind = (name: string, isEphemeral = false): SourceKind => ({
    name,
    description: name,
    target: { placeholder: 'name', isEphemeral, resolve: async (typed) => typed.toLowerCase() },
    async connect(host) {
      watches.push(host);
      host.report({ n: 0 });
    },
  });
  const tool = defineTool({
    name: 'shell_do',
    description: 'Does what its path says.',
    input: PathInput,
    readOnly: false,
    async run({ path }, call) {
      calls.push(call);
      if (path === 'wait') await new Promise((resolve) => call.signal.addEventListener('abort', resolve));
      if (path === 'throw') throw new Error('\0'.repeat(9000));
      return { output: path === 'large' ? '界'.repeat(3_000_000) : path };
    },
  });
  const groups: ToolGroup[] = [
    { name: 'shell', tools: [tool], isAllowed: () => true, release: async (runId) => void released.push(runId) },
    { name: 'editor', tools: [{ ...tool, name: 'editor_do' }], isAllowed: () => false },
    {
      name: 'vision',
      tools: [{ ...tool, name: 'vision_do' }],
      isAllowed: () => true,
      whyUnavailable: async () => 'no eyes',
    },
  ];
  const agent = new DesktopAgent(scratchMachine().machine, [kind('thing'), kind('window', true)], groups);
  const ended = agent.run({ url: gateway.url, apiKey, installationId: 'installation', name: 'laptop' });
  const settled = ended.catch(() => {});
  onTestFinished(() => (agent.stop(), settled));
  return { gateway, agent, ended, watches, calls, released };
}

describe('the link', () => {
  test('offers only what is allowed and works, and shares nothing unasked', async () => {
    const { gateway, agent } = await stage();
    const [hello, snapshot] = (await gateway.link()).frames;
    expect(hello.tools.map(({ name }: any) => name)).toEqual(['shell_do']);
    expect(hello.unavailable).toEqual({ windows: 'there is no display', vision: 'no eyes' });
    expect(snapshot).toEqual({ type: 'snapshot', sources: [], paused: false });
    expect(agent.status().link).toMatchObject({ state: 'online', deviceId: 'dev_1' });
  });

  test('comes back with a snapshot, having aborted its calls, which it neither answers nor runs again', async () => {
    const { gateway, agent, watches, calls } = await stage();
    const { socket } = await gateway.link();
    await agent.connect('thing:a');
    gateway.call('once', 'shell_do', { path: 'wait' });
    await expect.poll(() => calls).toHaveLength(1);
    socket.terminate();
    await expect.poll(() => calls[0]!.signal.aborted).toBe(true);
    watches[0]!.report({ n: 1 });
    expect((await gateway.link(1)).frames[1].sources).toEqual([{ id: 'thing:a', state: 'connected', data: { n: 1 } }]);
    gateway.call('once', 'shell_do', { path: 'wait' });
    expect((await gateway.result('once')).error.message).toContain('not run again');
    expect(calls).toHaveLength(1);
  });

  test('dials again when the pings stop', async () => {
    const { gateway, agent } = await stage({ heartbeatMs: 40 });
    const reasons: unknown[] = [];
    agent.on('change', () => reasons.push(agent.status().link.reason));
    await gateway.link(1);
    expect(reasons).toContain('its pings stopped');
  });

  test.each([
    ['revoked', 2, "refused this device's key"],
    ['replaced', 4, 'another agent has connected'],
    ['unsupported', 5, 'update the older'],
  ] as const)('ends for good once it is %s', async (why, exitCode, message) => {
    const { gateway, ended } = await stage();
    (await gateway.link()).socket.close(DEVICE_CLOSE_CODES[why]);
    await expect(ended).rejects.toMatchObject({ exitCode, message: expect.stringContaining(message) });
    expect(gateway.requests).toHaveLength(1);
  });

  test('ends at a key that is refused', async () => {
    await expect((await stage({ apiKey: 'another' })).ended).rejects.toThrow('no such key');
  });
});

describe('sources', () => {
  test('send only changes, and a flood of them within the limits, ending with the last', async () => {
    const { gateway, agent, watches } = await stage();
    const { frames } = await gateway.link();
    await agent.connect('thing:a');
    await expect.poll(() => frames.at(-1).data).toEqual({ n: 0 });
    const before = frames.length;
    for (let n = 0; n <= 500; n++) {
      watches[0]!.report({ n });
      await new Promise(setImmediate);
    }
    watches[0]!.report({ n: 'last', list: Array(5000).fill('界'.repeat(100)) });
    await expect.poll(() => frames.at(-1).data.n).toBe('last');
    expect(frames[before].data).toEqual({ n: 1 });
  });

  test('are tried again after an error, but for a window, whose id may be another’s by then', async () => {
    const { gateway, agent, watches } = await stage();
    const { frames } = await gateway.link();
    for (const source of ['window:1', 'thing:a']) await agent.connect(source);
    for (const host of watches) host.fail(new Error('it broke'));
    await expect
      .poll(() => frames)
      .toContainEqual({ type: 'source', id: 'thing:a', state: 'error', error: 'it broke' });
    await expect.poll(() => agent.status().sources.map(({ state }) => state)).toEqual(['error', 'connected']);
    expect(watches.map(({ signal }) => signal.aborted)).toEqual([true, true, false]);
  });

  test('are disconnected one by one, by kind, or by their own end', async () => {
    const { gateway, agent, watches } = await stage();
    const { frames } = await gateway.link();
    for (const source of ['thing:a', 'thing:A', ' Thing：b', 'thing:c', 'window:1']) await agent.connect(source);
    await expect.poll(() => frames.filter(({ state }) => state === 'connected')).toHaveLength(4);
    expect(await agent.disconnect('thing:A')).toEqual(['thing:a']);
    expect(await agent.disconnect('thing')).toEqual(['thing:b', 'thing:c']);
    watches[3]!.end();
    await expect.poll(() => frames.filter(({ state }) => state === 'disconnected')).toHaveLength(4);
    await expect(agent.disconnect('thing:a')).rejects.toThrow('is not shared');
  });

  test('that name nothing, or are one too many, are refused', async () => {
    const { agent } = await stage();
    await expect(agent.connect('thnig:a')).rejects.toThrow('did you mean "thing"?');
    await expect(agent.connect('thing')).rejects.toThrow('write thing:<name>');
    for (let n = 0; n < DEVICE_LIMITS.sources; n++) await agent.connect(`thing:${n}`);
    await expect(agent.connect('thing:more')).rejects.toThrow('at most 32');
  });
});

test('a pause stops context and tools until the user resumes', async () => {
  const { gateway, agent, watches, calls, released } = await stage();
  const { frames } = await gateway.link();
  for (const source of ['thing:a', 'window:1']) await agent.connect(source);
  gateway.call('during', 'shell_do', { path: 'wait' });
  await expect.poll(() => calls).toHaveLength(1);
  await agent.pause();
  for (const host of watches) host.report({ n: 'private' });
  gateway.call('after', 'shell_do', { path: 'x' });
  for (const id of ['during', 'after']) expect((await gateway.result(id)).error.message).toContain('paused');
  expect(frames).toContainEqual({ type: 'snapshot', sources: [], paused: true });
  expect(JSON.stringify(frames)).not.toContain('private');
  expect([calls.length, released]).toEqual([1, [undefined]]);
  await agent.resume();
  expect(agent.status().sources.map(({ state }) => state)).toEqual(['connected', 'connected']);
  gateway.call('again', 'shell_do', { path: 'x' });
  expect((await gateway.result('again')).output).toBe('x');
});

describe('a call', () => {
  test.each([
    ['a tool that is not allowed', 'editor_do', { path: 'x' }, 'refused'],
    ['a tool that cannot work', 'vision_do', { path: 'x' }, 'refused'],
    ['input of another shape', 'shell_do', { pth: 'x' }, 'invalid_input'],
  ])('of %s does not run', async (_, tool, input, kind) => {
    const { gateway, calls } = await stage();
    await gateway.link();
    gateway.call('a', tool, input);
    expect([(await gateway.result('a')).error.kind, calls]).toEqual([kind, []]);
  });

  test('is stopped by its timeout, a cancellation, or the end of its run', async () => {
    const { gateway, calls, released } = await stage();
    await gateway.link();
    gateway.call('slow', 'shell_do', { path: 'wait' }, { timeoutMs: 5 });
    gateway.call('cancelled', 'shell_do', { path: 'wait' });
    gateway.call('cancelled', 'shell_do', { path: 'wait' });
    gateway.call('released', 'shell_do', { path: 'wait' }, { runId: 'run_2' });
    gateway.call('other', 'shell_do', { path: 'wait' });
    gateway.send({ type: 'of a later release' });
    gateway.send({ type: 'cancel', callId: 'cancelled' });
    gateway.send({ type: 'release', runId: 'run_2' });
    expect((await gateway.result('slow')).error.kind).toBe('timeout');
    expect((await gateway.result('cancelled')).error.message).toBe('the call was cancelled');
    await expect.poll(() => released).toEqual(['run_2']);
    expect(calls.map(({ signal }) => signal.aborted)).toEqual([true, true, true, false]);
  });

  test('beyond the most at once is turned away as busy', async () => {
    const { gateway, calls } = await stage();
    await gateway.link();
    for (let n = 0; n <= DEVICE_LIMITS.callsAtOnce; n++) gateway.call(`${n}`, 'shell_do', { path: 'wait' });
    expect((await gateway.result(`${DEVICE_LIMITS.callsAtOnce}`)).error.kind).toBe('busy');
    expect(calls).toHaveLength(DEVICE_LIMITS.callsAtOnce);
  });

  test('has its result or error cut to what a frame holds', async () => {
    const { gateway } = await stage();
    await gateway.link();
    for (const path of ['large', 'throw']) gateway.call(path, 'shell_do', { path });
    expect((await gateway.result('large')).output.slice(-60)).toMatch(/界\n\[cut here/);
    expect((await gateway.result('throw')).error.message).toHaveLength(4000);
  });
});
