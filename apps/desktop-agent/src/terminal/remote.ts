import { resolve } from 'node:path';
import { CommandError } from '#contracts/command';
import { sendToAgent } from '../control/client.js';
import type { ControlRequest } from '../control/requests.js';
import { expandHome } from '../files/paths.js';
import { resolveStateFolder } from '../setup/state-folder.js';
import { linkLine, pauseLine, printLines, sourceLine, summaryLines } from './output.js';

/** Sends a command to the running agent, and prints its answer. */
export async function runRemote(
  request: ControlRequest,
  options: { stateDir?: string; json?: boolean },
): Promise<void> {
  const { command } = request;
  const answer = await sendToAgent(resolveStateFolder(options.stateDir), {
    command,
    sources: request.sources?.map(withAbsolutePath),
  });
  const { status, sources = [], windows, errors = [] } = answer;
  if (options.json) return printLines(JSON.stringify(windows ?? status));
  if (command === 'status') printLines(linkLine(status.link), ...summaryLines(status));
  if (windows) printLines(...windows.map(({ id, displayName, title }) => `app:${id}  ${displayName}  ${title}`));
  if (windows?.length === 0) printLines('No window is open.');
  printLines(...sources.map(sourceLine));
  if (command === 'pause' || command === 'resume' || (command === 'watch' && status.paused))
    printLines(pauseLine(status.paused));
  if (errors.length > 0) throw new CommandError(errors.join('; '));
  if (sources.some(({ state }) => state === 'error')) process.exitCode = 1;
}

/** Makes a `file:` source's path absolute, because the agent's working folder differs from this command's. */
function withAbsolutePath(source: string): string {
  const folder = /^\s*file\s*[:：](.*)$/is.exec(source)?.[1]?.trim();
  return folder ? `file:${resolve(expandHome(folder))}` : source;
}
