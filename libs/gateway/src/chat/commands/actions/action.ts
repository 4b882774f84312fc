import { type CommandOutcome, type Filling, type Level, unknownPlaceholder } from '#chat';
import { invalidField, Json, type Shape } from '#contracts';
import type { KindServices } from '#hooks';

/** One use of a tenant's command. */
export interface Invocation<Config> extends Filling {
  /** The message's, and so the same after a crash. */
  id: string;
  /** The command's own name, whichever alias was typed. */
  name: string;
  config: Config;
  level: Level;
  sessionKey: string;
  metadata: Json;
  resumed: boolean;
  signal?: AbortSignal;
  services: KindServices;
}

/** What a tenant's command does. A config names a connection or an agent in a field of that word. */
export interface Action<Config extends object = object> {
  name: string;
  config: Shape<Config>;
  /** Its commands have a signing secret, in `config.secret`. */
  signs?: true;
  /** Checks what the schema cannot, and throws a Problem. */
  check(config: Config, services: KindServices): void | Promise<void>;
  hide?(config: Config): Config;
  /** Undoes `hide` in a changed config. */
  restore?(config: Config, stored: Config): Config;
  /** Throws a UsageError for the sender, or a CommandFailure. */
  run(invocation: Invocation<Config>): CommandOutcome | Promise<CommandOutcome>;
}

/** Its message is for the tenant and holds no secret. The chat hears only `told`. */
export class CommandFailure extends Error {
  constructor(
    message: string,
    readonly told = 'failed. Try again later.',
  ) {
    super(message);
  }
}

export function defineAction<Config extends object>(action: Action<Config>): Action<Config> {
  return action;
}

export function said(text: string, metadata?: Json): CommandOutcome {
  if (text.trim() === '') return { type: 'silent' };
  return { type: 'reply', reply: { text, source: 'command', ...(metadata && { metadata }) } };
}

export function checkTemplate(template: string, path: string): void {
  const unknown = unknownPlaceholder(template);
  if (unknown === undefined) return;
  const known = '{{1}}, {{2}}, {{args}}, {{text}}, {{--option}}, {{userId}} or {{groupId}}';
  throw invalidField(path, `${path} has the unknown placeholder ${unknown}; use ${known}`);
}
