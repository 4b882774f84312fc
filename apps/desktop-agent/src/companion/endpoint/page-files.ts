import { readdir, readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Refusal } from '../../refusal.js';

const FOLDER = fileURLToPath(new URL('../../../../../companion', import.meta.url));
const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
};

export type PageFiles = ReadonlyMap<string, { type: string; bytes: Buffer }>;

/** Reads the page's files into a map by URL path. They are read up front, so no request ever reaches the disk. */
export async function readPageFiles(): Promise<PageFiles> {
  const names = await readdir(FOLDER, { recursive: true }).catch((): string[] => []);
  if (!names.includes('index.html')) throw new Refusal(`the companion's page is not in ${FOLDER}; run npm run build`);
  const files = new Map<string, { type: string; bytes: Buffer }>();
  for (const name of names) {
    const type = TYPES[extname(name)];
    const path = name === 'index.html' ? '/' : `/${name.replaceAll('\\', '/')}`;
    if (type) files.set(path, { type, bytes: await readFile(join(FOLDER, name)) });
  }
  return files;
}
