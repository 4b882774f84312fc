import { existsSync, mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startChromium } from '../../support/chromium.js';
import { hasDisplay, startDisplay } from '../../support/display.js';
import { startGateway } from '../../support/gateway.js';
import { type Asked, startModelStandIn, type Turn } from '../../support/model-stand-in.js';
import { startHookline } from '../../support/processes.js';
import { hasProgram } from '../../support/programs.js';
import { scratchFolder } from '../../support/scratch.js';
import { startSite } from '../../support/site.js';
import { openXterm } from '../../support/x11-windows.js';

const PAGE = '<title>Harbour report</title><h1>Tides</h1><p>High water is at 17:42 today.</p>';

test.skipIf(!hasDisplay || !hasProgram('chromium'))(
  'a run sees the open page, reads it, and writes only in the allowed folder, across a restart of the api',
  async () => {
    const [gateway, display, site] = await Promise.all([
      startGateway({ services: ['api', 'agent-worker'], env: { HOOKLINE_DEVICE_WAIT_MS: '60000' } }),
      startDisplay(),
      startSite({ '/tides': PAGE }),
    ]);
    onTestFinished(async () => void (await Promise.all([gateway.stop(), display.stop()]).then(() => site.stop())));
    await openXterm(display, { title: 'Private diary' });
    await openXterm(display, { title: 'Build log' });
    const chromium = await startChromium({ url: `${site.url}/tides`, display: display.name });
    onTestFinished(() => chromium.stop());

    const tenant = await gateway.addTenant();
    const get = async (path: string) => (await tenant.request('GET', `/v1/${path}`)).body;
    async function post(path: string, body: object) {
      const answer = await tenant.request('POST', `/v1/${path}`, body);
      expect(answer.status, answer.text).toBeLessThan(300);
      return answer.body;
    }
    const home = realpathSync(scratchFolder('desktop'));
    const notes = join(home, 'notes');
    mkdirSync(notes);
    const { code } = await post('devices/pairings', {});
    const agent = startHookline({
      args: [
        ['desktop', '--url', gateway.url, '--pair', code, '--state-dir', join(home, 'state')],
        ['--watch', 'desktop', '--watch', 'browser', '--deny-title', 'DIARY', '--devtools', chromium.devToolsUrl],
        ['--allow-browser', '--allow-dir', notes],
      ].flat(),
      env: { DISPLAY: display.name, XAUTHORITY: display.env.XAUTHORITY },
    });
    onTestFinished(async () => void (await agent.stop()));
    const [, deviceId] = await agent.printed(/as device (\S+)\n/);
    const seen = async () => {
      const { sources } = await get(`devices/${deviceId}/context`);
      return Object.fromEntries(sources.map(({ id, data }: any) => [id, data]));
    };
    await expect.poll(seen).toMatchObject({
      browser: { url: `${site.url}/tides`, title: 'Harbour report' },
      desktop: { active: { type: 'browser', title: expect.stringContaining('Harbour report') } },
    });

    const asked: Asked[] = [];
    let apiIsDown!: () => void;
    const outage = new Promise<void>((resolve) => (apiIsDown = resolve));
    const model = await startModelStandIn(async (request): Promise<Turn> => {
      asked.push(request);
      if (request.turn === 0) return { toolCalls: [{ name: 'browser_read', input: {} }] };
      await outage;
      const content = /High water[^.]*\./.exec(request.toolResults[0]!.text)?.[0];
      const path = ['tides.txt', '../tides.txt'][request.turn - 1];
      return path ? { toolCalls: [{ name: 'file_write', input: { path, content } }] } : { text: 'Noted.' };
    });
    await post('connections', model.connection('anthropic', 'model'));
    await post('agents', { name: 'aide', connection: 'model', model: model.model, tools: ['browser_*', 'file_*'] });
    const run = await post('runs', { agent: 'aide', input: 'Note down what this page says.', deviceId });

    // The page has been read, and the first write is asked for while there is no api.
    await expect.poll(() => asked).toHaveLength(2);
    await gateway.processes[0]!.stop();
    await agent.printed(/No link to/);
    apiIsDown();
    await gateway.start('api', { PORT: new URL(gateway.url).port });

    expect(await get(`runs/${run.id}?wait=50`)).toMatchObject({ status: 'succeeded', response: 'Noted.' });
    const prompt = JSON.stringify(asked[0]!.body);
    expect(['Harbour report', 'Build log', 'Private diary'].filter((title) => prompt.includes(title))).toEqual([
      'Harbour report',
      'Build log',
    ]);
    expect(readFileSync(join(notes, 'tides.txt'), 'utf8')).toBe('High water is at 17:42 today.');
    expect(asked.at(-1)!.toolResults[2]!.text).toContain('outside the allowed folders');
    expect(existsSync(join(home, 'tides.txt'))).toBe(false);
    expect(agent.output().match(/file_write \{"path":"tides.txt"/g)).toHaveLength(1);

    await chromium.open(`${site.url}/later`);
    await expect.poll(seen).toMatchObject({ browser: { title: 'later' } });
    await tenant.request('DELETE', `/v1/devices/${deviceId}`);
    expect([(await agent.exited).code, agent.stderr()]).toEqual([2, expect.stringContaining('deleted')]);
  },
  120_000,
);
