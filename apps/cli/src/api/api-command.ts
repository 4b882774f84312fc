import { Command } from 'commander';

export const DEFAULT_URL = 'http://127.0.0.1:4665';

export interface ApiOptions {
  tenant?: string;
}

/** A command that calls the API, with the option and help that all such commands share. */
export function apiCommand(name: string): Command {
  return new Command(name)
    .option('--tenant <id>', 'with the admin key: the id or externalId of the tenant to act as')
    .addHelpText(
      'after',
      `\nHOOKLINE_API_KEY is the key, and HOOKLINE_URL the address (default ${DEFAULT_URL}).\nIn the folder where Hookline is running, neither is needed.`,
    );
}

/** For the end of a command's help. */
export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}
