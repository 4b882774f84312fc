import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gatewayAddress } from '#contracts';

const FILE = 'server.json';

export interface LocalServer {
  url: string;
  dataDir: string;
  key(name: 'api' | 'admin'): string | undefined;
}

/** Says in the data folder where its server listens, and gives what takes that back. */
export function announceServer(dataDir: string, url: string): () => Promise<void> {
  const file = join(dataDir, FILE);
  const text = `${JSON.stringify({ url, pid: process.pid })}\n`;
  writeFileSync(file, text);
  return async () => {
    if (textOf(file) === text.trim()) rmSync(file, { force: true });
  };
}

/** The server that runs on this folder's data, unless `target` is another: its keys must go to no other address. */
export function localServer(env: NodeJS.ProcessEnv, target?: string): LocalServer | undefined {
  const dataDir = resolve(env.HOOKLINE_DATA_DIR?.trim() || '.hookline');
  const url = announcedUrl(dataDir);
  if (!url || !isLoopback(url)) return undefined;
  if (target && target.replace('//localhost:', `//${new URL(url).hostname}:`) !== url) return undefined;
  return { url, dataDir, key: (name) => textOf(join(dataDir, `${name}-key`)) };
}

export function isLoopback(url: string): boolean {
  return /^(localhost|\[::1\]|127(\.\d+){3})$/.test(new URL(url).hostname);
}

function announcedUrl(dataDir: string): string | undefined {
  try {
    const { url, pid } = JSON.parse(textOf(join(dataDir, FILE)) ?? '') as { url: string; pid: number };
    // Throws if that process is gone, when its port may be another program's.
    process.kill(pid, 0);
    return gatewayAddress(url);
  } catch {
    return undefined;
  }
}

function textOf(file: string): string | undefined {
  try {
    return readFileSync(file, 'utf8').trim() || undefined;
  } catch {
    return undefined;
  }
}
