import { type CallFrame, oneLine, escapeControls } from '#contracts';
import type { AgentStatus, DesktopAgent, SourceStatus } from '../agent.js';
import type { LinkStatus } from '../link/link.js';

const MAX_VALUE = 1000;
const MAX_LINE = 4000;

/**
 * Escapes control characters, so that a title, a path or a model's arguments cannot control the terminal or fake a
 * line.
 */
export function printLines(...lines: string[]): void {
  for (const line of lines) process.stdout.write(`${escapeControls(line.replace(/[\r\n\t]+/g, ' '))}\n`);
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
  const reasons = Object.entries(unavailable).map(([part, why]) => `${part}: ${why}`);
  return [
    ...(paused ? [pauseLine(true)] : []),
    ...section('Shared', sources.map(sourceLine), 'nothing (see --watch)'),
    ...section('Allowed tools', groups, 'none (see --help)'),
    ...(reasons.length > 0 ? section('Cannot work here', reasons, '') : []),
  ];
}

function section(title: string, items: string[], ifEmpty: string): string[] {
  return items.length > 0 ? [`${title}:`, ...items.map((item) => `  ${item}`)] : [`${title}: ${ifEmpty}`];
}

/** Prints the current status, and then every change and every call. */
export function logActivity(agent: DesktopAgent): void {
  const log = (line: string): void => printLines(`${new Date().toTimeString().slice(0, 8)} ${line}`);
  let last = agent.status();
  printLines(...summaryLines(last));
  agent.on('change', () => {
    const [before, now] = [last, agent.status()];
    last = now;
    if (now.link.state === 'stopped') return;
    if (linkLine(now.link) !== linkLine(before.link)) log(linkLine(now.link));
    if (now.paused !== before.paused) log(pauseLine(now.paused));
    const logged = new Set(before.sources.map(sourceLine));
    const gone = before.sources.filter(({ id }) => !now.sources.some((source) => source.id === id));
    for (const { id } of gone) log(sourceLine({ id, state: 'disconnected' }));
    for (const source of now.paused ? [] : now.sources) {
      if (source.state !== 'connecting' && !logged.has(sourceLine(source))) log(sourceLine(source));
    }
  });
  agent.on('call', (call) => log(callLine(call)));
  agent.on('result', ({ tool }, { error }) => error && log(`${tool} failed: ${oneLine(error.message, MAX_VALUE)}`));
}

/** Each value is cut by itself, so that a long one does not hide the path or command after it. */
function callLine({ tool, input, runId }: CallFrame): string {
  const cut = (text: string, max: number): string =>
    text.length > max ? `${text.slice(0, max)}… (${text.length - max} more characters)` : text;
  return `${tool} ${cut(input.mapStrings((text) => cut(text, MAX_VALUE)).minified(), MAX_LINE)} for ${runId}`;
}
