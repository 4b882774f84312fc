import { expect, test } from 'vitest';
import { denyList } from './deny-list.js';

test.each([
  ['signal', { process: 'signal-desktop' }],
  [' ＳＩＧＮＡＬ ', { displayName: 'Signal' }],
  ['slack，signal', { className: 'Signal' }],
  ['C:\\Apps\\Signal.exe', { process: 'Signal' }],
  ['Signal Desktop', { process: 'signal-desktop' }],
  ['微信', { displayName: '微信' }],
])('--deny-app %s denies %o', (typed, subject) => {
  const denies = denyList({ apps: [typed], defaults: false });
  expect([denies(subject), denies({ process: 'code', title: 'signal.ts' })]).toEqual([true, false]);
});

test.each([
  ['my bank', { title: 'ＭＹ\u3000 Ba\u200bnk: login' }],
  ['straße', { title: 'STRASSE' }],
  ['ΟΔΟΣ', { title: 'οδοστρωμα' }],
  ['istanbul', { title: 'İSTANBUL' }],
  ['*pay*2026*', { title: 'Payroll for 2026' }],
  ['bank.example', { title: 'Home', url: 'https://BANK.example/' }],
  ['工资', { url: 'https://a.example/100%/%E5%B7%A5%E8%B5%84' }],
  ['(a+', { title: 'x (A+ y' }],
])('--deny-title %s denies %o', (typed, subject) => {
  const denies = denyList({ titles: [typed], defaults: false });
  expect([denies(subject), denies({ title: '2026 pay' })]).toEqual([true, false]);
});

test('password managers are denied unless the user says otherwise', () => {
  const managers = [{ process: 'keepassxc' }, { displayName: 'Proton Pass' }, { url: 'chrome://password-manager/' }];
  expect(managers.map(denyList({ defaults: true }))).toEqual([true, true, true]);
  expect(managers.map(denyList({ defaults: false }))).toEqual([false, false, false]);
  expect(denyList({ defaults: true })({ process: 'chromium', title: 'How KeePass works' })).toBe(false);
});

test('an empty entry is refused', () => {
  expect(() => denyList({ apps: [' , '], defaults: true })).toThrow('--deny-app is empty');
  expect(() => denyList({ titles: [''], defaults: true })).toThrow('--deny-title is empty');
});
