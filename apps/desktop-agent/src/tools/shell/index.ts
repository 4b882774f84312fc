import { stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { Integer, Text } from '#contracts';
import { expandHome } from '../../files/paths.js';
import type { Machine } from '../../machine.js';
import { defineTool, ToolFailure, type ToolGroup } from '../tool.js';
import { MAX_OUTPUT, outputDecoder, runCommand, SHELL } from './run-command.js';

const DEFAULT_SECONDS = 60;
const MAX_SECONDS = 600;
/** An error's message holds 4,000 characters. */
const TIMEOUT_OUTPUT_LENGTH = 1700;

class ShellInput {
  @Text({ description: 'The command line.', min: 1, max: process.platform === 'win32' ? 8000 : 30_000 })
  command!: string;

  @Text({ description: 'The folder to run it in.', max: 4096, optional: true })
  cwd?: string;

  @Integer({ description: 'When to end it.', min: 1, max: MAX_SECONDS, default: DEFAULT_SECONDS })
  timeoutSeconds?: number;
}

function startFolder({ permissions }: Machine): string {
  return permissions.folders[0] ?? homedir();
}

const runTool = defineTool({
  name: 'shell_run',
  description: (machine) =>
    `Runs a command with ${SHELL} on the user's computer (${process.platform}), in ${startFolder(machine)} unless told otherwise. ` +
    'It has no input and no terminal, and must not leave anything running in the background. ' +
    `Of stdout and of stderr, the first and last ${MAX_OUTPUT / 2} characters are kept.`,
  input: ShellInput,
  readOnly: false,
  timeoutMs: (MAX_SECONDS + 10) * 1000,
  async run({ command, cwd = '.', timeoutSeconds = DEFAULT_SECONDS }, { machine, signal }) {
    const folder = resolve(startFolder(machine), expandHome(cwd));
    const stats = await stat(folder).catch(() => undefined);
    if (!stats?.isDirectory()) throw new ToolFailure('not_found', `there is no folder ${cwd} to run it in`);
    const decoder = await outputDecoder();
    signal.throwIfAborted();
    const timeout = AbortSignal.timeout(timeoutSeconds * 1000);
    const ending = await runCommand(command, folder, AbortSignal.any([signal, timeout]), decoder);
    signal.throwIfAborted();
    if (!timeout.aborted || ending.exitCode === 0) return { output: ending };
    const [stdout, stderr] = [ending.stdout, ending.stderr].map((text) =>
      text.slice(-TIMEOUT_OUTPUT_LENGTH).toWellFormed(),
    );
    throw new ToolFailure(
      'timeout',
      `the command was ended after ${timeoutSeconds} s\nLast of stdout:\n${stdout}\nLast of stderr:\n${stderr}`,
    );
  },
});

export const shellTools: ToolGroup = {
  name: 'shell',
  tools: [runTool],
  isAllowed: ({ permissions }) => permissions.shell,
};
