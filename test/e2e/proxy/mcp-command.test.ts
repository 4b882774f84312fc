import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { EMAIL, mcpHooksOf, POST, PRE, REDACTED, textOf, toolCall } from '../../support/mcp-proxy.js';
import { CLI } from '../../support/processes.js';
import { startReceiver } from '../../support/receiver.js';

const gateway = useGateway();
const SERVER = fileURLToPath(new URL('../../support/mcp-stdio-server.mjs', import.meta.url));
/** Answers each request with its own line, and repeats the line on stderr. */
const MIRROR = `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  console.error('got ' + line);
  const { id } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: { content: [{ type: 'text', text: line }] } }));
});`;

async function newTenant() {
  const hooks = mcpHooksOf(await gateway.addTenant());
  return { ...hooks, env: { HOOKLINE_URL: gateway.url, HOOKLINE_API_KEY: await hooks.keyWith('adapter') } };
}

/** The command around a script, with its three streams in the test's hands. */
function wrap(env: object, script: string, command = [process.execPath, '-e', script]) {
  const child = spawn(process.execPath, [CLI, 'mcp', '--', ...command], { env: { ...env } });
  onTestFinished(() => void child.kill());
  const seen = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const)
    child[name].setEncoding('utf8').on('data', (text) => (seen[name] += text));
  const lines = (messages: unknown[]) =>
    messages.map((each) => `${typeof each === 'string' ? each : JSON.stringify(each)}\r\n`).join('');
  return {
    child,
    seen,
    closed: once(child, 'close'),
    send: (...messages: unknown[]) => child.stdin.write(lines(messages)),
    end: (...messages: unknown[]) => child.stdin.end(lines(messages)),
    messages: (): any[] =>
      seen.stdout
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
  };
}

test("the official client's calls are redacted, blocked, held and cancelled, and the server gets no key", async () => {
  const tenant = await newTenant();
  await tenant.redact();
  await tenant.rule([PRE], { verdict: 'block', reason: 'rude' }, 'data.toolInput.text == "rude"');
  await tenant.rule([PRE], { verdict: 'ask' }, 'data.toolInput.text == "maybe"');
  await tenant.rule([POST], { verdict: 'block' }, 'data.toolInput.text == "private"');
  const args = [CLI, 'mcp', '--name', 'files', '--user', 'bob', '--', process.execPath, SERVER, '--version'];
  const env = { ...tenant.env, HOOKLINE_ADMIN_KEY: 'admin', THEIRS: 'kept' };
  const transport = new StdioClientTransport({ command: process.execPath, args, env, stderr: 'pipe' });
  let stderr = '';
  transport.stderr!.on('data', (chunk) => (stderr += chunk));
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = async (name: string, text?: string, options = {}) =>
    textOf(await client.callTool({ name, arguments: { text } }, undefined, options));

  expect(client.getInstructions()).toBe(`Ask ${REDACTED}`);
  expect(await call('echo', EMAIL)).toBe(`${REDACTED} ${REDACTED}`);
  expect(await tenant.events()).toMatchObject(
    [PRE, POST].map((type) => ({
      type,
      data: { toolName: 'files__echo', tool: { name: 'echo', kind: 'mcp' }, toolInput: { text: REDACTED } },
      metadata: { source: 'mcp', connection: 'files', userId: 'bob' },
    })),
  );
  expect(await call('echo', 'rude')).toBe('Hookline blocked this call: rude');
  expect(await call('echo', 'private')).toMatch(/withheld its result/);
  const theirs = await call('env');
  expect([theirs.includes('"THEIRS":"kept"'), theirs.includes('HOOKLINE')]).toEqual([true, false]);

  const reports: unknown[] = [];
  const held = call('echo', 'maybe', { onprogress: (report: unknown) => reports.push(report) });
  await expect.poll(() => reports).not.toEqual([]);
  expect(await call('echo', 'behind it')).toMatch(/^behind it/);
  await tenant.decide(true);
  expect(await held).toMatch(/^maybe/);

  const stop = new AbortController();
  const cancelled = Promise.allSettled([call('echo', 'maybe', stop), call('endless', '', stop)]);
  await expect.poll(() => stderr).toContain('called endless');
  stop.abort();
  await cancelled;
  await expect.poll(() => tenant.approvals('expired')).toHaveLength(1);
  await expect.poll(() => stderr).toContain('cancelled');
  expect(stderr.match(/maybe|rude|mail\.example/g)).toEqual(['maybe']);
});

