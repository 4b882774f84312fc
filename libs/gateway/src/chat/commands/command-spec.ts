import { isBuiltIn, isCommandName, normalizeCommandName } from '#chat';
import { isId, Json, parseShape, rejectField } from '#contracts';
import { type KindServices, newSecret } from '#hooks';
import { checkKindUnchanged } from '../../tenancy/index.js';
import { COMMAND_DEFAULTS, type CreateCommandDto, type UpdateCommandDto } from './commands.dto.js';
import { getCommandKind } from './kinds/registry.js';

export type CommandConfig = { secret?: string; connection?: string; agent?: string };

/** A command with every default filled in and its secrets in the clear. */
export type CommandSpec = Omit<Required<CreateCommandDto>, 'config'> & { config: CommandConfig };

/** Builds a command from a full request. Secrets that the request hides or leaves out are taken from `stored`. */
export function commandFrom(request: CreateCommandDto, stored?: CommandSpec): CommandSpec {
  return { ...COMMAND_DEFAULTS, ...request, config: configFrom(request.kind, request.config, stored?.config) };
}

export function changedCommand(stored: CommandSpec, { config: change, ...request }: UpdateCommandDto): CommandSpec {
  checkKindUnchanged('command', stored, request);
  const merged = change && Json.of(hiddenCommand(stored).config).merge(change);
  // Every call is signed, so a removed secret is replaced by a new one.
  const kept = removesSecret(change) ? { ...stored.config, secret: undefined } : stored.config;
  return { ...stored, ...request, config: merged ? configFrom(stored.kind, merged, kept) : stored.config };
}

export function removesSecret(change: Json | undefined): boolean {
  return change?.get('secret')?.kind === 'null';
}

function configFrom(kind: string, given: Json, stored?: CommandConfig): CommandConfig {
  const commandKind = getCommandKind(kind);
  const parsed = parseShape(commandKind.config, given, { path: 'config' });
  const config: CommandConfig = (stored && commandKind.restore?.(parsed, stored)) ?? parsed;
  return { ...config, ...(commandKind.hasSigningSecret && { secret: config.secret ?? stored?.secret ?? newSecret() }) };
}

export function hiddenCommand(spec: CommandSpec): CommandSpec {
  return { ...spec, config: getCommandKind(spec.kind).hide?.(spec.config) ?? spec.config };
}

/** An unchanged config is not checked again, so that a command can always be disabled. */
export async function checkCommand(spec: CommandSpec, services: KindServices, stored?: CommandSpec): Promise<void> {
  const seen = new Set<string>();
  for (const [index, name] of [spec.name, ...spec.aliases].entries()) {
    const path = index === 0 ? 'name' : `aliases[${index - 1}]`;
    const fault = nameError(name, seen);
    if (fault) rejectField(path, fault);
    seen.add(normalizeCommandName(name));
  }
  if (stored && Json.of(stored.config).equals(Json.of(spec.config))) return;
  await getCommandKind(spec.kind).check(spec.config, services);
}

function nameError(name: string, seen: Set<string>): string | undefined {
  if (/^[/!／！]/.test(name)) return `must be written without its ${name.charAt(0)}`;
  if (!isCommandName(name)) return 'must start with a letter or a digit, and hold only those, _ and -';
  if (isBuiltIn(normalizeCommandName(name))) return 'belongs to a built-in command; choose another';
  if (isId('cmd', name)) return "must not look like one of Hookline's own command ids";
  return seen.has(normalizeCommandName(name))
    ? 'repeats another name of this command; case and width do not count'
    : undefined;
}

/** An error message if one of the command's names is taken by one of the others. */
export function findNameClash(spec: CommandSpec, others: Pick<CommandSpec, 'name' | 'aliases'>[]): string | undefined {
  const names = new Set([spec.name, ...spec.aliases].map(normalizeCommandName));
  for (const { name, aliases } of others) {
    const taken = [name, ...aliases].find((each) => names.has(normalizeCommandName(each)));
    if (taken !== undefined)
      return `the command ${JSON.stringify(name)} already answers to /${taken}; change that one, or choose another name`;
  }
  return undefined;
}
