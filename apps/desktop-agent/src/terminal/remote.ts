import { resolve } from 'node:path';
import { askAgent } from '../control/client.js';
import type { ControlRequest } from '../control/requests.js';
import { expandHome } from '../files/path-rule.js';
import { Refusal } from '../refusal.js';
import { stateFolderOf } from '../setup/state-folder.js';
import { linkLine, pauseLine, say, sourceLine, summaryLines } from './lines.js';

/** Sends a command to the running agent, and prints its answer. */
export async function runRemote(
  request: ControlRequest,
  options: { stateDir?: string; json?: boolean },
): Promise<void> {
  const { command } = request;
  const answer = await askAgent(stateFolderOf(options.stateDir), { command, sources: request.sources?.map(fromHere) });
  const { status, sources = [], windows, errors = [] } = answer;
  if (options.json) return say(JSON.stringify(windows ?? status));
  if (command === 'status') say(linkLine(status.link), ...summaryLines(status));
  if (windows) say(...windows.map(({ id, displayName, title }) => `app:${id}  ${displayName}  ${title}`));
  if (windows?.length === 0) say('No window is open.');
  say(...sources.map(sourceLine));
  if (command === 'pause' || command === 'resume' || (command === 'watch' && status.paused))
    say(pauseLine(status.paused));
  if (errors.length > 0) throw new Refusal(errors.join('; '));
  if (sources.some(({ state }) => state === 'error')) process.exitCode = 1;
}

/** Makes a `file:` source's path absolute, because the agent's working folder differs from this command's. */
function fromHere(source: string): string {
  const folder = /^\s*file\s*[:：](.*)$/is.exec(source)?.[1]?.trim();
  return folder ? `file:${resolve(expandHome(folder))}` : source;
}
