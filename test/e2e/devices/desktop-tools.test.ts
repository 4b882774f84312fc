import { chmodSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startChromium } from '../../support/chromium.js';
import { hasDisplay, startDisplay } from '../../support/display.js';
import { useGateway } from '../../support/gateway.js';
import { startModelStandIn, type Turn } from '../../support/model-stand-in.js';
import { startHookline } from '../../support/processes.js';
import { hasProgram } from '../../support/programs.js';
import { scratchFolder } from '../../support/scratch.js';
import { startSite } from '../../support/site.js';
import { openXterm } from '../../support/x11-windows.js';

// The real command, link, gateway and worker. Only the model and the editor are stand-ins.
const gateway = useGateway({ services: ['api', 'agent-worker'] });
const canRun = hasDisplay && hasProgram('chromium');

/** A call for the model to make, or a function of the results so far that gives one. */
type Step = [name: string, input: object];
type Steps = (Step | ((results: string[]) => Step | Promise<Step>))[];

async function pairedAgent(options: string[], env: Record<string, string | undefined>) {
  const tenant = await gateway.addTenant();
  const get = async (path: string) => (await tenant.request('GET', `/v1/${path}`)).body;
  async function post(path: string, body: object) {
    const answer = await tenant.request('POST', `/v1/${path}`, body);
    expect(answer.status, answer.text).toBeLessThan(300);
    return answer.body;
  }
  const state = ['--state-dir', scratchFolder('state')];
  const { code } = await post('devices/pairings', {});
  const agent = startHookline({ args: ['desktop', '--url', gateway.url, '--pair', code, ...state, ...options], env });
  onTestFinished(async () => void (await agent.stop()));
  const [, deviceId] = await agent.printed(/as device (\S+)\n/);
  return {
    get,
    context: () => get(`devices/${deviceId}/context`),
    history: () => get(`devices/${deviceId}/context/history?limit=100`),
    async command(...args: string[]) {
      const command = startHookline({ args: ['desktop', ...args, ...state], env });
      expect((await command.exited).code, command.output()).toBe(0);
    },
    /** Gives each call's result as the model got it. */
    async run(steps: Steps, sight: Turn = {}) {
      let results: string[] = [];
      const model = await startModelStandIn(async ({ tools, turn, toolResults }): Promise<Turn> => {
        if (tools.length === 0) return sight;
        results = toolResults.map(({ text }) => text);
        const step = steps[turn];
        if (!step) return { text: 'Done.' };
        const [name, input] = typeof step === 'function' ? await step(results) : step;
        return { toolCalls: [{ name, input }] };
      });
      await post('connections', model.connection('anthropic', 'model'));
      const tools = ['file_*', 'shell_*', 'editor_*', 'browser_*', 'desktop_*', 'vision_*'];
      await post('agents', { name: 'aide', connection: 'model', model: model.model, tools });
      const { id } = await post('runs', { agent: 'aide', input: 'Go.', deviceId });
      expect(await get(`runs/${id}?wait=60`)).toMatchObject({ status: 'succeeded' });
      return results;
    },
  };
}

test('a run reads no credential file in an allowed folder but those that the user allowed', async () => {
  const project = realpathSync(scratchFolder('project'));
  for (const name of ['.env', '.env.example', '.npmrc']) writeFileSync(join(project, name), `made-up in ${name};`);
  const steps: Steps = [
    ['file_read', { path: '.env' }],
    ['file_search', { query: 'made-up' }],
    ['file_read', { path: '.npmrc' }],
  ];
  const closed = await pairedAgent(['--allow-dir', project], { DISPLAY: undefined });
  const results = await closed.run(steps);
  expect(results[0]).toContain('--allow-credentials');
  const seen = JSON.stringify([results, await closed.get('events?limit=100')]);
  expect(new Set(seen.match(/made-up in [.\w]+/g))).toEqual(new Set(['made-up in .env.example']));

  const options = ['--allow-dir', project, '--allow-credentials', join(project, '.env')];
  const [allowed, , other] = await (await pairedAgent(options, { DISPLAY: undefined })).run(steps);
  expect([allowed, other]).toEqual([expect.stringContaining('made-up in .env;'), expect.stringContaining('refused')]);
});

