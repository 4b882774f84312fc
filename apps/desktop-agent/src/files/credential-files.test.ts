import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchMachine } from '../../test/scratch-machine.js';
import { editorTools } from '../tools/editor/index.js';
import { fileTools } from '../tools/file/index.js';

const TOOLS = { ...fileTools, tools: [...fileTools.tools, ...editorTools.tools] };
const REFUSED = { kind: 'refused', message: expect.stringContaining('--allow-credentials') };
const KEY = `-----BEGIN ${'OPENSSH'} PRIVATE KEY-----\nmade-up\n`;

test.each<[string, string?]>([
  ...`.env .ENV a/.env.production .env.local.bak prod.env .envrc id_ed25519 tls/server.KEY .npmrc .netrc .aws/config
      .config/gcloud/a.db .kube/config .docker/config.json .git-credentials .ssh/known_hosts terraform.tfstate.backup
      .hookline/server.json data/secret-key`
    .split(/\s+/)
    .map((path): [string] => [path]),
  ['deploy', KEY],
  ['project-1.json', JSON.stringify({ type: 'service_account', private_key: KEY })],
  ['.git/config', '[remote "origin"]\n\turl = https://me:made-up@git.example/a.git\n'],
])('no tool reads, changes or moves %s', async (path, content = 'made-up') => {
  const { allowed, put, call } = scratchMachine(TOOLS);
  const fullPath = put(path, content);
  put('notes.txt');
  symlinkSync(fullPath, join(allowed, 'link'));
  for (const [name, input] of [
    ['file_read', { path }],
    ['file_read', { path: 'link' }],
    ['file_search', { path, query: 'made-up' }],
    ['file_edit', { path, oldText: 'made-up', newText: 'a' }],
    ['file_write', { path: 'link', content: 'a' }],
    ['file_move', { path, to: 'plain.txt' }],
    ['file_move', { path: 'notes.txt', to: path, overwrite: true }],
    ['file_delete', { path }],
    ['editor_open', { path }],
  ] as const) {
    await expect(call(name, input), name).rejects.toMatchObject(REFUSED);
  }
  const found = await call('file_search', { query: 'made-up', includeIgnored: true });
  expect(found).toEqual({ matches: [], credentialFilesSkipped: 1 });
  expect(readFileSync(fullPath, 'utf8')).toBe(content);
});

test('a folder cannot be renamed or deleted to get round it, and a link counts by its name', async () => {
  const { allowed, put, call } = scratchMachine(TOOLS);
  for (const path of ['.docker/config.json', 'app/deep/.env', 'new/config.json', 'db/postgres-password']) put(path);
  symlinkSync(put('settings'), join(allowed, '.env'));
  for (const [name, input] of [
    ['file_move', { path: '.docker', to: 'plain' }],
    ['file_move', { path: 'new', to: 'app/.docker' }],
    ['file_delete', { path: 'app', recursive: true }],
    ['file_read', { path: '.env' }],
    ['file_read', { path: put('db/postgres/base/1') }],
    ['file_write', { path: 'new/.npmrc', content: '' }],
  ] as const) {
    await expect(call(name, input), JSON.stringify(input)).rejects.toMatchObject(REFUSED);
  }
  expect(existsSync(join(allowed, 'app/deep/.env'))).toBe(true);
});

test('templates, public keys and source files with such names are ordinary files', async () => {
  const { put, call } = scratchMachine(TOOLS);
  const paths =
    '.env.example .env.local.sample id_rsa.pub src/env.ts src/credentials/key.ts .env/bin/python .git/config';
  for (const path of paths.split(' ')) expect(await call('file_read', { path: put(path, 'a') }), path).toBe('a');
  expect(await call('file_read', { path: put('a.test.ts', `const key = \`${KEY}\``) })).toContain('made-up');
  put('node_modules/a/test.pem');
  await call('file_delete', { path: 'node_modules', recursive: true });
  await call('file_move', { path: 'src', to: 'lib' });
});

test('the user can allow one file, or all under a folder', async () => {
  const { machine, allowed, put, call } = scratchMachine(TOOLS);
  put('.npmrc', 'b');
  machine.permissions.credentials = [put('.env', 'a')];
  expect(await call('file_read', { path: '.env' })).toBe('a');
  await expect(call('file_read', { path: '.npmrc' })).rejects.toMatchObject(REFUSED);
  machine.permissions.credentials = [allowed];
  expect(await call('file_read', { path: '.npmrc' })).toBe('b');
});
