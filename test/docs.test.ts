import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../libs/platform/src/local/package-root.js';

const root = packageRoot();
const readme = join(root, 'README.md');
const pages = readdirSync(join(root, 'docs'), { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.md'))
  .map((name) => join(root, 'docs', name));

function proseOf(page: string) {
  return readFileSync(page, 'utf8').replaceAll(/^ *```.*?^ *```/gms, '');
}

function linksOf(page: string) {
  const links = proseOf(page)
    .replaceAll(/`[^`\n]*`/g, '')
    .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g);
  return [...links].map(([, path, anchor]) => ({ file: path ? join(dirname(page), path) : page, anchor }));
}

/** As GitHub makes them from headings. */
function anchorsOf(page: string) {
  return [...proseOf(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading!
      .toLowerCase()
      .replaceAll(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}

test('every link in the manual leads to a file, and to a heading that it has', () => {
  const broken = [readme, join(root, 'CHANGELOG.md'), join(root, 'CONTRIBUTING.md'), ...pages].flatMap((page) =>
    linksOf(page)
      .filter(({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor)))
      .map(({ file, anchor = '' }) => `${relative(root, page)} → ${relative(root, file)}#${anchor}`),
  );
  expect(broken).toEqual([]);
});

test('the README links to every page', () => {
  const linked = linksOf(readme).map(({ file }) => file);
  expect(pages.filter((page) => !linked.includes(page))).toEqual([]);
});
