import { printable } from '#contracts';
import type { AgentStatus, SourceStatus } from '../agent.js';
import type { LinkStatus } from '../link/link.js';

/**
 * Escapes control characters, so that a title, a path or a model's arguments cannot control the terminal or fake a
 * line.
 */
export function say(...lines: string[]): void {
  for (const line of lines) process.stdout.write(`${printable(line.replace(/[\r\n\t]+/g, ' '))}\n`);
}

export function linkLine({ state, url = 'the gateway', deviceId, reason }: LinkStatus): string {
  if (state === 'online') return `Connected to ${url} as device ${deviceId}`;
  if (state === 'offline') return `No link to ${url} (${reason}); trying again`;
  return state === 'connecting' ? `Connecting to ${url}` : 'Stopped';
}

export function sourceLine({ id, state, error }: SourceStatus): string {
  return `${id}: ${state}${error ? ` (${error})` : ''}`;
}

export function pauseLine(paused: boolean): string {
  return paused ? 'Paused: nothing is shared, and no tool runs' : 'Resumed';
}

export function summaryLines(status: AgentStatus): string[] {
  const { paused, sources, allowed, folders, credentials = [], unavailable } = status;
  const groups = allowed.map((group) => (group === 'file' ? `file, under ${folders.join(', ')}` : group));
  if (credentials.length > 0) groups.push(`credential files: ${credentials.join(', ')}`);
  const obstacles = Object.entries(unavailable).map(([part, why]) => `${part}: ${why}`);
  return [
    ...(paused ? [pauseLine(true)] : []),
    ...section('Shared', sources.map(sourceLine), 'nothing (see --watch)'),
    ...section('Allowed tools', groups, 'none (see --help)'),
    ...(obstacles.length > 0 ? section('Cannot work here', obstacles, '') : []),
  ];
}

function section(title: string, items: string[], ifEmpty: string): string[] {
  return items.length > 0 ? [`${title}:`, ...items.map((item) => `  ${item}`)] : [`${title}: ${ifEmpty}`];
}
