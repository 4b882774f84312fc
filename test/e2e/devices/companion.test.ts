import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { type OutgoingHttpHeaders, request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { openDesktop, openNativeUi } from '../../../apps/desktop-agent/src/native/open.js';
import type { Desktop } from '../../../apps/desktop-agent/src/native/desktop.js';
import { companionOn } from '../../support/companion.js';
import { expectAccessible, type Page } from '../../support/dashboard.js';
import { type Display, hasDisplay, startDisplay } from '../../support/display.js';
import { useGateway } from '../../support/gateway.js';
import { startModelStandIn, type Turn } from '../../support/model-stand-in.js';
import { startHookline } from '../../support/processes.js';
import { hasProgram } from '../../support/programs.js';
import { ANSWER, startScene } from '../../support/runs.js';
import { scratchFolder } from '../../support/scratch.js';
import { openXterm } from '../../support/x11-windows.js';

const TITLE = 'Hookline Companion';
const [INDIGO, AMBER, WHITE] = ['6366f1', 'f59e0b', 'ffffff'];
const gateway = useGateway();

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });

describe.skipIf(!hasDisplay || !['chromium', 'trayer'].every((name) => hasProgram(name)))('the companion', () => {
  let display: Display;
  let desktop: Desktop;
  beforeAll(async () => {
    display = await startDisplay({ width: 1280, height: 800 });
    desktop = await openDesktop(display.env);
    display.start('trayer', '--edge bottom --align left --height 32 --SetPartialStrut true'.split(' '));
    await vi.waitUntil(async () => (await desktop.windows()).some(({ visible }) => visible), 20_000);
  });
  afterAll(async () => {
    await desktop.close();
    await display.stop();
  });

  const xdotool = (...words: (string | number)[]) => display.run('xdotool', ...words.join(' ').split(' '));
  const shown = async (title = TITLE) => (await desktop.windows()).find((each) => each.title === title && each.visible);
  const colourAt = async (x: number, y: number) =>
    (await desktop.capture({ x, y, width: 1, height: 1 })).pixels.subarray(0, 3).toString('hex');
  async function trayIcon(colour: string) {
    const { pixels } = await desktop.capture({ x: 0, y: 784, width: 64, height: 1 });
    return pixels.indexOf(colour, 0, 'hex') / 4;
  }
  async function photograph(name: string) {
    if (process.env.SCREENSHOTS)
      await display.run('import', '-window', 'root', join(process.env.SCREENSHOTS, `${name}.png`));
  }
  async function review(page: Page, name: string) {
    for (const colorScheme of ['dark', 'light'] as const) {
      await page.emulateMedia({ colorScheme });
      await expectAccessible(page);
      await photograph(`${name}-${colorScheme}`);
    }
  }
  /** Where it is on the screen. */
  async function middleOf(page: Page, name: string) {
    const box = (await button(page, name).boundingBox())!;
    const [width, height] = await page.evaluate<[number, number]>('[innerWidth, innerHeight]');
    const { bounds } = (await shown())!;
    const x = bounds.x + (bounds.width - width) / 2 + box.x + box.width / 2;
    return [x, bounds.y + bounds.height - height + box.y + box.height / 2].map(Math.round);
  }
  async function terminal(title: string, x: number, y: number) {
    const opened = await openXterm(display, { title, x, y, colour: `#${WHITE}` });
    onTestFinished(() => opened.close());
    return opened;
  }

  test('is summoned by its key, connects a window by a drag, frames it, and is run from the tray', async () => {
    const [log] = [await terminal('Build log', 60, 60), await terminal('Release notes', 60, 420)];
    const tenant = await gateway.addTenant();
    const { code } = (await tenant.request('POST', '/v1/devices/pairings', {})).body;
    const user = companionOn(display, gateway.url);
    const agent = user.start('--pair', code, '--name', 'Office laptop');
    const [, deviceId] = await agent.printed(/as device (\S+)\n/);
    const context = async () => {
      const { sources } = (await tenant.request('GET', `/v1/devices/${deviceId}/context`)).body;
      return Object.fromEntries(
        sources.flatMap(({ id, data, state }: any) => (state === 'connected' ? [[id, data]] : [])),
      );
    };
    const page = await user.page();
    await page.getByText('This device is not paired for chat').waitFor();
    await expect.poll(shown).toMatchObject({ active: true, bounds: { width: 400, height: 700 } });

    await xdotool('key alt+n');
    await expect.poll(shown).toBeUndefined();
    await xdotool('key alt+n');
    await expect.poll(shown).toMatchObject({ active: true });

    const dragToLog = async () => {
      await xdotool('mousemove', ...(await middleOf(page, 'Drag to a window')), 'mousedown 1');
      await page.getByText('Esc cancels').waitFor();
      await xdotool('mousemove 200 200');
      await expect.poll(() => colourAt(61, 200)).toBe(AMBER);
    };
    await dragToLog();
    await photograph('pointing');
    await xdotool('key Escape');
    await expect.poll(() => colourAt(62, 200)).toBe(WHITE);
    await xdotool('mouseup 1');
    await page.getByText('Nothing is shared').waitFor();
    await dragToLog();
    await xdotool('mouseup 1');
    await expect.poll(context).toMatchObject({ [`app:${log.id}`]: { title: 'Build log' } });
    await expect.poll(() => colourAt(62, 200)).toBe(INDIGO);

    await log.move(300, 80);
    await expect.poll(() => colourAt(302, 200)).toBe(INDIGO);
    expect(await colourAt(62, 200)).not.toBe(INDIGO);
    expect(await shown('Build log')).toMatchObject({ active: false });
    await xdotool('mousemove 302 200 click 1');
    await expect.poll(() => shown('Build log')).toMatchObject({ active: true });

    await button(page, 'Sharing').click();
    await page.getByRole('switch', { name: 'Release notes' }).click();
    await expect.poll(() => colourAt(62, 600)).toBe('10b981');
    await photograph('frames');
    await page.getByRole('switch', { name: 'Desktop' }).click();
    await page.getByLabel('Folder').fill(`"${scratchFolder('notes')}"`);
    await button(page, 'Add').click();
    await expect.poll(async () => Object.keys(await context())).toHaveLength(4);
    expect((await context()).desktop.windows.map(({ title }: any) => title)).toEqual(['Build log', 'Release notes']);
    await review(page, 'sharing');
    await page.getByRole('switch', { name: 'Release notes' }).click();
    await expect.poll(() => colourAt(62, 600)).toBe(WHITE);

    // The menu's items are the link's state, Show, Pause sharing and Quit.
    async function choose(colour: string, item: number) {
      await expect.poll(() => trayIcon(colour)).toBeGreaterThanOrEqual(0);
      await xdotool('mousemove', (await trayIcon(colour)) + 4, '784 click 3');
      const menu = async () => (await desktop.windows()).find(({ system, bounds }) => system && bounds.height > 50);
      await expect.poll(menu).toBeDefined();
      await photograph('tray');
      const { x, y, height } = (await menu())!.bounds;
      await xdotool('mousemove', x + 30, Math.round(y + (height * (item + 0.5)) / 4), 'click 1');
    }
    await choose('4f46e5', 2);
    await page.getByText('Paused: nothing is shared').waitFor();
    await expect.poll(() => colourAt(302, 200)).toBe(WHITE);
    await expect.poll(context).toEqual({});
    await button(page, 'Resume').click();
    await expect.poll(() => colourAt(302, 200)).toBe(INDIGO);

    const { id } = (await shown())!;
    await xdotool('windowsize', id, '440 560 windowmove', id, '780 40');
    const kept = join(user.folder, 'companion/window.json');
    await expect.poll(async () => (await shown())!.bounds.x).toBeLessThan(800);
    const { bounds } = (await shown())!;
    await expect.poll(() => JSON.parse(readFileSync(kept, 'utf8'))).toEqual(bounds);
    await xdotool('windowactivate --sync', id, 'key alt+F4');
    await expect.poll(shown).toBeUndefined();
    const second = user.start();
    expect(await second.exited).toMatchObject({ code: 0 });
    expect(second.output()).toContain('already running');
    await expect.poll(shown).toMatchObject({ bounds });
    expect(await context()).toHaveProperty([`app:${log.id}`]);

    await choose('4f46e5', 3);
    expect(await agent.exited).toMatchObject({ code: 0 });
    await expect.poll(shown).toBeUndefined();
    expect(await colourAt(302, 200)).toBe(WHITE);
    expect(user.faults).toEqual([]);
  }, 120_000);

  test('chats, keeps runs and other callers out of its window, and goes when the agent is killed', async () => {
    const log = await terminal('Build log', 60, 60);
    const scene = await startScene(gateway);
    await scene.askBeforeCharging();
    const { code } = await scene.post('/v1/devices/pairings', { scopes: ['events', 'approve'] });
    const other = await openNativeUi(display.env);
    onTestFinished(() => other.close());
    await other.registerHotkey({ modifiers: ['ctrl', 'alt'], key: 'h' }, () => {});
    const user = companionOn(display, gateway.url);
    const options = [
      '--hotkey',
      'ctrl-alt-h',
      '--allow-desktop',
      '--watch',
      'app:Build log',
      '--name',
      'Office laptop',
    ];
    const agent = user.start('--pair', code, ...options);
    await agent.printed(/Ctrl\+Alt\+H is taken by another program/);
    const page = await user.page();
    await page.getByText('Ctrl+Alt+H is taken by another program').waitFor();
    await expect.poll(() => colourAt(62, 200)).toBe(INDIGO);

    await page.getByText('Chat with clerk').waitFor();
    await page.keyboard.type('Pay for my order.\n');
    await page.getByText('It costs money').waitFor();
    await review(page, 'approval');

    const [x, y] = await middleOf(page, 'Approve');
    const plan = { goal: 'Approve the charge', steps: [{ title: 'Click Approve', description: 'In the window.' }] };
    let results: string[] = [];
    const model = await startModelStandIn(({ tools, toolResults }): Turn => {
      if (!tools.includes('desktop_click')) return { json: plan };
      results = toolResults.map((result) => result.text);
      const toolCalls = [
        { name: 'desktop_click', input: { x, y } },
        { name: 'desktop_hotkey', input: { keys: 'Enter' } },
        { name: 'desktop_focus_window', input: { window: TITLE } },
      ];
      return results.length === 0 ? { toolCalls } : { text: 'I could not.' };
    });
    await scene.post('/v1/connections', model.connection('anthropic', 'second'));
    await scene.post('/v1/agents', { name: 'eager', connection: 'second', model: model.model, tools: ['desktop_*'] });
    const [, deviceId] = await agent.printed(/as device (\S+)\n/);
    await scene.run(await scene.start({ agent: 'eager', deviceId }), 30);
    expect(results).toEqual(
      ['Nothing was clicked', 'Nothing was pressed', 'No window matches'].map((words) =>
        expect.stringContaining(words),
      ),
    );
    expect(scene.count('tool charge')).toBe(0);

    await page.reload();
    await button(page, 'Approve').click();
    await page.getByText(ANSWER).waitFor();
    await photograph('answer');
    await page.getByLabel('Agent', { exact: true }).selectOption('eager');
    await button(page, 'Plan').click();
    await page.getByLabel('Message').fill('Go on.');
    await button(page, 'Send').click();
    await page.getByText('Click Approve').waitFor();
    await photograph('plan');
    await button(page, 'Confirm plan').click();
    await page.getByText('I could not.').waitFor();

    const { origin, port } = new URL(page.url());
    const token = await page.evaluate<string>('sessionStorage.token');
    const own = { origin, authorization: `Bearer ${token}` };
    const ask = (method: string, path: string, headers: OutgoingHttpHeaders, body?: string) =>
      new Promise<string>((resolve, reject) => {
        request(origin, { method, path, headers, agent: false }, (answer) =>
          resolve(text(answer).then((said) => `${answer.statusCode} ${said}`)),
        )
          .on('error', reject)
          .end(body);
      });
    const door = join(user.folder, 'companion/open.html');
    const ticket = /#([\w-]+)/.exec(readFileSync(door, 'utf8'))![1]!;
    const pause = '{"action":"pause"}';
    expect(await ask('GET', '/v1/me', own)).toMatch(/^200 .*"events"/);
    expect(await ask('GET', '/v1/me', {})).toMatch(/^401/);
    expect(await ask('GET', '/local/view', { authorization: `Bearer ${ticket}` })).toMatch(/^401/);
    expect(await ask('POST', '/local/token', { origin }, ticket)).toMatch(/^401 .*was used/);
    expect(await ask('GET', '/', { ...own, host: `rebound.example:${port}` })).toMatch(/^403 .*Host/);
    expect(await ask('POST', '/local/actions', { ...own, origin: 'http://site.example' }, pause)).toMatch(
      /^403 .*Origin/,
    );
    expect(await ask('POST', '/local/actions', { authorization: own.authorization }, pause)).toMatch(/^403 .*Origin/);
    expect(await ask('POST', '/local/actions', own, '{"action":"stop"}')).toMatch(/^400/);
    expect(await ask('POST', '/v1/runs', { ...own, 'content-length': 2 ** 21 })).toMatch(/^413/);
    for (const path of ['/v1/events', '/v1/agents/%2e%2e/warm', '/v1/runs/../events']) {
      expect(await ask('POST', path, own, '{}')).toMatch(/^404 .*companion has no route/);
    }
    expect(statSync(door).mode & 0o077).toBe(0);
    const commandLine = readFileSync(`/proc/${(await shown())!.pid}/cmdline`, 'utf8');
    expect([ticket, token].filter((secret) => commandLine.includes(secret))).toEqual([]);
    expect(user.faults).toEqual([]);

    await agent.kill();
    await expect.poll(shown).toBeUndefined();
    expect(await colourAt(62, 200)).toBe(WHITE);
    expect(log.typed()).toBe('');
  }, 120_000);

  test('pauses rather than share a window with no frame', async () => {
    const log = await terminal('Build log', 60, 60);
    const tenant = await gateway.addTenant();
    const { code } = (await tenant.request('POST', '/v1/devices/pairings', {})).body;
    const user = companionOn(display, gateway.url);
    const agent = user.start('--pair', code, '--watch', 'app:Build log');
    const page = await user.page();
    await expect.poll(() => colourAt(62, 200)).toBe(INDIGO);

    // As xkill would, this ends the connection that drew the frame.
    const { x, y, width, height } = (await shown('Build log'))!.bounds;
    const children = await display.run('xwininfo', '-root', '-children');
    const frame = children.split('\n').find((line) => line.includes(`${width}x${height}+${x}+${y}`))!;
    await xdotool('windowkill', /0x\w+/.exec(frame)![0]);
    await log.move(300, 80);
    await agent.printed(/The frames cannot be drawn .* so sharing is paused/);
    await page.getByText('Paused: nothing is shared').waitFor();
    await page.getByText('The frames cannot be drawn').waitFor();
  }, 60_000);

  test('says why it cannot start', async () => {
    const folder = scratchFolder('state');
    const broken = join(folder, 'broken');
    writeFileSync(broken, '#!/bin/sh\necho no sandbox here >&2\n', { mode: 0o755 });
    const tenant = await gateway.addTenant();
    const { code } = (await tenant.request('POST', '/v1/devices/pairings', {})).body;
    async function refusal(DISPLAY: string, ...args: string[]) {
      const started = startHookline({
        args: ['desktop', '--companion', '--url', gateway.url, '--pair', code, '--state-dir', folder, ...args],
        env: { DISPLAY, XAUTHORITY: display.env.XAUTHORITY },
      });
      expect((await started.exited).code).toBeGreaterThan(0);
      return started.stderr();
    }
    expect(await refusal('')).toContain('There is no display');
    expect(await refusal(display.name, '--hotkey', 'n')).toContain('add Ctrl, Alt or Meta');
    expect(await refusal(display.name, '--browser-path', join(folder, 'absent'))).toContain('was not found');
    expect(await refusal(display.name, '--browser-path', broken)).toContain('opened no window (no sandbox here)');
  });
});
