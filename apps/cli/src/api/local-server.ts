import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { attempt, parseGatewayAddress } from '#contracts';

const SERVER_FILE = 'server.json';

export interface LocalServer {
  url: string;
  dataDir: string;
  key(name: 'api' | 'admin'): string | undefined;
}

/** Writes the server's address into its data folder, for other commands to find. Returns a function that removes it. */
export function announceServer(dataDir: string, url: string): () => Promise<void> {
  const file = join(dataDir, SERVER_FILE);
  const text = `${JSON.stringify({ url, pid: process.pid })}\n`;
  writeFileSync(file, text);
  return async () => {
    if (readOptionalFile(file) === text.trim()) rmSync(file, { force: true });
  };
}

/**
 * Finds the server that is running on this folder's data. Returns undefined if `target` is a different address, because
 * the keys in the data folder must never be sent anywhere else.
 */
export function findLocalServer(env: NodeJS.ProcessEnv, target?: string): LocalServer | undefined {
  const dataDir = resolve(env.HOOKLINE_DATA_DIR?.trim() || '.hookline');
  const url = readAnnouncedUrl(dataDir);
  if (!url || !isLoopback(url)) return undefined;
  if (target && target.replace('//localhost:', `//${new URL(url).hostname}:`) !== url) return undefined;
  return { url, dataDir, key: (name) => readOptionalFile(join(dataDir, `${name}-key`)) };
}

export function isLoopback(url: string): boolean {
  return /^(localhost|\[::1\]|127(\.\d+){3})$/.test(new URL(url).hostname);
}

function readAnnouncedUrl(dataDir: string): string | undefined {
  return attempt(() => {
    const { url, pid } = JSON.parse(readOptionalFile(join(dataDir, SERVER_FILE)) ?? '') as { url: string; pid: number };
    // Throws if the server's process has ended, in which case another program may have its port.
    process.kill(pid, 0);
    return parseGatewayAddress(url);
  });
}

function readOptionalFile(file: string): string | undefined {
  return attempt(() => readFileSync(file, 'utf8').trim()) || undefined;
}
