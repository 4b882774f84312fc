import { expect, test } from 'vitest';
import { identifyApp } from './apps.js';
import { parseEditorTitle } from './editor-title.js';

test.each([
  ['code', '● app.ts - my-shop - Visual Studio Code', 'app.ts', 'my-shop'],
  ['Code', 'a - b.md - shop - v2 (Workspace) - Visual Studio Code [Administrator]', 'a - b.md', 'shop - v2'],
  ['code', 'main.go - api [SSH: build] - Visual Studio Code - Insiders', 'main.go', 'api'],
  ['code', '欢迎 - 商店 - Visual Studio Code', undefined, '商店'],
  ['code', 'notes.txt - Visual Studio Code', 'notes.txt', undefined],
  ['code', 'Visual Studio Code', undefined, undefined],
  ['Cursor', 'shop - Cursor', undefined, 'shop'],
  ['cursor', '.env - next.js - Cursor', '.env', 'next.js'],
  ['idea64', 'my-shop – Order.java [core]', 'Order.java', 'my-shop'],
  ['pycharm', 'shop [~/shop] - .../a - b.py - PyCharm', 'a - b.py', 'shop'],
  ['goland', 'Welcome to GoLand', undefined, undefined],
  ['devenv', 'Shop (Running) - Program.cs* - Microsoft Visual Studio', 'Program.cs', 'Shop'],
  ['sublime_text', '~/shop/a.py • (shop) - Sublime Text (UNREGISTERED)', '~/shop/a.py', 'shop'],
  ['notepad++', '*C:\\shop\\a.txt - Notepad++', 'C:\\shop\\a.txt', undefined],
  ['gvim', 'a.c + (~/shop) - GVIM', 'a.c', 'shop'],
  ['firefox', 'a.ts - shop - Visual Studio Code', undefined, undefined],
])('%s: %s', (process, title, file, project) => {
  const { displayName } = identifyApp({ process, className: '' });
  expect(parseEditorTitle({ displayName, title })).toEqual({ file, project });
});

test.each([
  ['java', 'jetbrains-idea', 'IntelliJ IDEA', 'ide'],
  ['Weixin', 'Qt51514QWindowIcon', 'WeChat', 'communication'],
  ['gimp-2.10', 'Gimp-2.10', 'GIMP', 'design'],
  ['python3.11', 'Meld', 'Meld', 'other'],
  ['constructor', 'Window', 'constructor', 'other'],
])('%s with the class %s is %s', (process, className, displayName, type) => {
  expect(identifyApp({ process, className })).toEqual({ displayName, type });
});
