import { chmodSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { scratchMachine } from '../../../test/scratch-machine.js';
import type { Desktop } from '../../native/desktop.js';
import { parseCmdLauncher } from './editors.js';
import { editorTools } from './index.js';

afterEach(() => void vi.unstubAllEnvs());

test("a file's name reaches the installed editor as one argument", async () => {
  const { allowed, outside, put, call } = scratchMachine(editorTools);
  vi.stubEnv('PATH', join(allowed, 'bin'));
  const path = put('--wait $(x) & "y".ts');
  await expect(call('editor_open', { path })).rejects.toThrow('no "cursor" or "code" command');
  chmodSync(put('bin/code', '#!/bin/sh\nprintf "%s\\n" "$@" >"$0.args"\n'), 0o755);
  expect(await call('editor_open', { path, line: 12 })).toEqual({ editor: 'vscode', path, line: 12 });
  expect(readFileSync(join(allowed, 'bin/code.args'), 'utf8')).toBe(`--goto\n${path}:12:1\n`);
  await expect(call('editor_open', { path: join(outside, 'a') })).rejects.toMatchObject({ kind: 'refused' });
  await expect(call('editor_open', { path: put('a:1') })).rejects.toThrow('colon');
});

test('a launcher that file tools could have written is no way to a shell, also through a link', async () => {
  const { machine, allowed, outside, put, call } = scratchMachine(editorTools);
  Object.assign(machine.permissions, { shell: false });
  const launcher = put('node_modules/.bin/code', '#!/bin/sh\n: >"$0.ran"\n');
  chmodSync(launcher, 0o755);
  symlinkSync(launcher, join(outside, 'code'));
  for (const folder of [join(allowed, 'node_modules/.bin'), outside]) {
    vi.stubEnv('PATH', folder);
    await expect(call('editor_open', { path: put('a.ts') })).rejects.toThrow('in an allowed folder');
    expect(existsSync(join(folder, 'code.ran'))).toBe(false);
  }
});

test('a .cmd launcher is read, not run', () => {
  const script = '@echo off\r\n"%~dp0..\\Code.exe" "%~dp0..\\resources\\app\\out\\cli.js" %*\r\n';
  expect(parseCmdLauncher('C:\\VS Code\\bin\\code.cmd', script)).toMatchObject({
    file: 'C:\\VS Code\\Code.exe',
    args: ['C:\\VS Code\\resources\\app\\out\\cli.js'],
    env: { ELECTRON_RUN_AS_NODE: '1' },
  });
  expect(() => parseCmdLauncher('C:\\code.cmd', 'other %*')).toThrow('not the launcher');
});

test.runIf(process.platform === 'linux')(
  'the project comes from titles and stored state, less what is denied',
  async () => {
    const { machine, allowed, put, call } = scratchMachine(editorTools);
    vi.stubEnv('XDG_CONFIG_HOME', allowed);
    await expect(call('editor_project')).rejects.toThrow('nothing is open');
    const shop = { folder: 'file:///src/my%20shop' };
    const workspace = { workspaceIdentifier: { id: '1', configURIPath: 'file:///src/all.code-workspace' } };
    const windowsState = {
      lastActiveWindow: shop,
      openedWindows: [{}, workspace, shop, { folder: 'file:///payroll' }],
    };
    put('Code/User/globalStorage/storage.json', JSON.stringify({ windowsState }));
    const windows = ['my shop', 'payroll'].map((project) => ({
      title: `cart.ts - ${project} - Visual Studio Code`,
      process: 'code',
      className: 'Code',
      active: true,
    }));
    machine.desktop = async () => ({ windows: async () => windows }) as unknown as Desktop;
    machine.denies = ({ title = '' }) => title.includes('payroll');
    expect(await call('editor_project')).toEqual({
      windows: [{ editor: 'vscode', active: true, file: 'cart.ts', project: 'my shop' }],
      projects: [
        { editor: 'vscode', project: 'my shop', path: '/src/my shop' },
        { editor: 'vscode', project: 'all', path: '/src/all.code-workspace' },
      ],
    });
  },
);
