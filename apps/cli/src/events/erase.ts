import { createInterface } from 'node:readline/promises';
import { escapeControls } from '#contracts';
import { CommandError } from '#contracts/command';
import { erasureSummary, NOT_ERASED } from '#contracts/display';
import type { Schemas } from '#sdk';
import { ApiClient } from '../api/api-client.js';
import type { ApiOptions } from '../commands/options.js';
import { type JsonOption, print, printJson } from '../output.js';

export type Erasable = 'user' | 'session' | 'event';

export interface EraseOptions extends ApiOptions, JsonOption {
  yes?: boolean;
}

export async function erase(what: Erasable, id: string, options: EraseOptions): Promise<void> {
  if (id.trim() === '') throw new CommandError(`the ${what}'s id is empty; say which ${what} to erase`);
  const api = new ApiClient(options);
  if (process.stdin.isTTY && !options.yes && !(await askToConfirm(`Erase the ${what} ${escapeControls(id)} for good?`)))
    throw new CommandError('nothing was erased');
  const answer = await api.call('DELETE', `/v1/${what}s/${encodeURIComponent(id)}`);
  if (options.json) return printJson(what === 'user' ? answer : { notErased: NOT_ERASED });
  const erased = what === 'user' ? (answer.value as Schemas['UserErasure']) : undefined;
  print(erased ? erasureSummary(erased) : `Erased the ${what}.`);
  print(['', 'This does not reach:', ...(erased?.notErased ?? NOT_ERASED).map((place) => `- ${place}`)].join('\n'));
}

async function askToConfirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return /^y(?:es)?$/i.test((await terminal.question(`${question} [y/N] `).catch(() => '')).trim());
  } finally {
    terminal.close();
  }
}