test.skipIf(!canRun)(
  'with no display, a run uses the shell, the editor and a browser of its own',
  async () => {
    const home = realpathSync(scratchFolder('home'));
    const [work, bin] = [join(home, 'work'), join(home, 'bin')];
    for (const folder of [work, bin]) mkdirSync(folder);
    writeFileSync(join(bin, 'code'), '#!/bin/sh\necho "$@" >"$0.args"\n');
    chmodSync(join(bin, 'code'), 0o755);
    const site = await startSite({ '/': '<title>Start</title><a href="/next">Onwards</a>' });
    onTestFinished(() => site.stop());
    const allowed = ['--allow-dir', work, '--allow-shell', '--allow-editor', '--allow-browser', '--allow-desktop'];
    const device = await pairedAgent(allowed, { DISPLAY: undefined, PATH: `${bin}:${process.env.PATH}` });

    const results = await device.run([
      ['shell_run', { command: 'echo héllo | tee made.txt' }],
      ['editor_open', { path: 'made.txt', line: 3, editor: 'vscode' }],
      ['browser_navigate', { url: site.url }],
      ['browser_read', {}],
      (seen) => ['browser_click', { ref: /Onwards\\?" \[ref=(\w+)/.exec(seen[3]!)?.[1] }],
      ['browser_screenshot', {}],
    ]);

    expect(results[0]).toContain('héllo');
    expect(readFileSync(join(bin, 'code.args'), 'utf8')).toBe(`--goto ${join(work, 'made.txt')}:3:1\n`);
    expect(site.visits).toContain('/next');
    expect(results[5]).toContain('image/jpeg');
    expect((await device.get('events?type=sandbox.create')).items).toHaveLength(1);
    expect(Object.keys((await device.get('devices')).items[0].unavailable)).toEqual(['windows', 'desktop']);
  },
  120_000,
);

test.skipIf(!canRun)(
  'a run clicks what it saw, also after a pause, and no window shows it a page that is denied by its address',
  async () => {
    const [display, site] = await Promise.all([
      startDisplay({ width: 2732, height: 1536 }),
      startSite({ '/bank': '<title>Savings &amp; loans</title>' }),
    ]);
    onTestFinished(() => display.stop().then(() => site.stop()));
    const notes = await openXterm(display, { title: 'Notes', x: 2200, y: 1100 });
    const chromium = await startChromium({ url: `${site.url}/news`, display: display.name });
    onTestFinished(() => chromium.stop());
    const device = await pairedAgent(
      ['--allow-desktop', '--allow-vision', '--devtools', chromium.devToolsUrl, '--deny-title', '/bank'],
      { DISPLAY: display.name, XAUTHORITY: display.env.XAUTHORITY },
    );
    const prompt = async (): Promise<string> => (await device.context()).prompt;
    const pointer = async () => /x:(\d+) y:(\d+)/.exec(await display.run('xdotool', 'getmouselocation'))!.slice(1, 3);
    await device.command('watch', 'desktop');
    await expect.poll(prompt).toContain('news');
    await chromium.open(`${site.url}/bank`);
    await display.run('xdotool', 'search', '--sync', '--name', 'Savings');
    await expect.poll(prompt).not.toContain('"type":"browser"');

    let clicked: string[] = [];
    const results = await device.run(
      [
        ['desktop_list_windows', {}],
        ['desktop_type', { text: 'a' }],
        ['desktop_screenshot', {}],
        async () => {
          await device.command('pause');
          await device.command('resume');
          return ['desktop_click', { x: 1200, y: 650 }];
        },
        async () => {
          clicked = await pointer();
          return ['vision_find', { description: 'the red window' }];
        },
        (seen) => ['desktop_click', { x: Number(/"x":(\d+)/.exec(seen[4]!)?.[1]), y: 1201 }],
        ['desktop_type', { text: 'Grüße' }],
      ],
      { json: { found: true, x: 1150, y: 600, note: 'red' } },
    );

    expect([results[0]!.includes('Notes'), results[0]!.includes('Savings')]).toEqual([true, false]);
    expect(results[1]).toContain('deny list');
    expect([clicked, await pointer()]).toEqual([
      ['2401', '1301'],
      ['2301', '1201'],
    ]);
    await expect.poll(() => notes.typed()).toBe('Grüße');
    const history = JSON.stringify(await device.history());
    expect([history.includes('news'), history.includes('Savings')]).toEqual([true, false]);
    await device.command('unwatch', 'desktop');
    await expect.poll(prompt).not.toContain('Notes');
  },
  120_000,
);
