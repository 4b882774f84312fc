import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';

/** Only such names are looked for, so no path leaves the folder. */
const BUILT_FILE = /^(assets\/)?[\w-][\w.-]{0,200}$/;
const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
};
/** The build compresses each file both ways. The smallest comes first. */
const SUFFIXES = { br: '.br', gzip: '.gz', identity: '' };

export interface BuiltFile {
  body: Buffer;
  type: string;
  encoding: string;
}

function accepts(acceptEncoding: string, encoding: string): boolean {
  return acceptEncoding.split(',').some((entry) => {
    const [name, weight] = entry.toLowerCase().replaceAll(' ', '').split(';q=');
    return name === encoding && Number(weight ?? 1) > 0;
  });
}

export async function readBuilt(folder: string, name: string, acceptEncoding = ''): Promise<BuiltFile | undefined> {
  const type = TYPES[extname(name)];
  if (!type || !BUILT_FILE.test(name)) return undefined;
  for (const [encoding, suffix] of Object.entries(SUFFIXES)) {
    if (suffix && !accepts(acceptEncoding, encoding)) continue;
    try {
      return { body: await readFile(join(folder, name + suffix)), type, encoding };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    }
  }
  return undefined;
}
