import { win32 } from 'node:path';
import { advapi32, type Handle, kernel32, user32 } from './bindings.js';

/** The only access right that is also granted on an elevated process. */
const PROCESS_QUERY_LIMITED_INFORMATION = 0x1000;
const TOKEN_QUERY = 0x8;
const TOKEN_ELEVATION = 20;
const LONGEST_PATH = 32_768;

const path = Buffer.alloc(LONGEST_PATH * 2);

/** 0 once the window is gone. */
export function pidOf(window: Handle): number {
  const pid = new Uint32Array(1);
  user32.GetWindowThreadProcessId(window, pid);
  return pid[0]!;
}

/** Empty if the process has ended or Windows denies access to it. */
export function programOf(pid: number): string {
  const file = withProcess(pid, (handle) => {
    const length = Uint32Array.of(LONGEST_PATH);
    if (!kernel32.QueryFullProcessImageNameW(handle, 0, path, length)) return '';
    return path.toString('utf16le', 0, length[0]! * 2);
  });
  return win32.basename(file ?? '').replace(/\.exe$/i, '');
}

/** Whether it runs as administrator, as far as Windows tells. */
export function isElevated(pid: number): boolean {
  const elevated = new Uint32Array(1);
  withProcess(pid, (handle) => {
    const opened = new BigInt64Array(1);
    if (!advapi32.OpenProcessToken(handle, TOKEN_QUERY, opened)) return;
    advapi32.GetTokenInformation(opened[0]!, TOKEN_ELEVATION, elevated, elevated.byteLength, new Uint32Array(1));
    kernel32.CloseHandle(opened[0]!);
  });
  return elevated[0] !== 0;
}

function withProcess<T>(pid: number, use: (handle: Handle) => T): T | undefined {
  const handle = kernel32.OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, pid);
  if (!handle) return undefined;
  try {
    return use(handle);
  } finally {
    kernel32.CloseHandle(handle);
  }
}
