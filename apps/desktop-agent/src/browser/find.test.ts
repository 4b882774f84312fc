import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratchMachine } from '../../test/scratch-machine.js';
import { browserCandidates, findBrowser } from './find.js';

test('PATH comes before the usual places, and the working folder is never searched', () => {
  const env = { PATH: '.;D:\\bin', PROGRAMFILES: 'C:\\Program Files' };
  const candidates = browserCandidates(undefined, { platform: 'win32', env });
  expect(candidates.slice(0, 2)).toEqual(['D:\\bin\\google-chrome.exe', 'D:\\bin\\google-chrome-stable.exe']);
  expect(candidates).toContain('C:\\Program Files\\Microsoft\\Edge\\Application\\msedge.exe');
  expect(browserCandidates(undefined, { platform: 'darwin', env: {} })[0]).toBe(
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  );
});

test('the browser that the user named is used, or said to be missing', () => {
  expect(findBrowser(process.execPath)).toBe(process.execPath);
  expect(() => findBrowser('no-such-browser')).toThrow('the browser "no-such-browser" was not found');
});

test('a browser that file tools can replace is started only where the shell is allowed too', () => {
  const { machine, put } = scratchMachine();
  const program = put('bin/chromium');
  chmodSync(program, 0o755);
  expect(findBrowser(program, machine.permissions)).toBe(program);
  expect(() => findBrowser(program, { ...machine.permissions, shell: false })).toThrow('in an allowed folder');
});