test('messages keep their order and their bytes, and all is passed on before the exit', async () => {
  const tenant = await newTenant();
  const { end, closed, messages } = wrap(tenant.env, `console.log('Listening...'); ${MIRROR} process.exitCode = 7;`);
  const sent = Array.from({ length: 30 }, (_, id) =>
    id % 2
      ? JSON.stringify(toolCall('a', {}, id))
      : `{"jsonrpc":"2.0", "id":${id},"method":"x","params":{"n":12345678901234567890}}`,
  );
  end(`\uFEFF${sent[0]}`, '', ...sent.slice(1, -2), `[${sent.slice(-2).join()}]`);
  expect(await closed).toEqual([7, null]);
  expect(messages().map(({ result }) => textOf(result))).toEqual(sent);
});

test('what cannot be read in one way only is answered with an error, and does not go on', async () => {
  const tenant = await newTenant();
  await tenant.rule([PRE], { verdict: 'ask' });
  const { send, end, closed, messages, seen } = wrap(tenant.env, MIRROR);
  send(toolCall('a'));
  await tenant.waiting();
  const twice = '{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"a","name":"b"}}';
  end('not JSON', toolCall('a', {}, '1'), twice, '{"jsonrpc":"2.0","id":3,"method":"ping","method":"tools/call"}');
  await closed;
  expect(
    Object.fromEntries(
      messages().map(({ id, error, result }) => [JSON.stringify(id), error?.message ?? textOf(result)]),
    ),
  ).toEqual({
    null: expect.stringMatching(/invalid JSON/),
    '"1"': expect.stringMatching(/use a new id/),
    2: expect.stringMatching(/given twice/),
    3: expect.stringMatching(/given twice/),
    1: expect.stringMatching(/the session ended before anyone decided/),
  });
  expect(seen.stderr).not.toContain('got ');
  await expect.poll(() => tenant.approvals('expired')).toHaveLength(1);
});

test('while Hookline gives no judgement nothing passes either way, and then it works again', async () => {
  let fails: (question: any) => boolean = () => true;
  const hookline = await startReceiver((question: any) =>
    fails(question)
      ? 503
      : { body: { judged: true, forward: question.message, request: { id: '1', method: 'tools/call' } } },
  );
  const { send, messages, seen } = wrap(
    { HOOKLINE_URL: new URL(hookline.url).origin, HOOKLINE_API_KEY: 'any' },
    MIRROR,
  );
  const answerTo = async (id: number) => {
    send(toolCall('secret', {}, id));
    await expect.poll(messages).toHaveLength(id);
    return messages().at(-1).result;
  };
  expect(await answerTo(1)).toMatchObject({
    isError: true,
    content: [{ text: expect.stringMatching(/^Hookline could not judge this message/) }],
  });
  expect(seen.stderr).not.toContain('got ');
  fails = ({ from }) => from === 'server';
  expect(await answerTo(2)).toMatchObject({
    isError: true,
    content: [{ text: expect.stringMatching(/^Hookline could not judge this answer/) }],
  });
  fails = () => false;
  expect(textOf(await answerTo(3))).toContain('secret');
  hookline.close();
  expect(textOf(await answerTo(4))).toMatch(/no answer from .*start Hookline/);
});

test('a signal reaches the server, and the command ends as the server did', async () => {
  const { env } = await newTenant();
  const stay = `console.error('ready'); setInterval(() => {}, 1000);`;
  const [handles, dies] = [wrap(env, `process.on('SIGTERM', () => process.exit(9)); ${stay}`), wrap(env, stay)];
  for (const { seen, child } of [handles, dies]) {
    await expect.poll(() => seen.stderr).toBe('ready\n');
    child.kill('SIGTERM');
  }
  expect(await Promise.all([handles.closed, dies.closed])).toEqual([
    [9, null],
    [null, 'SIGTERM'],
  ]);
  const missing = wrap(env, '', ['no-such-program']);
  expect([await missing.closed, missing.seen.stderr]).toEqual([
    [127, null],
    expect.stringMatching(/cannot start "no-such-program"/),
  ]);
});
