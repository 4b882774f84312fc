import { readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename } from 'node:path';
import type { XConnection } from './connection.js';
import type { Done } from './protocol.js';

const PROCESS_ID = 2;

interface Resources {
  major: number;
  minor: number;
  QueryClientIds(specs: { client: number; mask: number }[], done: Done<{ value: number[] }[]>): void;
}

/** The process behind a window, if it runs on this computer. */
export async function ownerOf(x: XConnection, window: number): Promise<number | null> {
  // Ask the server first: the pid that a sandboxed program reports is from its own namespace.
  const resources = x.setup.isLocalSocket ? await x.extension<Resources>('res') : undefined;
  if (resources && (resources.major > 1 || resources.minor >= 2)) {
    const spec = { client: window, mask: PROCESS_ID };
    const ids = await x.ask<{ value: number[] }[]>((done) => resources.QueryClientIds([spec], done)).catch(() => []);
    if (ids[0]?.value[0]) return ids[0].value[0];
  }
  const [[pid], machine] = await Promise.all([
    x.numbers(window, '_NET_WM_PID'),
    x.property(window, 'WM_CLIENT_MACHINE'),
  ]);
  const host = machine.data.toString();
  return pid && (host === '' || host === hostname()) ? pid : null;
}

export function programOf(pid: number): string | undefined {
  // Only its own user may read where a process's `exe` leads; `comm` is cut to 15 bytes.
  return (
    attempt(() => basename(readlinkSync(`/proc/${pid}/exe`)).replace(/ \(deleted\)$/, '')) ??
    attempt(() => readFileSync(`/proc/${pid}/comm`, 'utf8').trim())
  );
}

function attempt(read: () => string): string | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
