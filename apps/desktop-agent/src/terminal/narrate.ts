import { type CallFrame, oneLine } from '#contracts';
import type { DesktopAgent } from '../agent.js';
import { linkLine, pauseLine, say, sourceLine, summaryLines } from './lines.js';

const MAX_VALUE = 1000;
const MAX_LINE = 4000;

/** Prints the current status, and then every change and every call. */
export function narrate(agent: DesktopAgent): void {
  const tell = (line: string): void => say(`${new Date().toTimeString().slice(0, 8)} ${line}`);
  let last = agent.status();
  say(...summaryLines(last));
  agent.on('change', () => {
    const [before, now] = [last, agent.status()];
    last = now;
    if (now.link.state === 'stopped') return;
    if (linkLine(now.link) !== linkLine(before.link)) tell(linkLine(now.link));
    if (now.paused !== before.paused) tell(pauseLine(now.paused));
    const told = new Set(before.sources.map(sourceLine));
    const gone = before.sources.filter(({ id }) => !now.sources.some((source) => source.id === id));
    for (const { id } of gone) tell(sourceLine({ id, state: 'disconnected' }));
    for (const source of now.paused ? [] : now.sources) {
      if (source.state !== 'connecting' && !told.has(sourceLine(source))) tell(sourceLine(source));
    }
  });
  agent.on('call', (call) => tell(callLine(call)));
  agent.on('result', ({ tool }, { error }) => error && tell(`${tool} failed: ${oneLine(error.message, MAX_VALUE)}`));
}

/** Each value is cut by itself, so that a long one does not hide the path or command after it. */
function callLine({ tool, input, runId }: CallFrame): string {
  const cut = (text: string, max: number): string =>
    text.length > max ? `${text.slice(0, max)}… (${text.length - max} more characters)` : text;
  return `${tool} ${cut(input.mapStrings((text) => cut(text, MAX_VALUE)).minified(), MAX_LINE)} for ${runId}`;
}
