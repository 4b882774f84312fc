import { mkdirSync, readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DEVICE_CLOSE_CODES } from '#contracts';
import { KEY, startGatewayStandIn } from '../../apps/desktop-agent/test/gateway-stand-in.js';
import { startHookline } from '../support/processes.js';
import { scratchFolder } from '../support/scratch.js';

async function stage(stateName = 'state') {
  const gateway = await startGatewayStandIn();
  const folder = realpathSync(scratchFolder('desktop'));
  const [state, notes] = [join(folder, stateName), join(folder, 'notes')];
  mkdirSync(notes);
  const start = (args: string[], cwd?: string) => {
    const env = { HOOKLINE_URL: gateway.url, HOOKLINE_API_KEY: KEY };
    const started = startHookline({ args: ['desktop', ...args, '--state-dir', state], env, cwd });
    onTestFinished(async () => void (await started.kill()));
    return started;
  };
  const run = async (...args: string[]) => {
    const started = start(args, folder);
    return [(await started.exited).code, started.output()];
  };
  return { gateway, state, notes, start, run };
}

test('commands steer the running agent, which prints each call harmlessly', async () => {
  const { gateway, notes, start, run } = await stage();
  const agent = start(['--allow-dir', notes, '--allow-desktop']);
  const { frames, socket } = await gateway.link();
  await agent.printed(
    /Shared: nothing.*\nAllowed tools:\n {2}file, under .*notes\n[^]* {2}desktop: There is no display/,
  );

  expect(await run('watch', 'file:notes')).toEqual([0, `file:${notes}: connected\n`]);
  gateway.call('a', 'file_read', { path: 'a\u001b[2J\u009b\u202e\nb' });
  await agent.printed(/file_read failed: .*\n/);
  expect(agent.output()).toContain('file_read {"path":"a\\u001b[2J\\u009b\\u202e\\nb"} for run_1\n');
  expect(agent.output()).not.toMatch(/[^\n -~]/);

  expect(await run('unwatch', 'desktp', 'file:notes')).toEqual([1, expect.stringContaining('mean "desktop"?')]);
  await expect.poll(() => frames.at(-1)).toEqual({ type: 'source', id: `file:${notes}`, state: 'disconnected' });
  await run('pause');
  const [, status] = await run('status', '--json');
  expect(JSON.parse(`${status}`)).toMatchObject({ link: { state: 'online' }, paused: true, sources: [] });

  socket.close(DEVICE_CLOSE_CODES.replaced);
  expect([(await agent.exited).code, agent.stderr()]).toEqual([4, expect.stringContaining('another agent')]);
  expect(await run('status')).toEqual([3, expect.stringContaining('no desktop agent is running')]);
});

test('one agent runs for a state folder, however long its path, and one that died is taken over', async () => {
  const { gateway, state, start } = await stage('long'.repeat(40));
  const first = start([]);
  const { installationId } = (await gateway.link()).frames[0];
  await first.kill();
  const rivals = [start([]), start([])];
  const loser = await Promise.race(rivals.map((rival) => rival.exited.then(() => rival)));
  expect(loser.stderr()).toContain('already running');
  expect((await gateway.link(1)).frames[0].installationId).toBe(installationId);
  expect(await rivals.find((rival) => rival !== loser)!.stop()).toEqual({ code: 0, signal: null });
  expect(readdirSync(state)).toEqual(['device.json']);
});
