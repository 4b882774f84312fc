import { agentCommand } from './agent.command.js';
import type { CommandKind } from './command-kind.js';
import { httpCommand } from './http.command.js';
import { scriptCommand } from './script.command.js';
import { speechCommand } from './speech.command.js';
import { textCommand } from './text.command.js';

/** Every kind of command. Validation and the OpenAPI document follow from this list. */
export const COMMAND_KINDS: readonly CommandKind[] = [
  textCommand,
  scriptCommand,
  httpCommand,
  agentCommand,
  speechCommand,
];

export function getCommandKind(name: string): CommandKind {
  const kind = COMMAND_KINDS.find((candidate) => candidate.name === name);
  if (!kind) throw new Error(`this release has no kind of command "${name}"`);
  return kind;
}
