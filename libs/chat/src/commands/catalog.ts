import { closestMatch } from '#contracts';
import { type PermissionLevel, meetsLevel } from '../metadata.js';
import { normalizeCommandName, parseCommand } from './parse.js';

/** What `help` knows of a command. */
export interface CommandEntry {
  name: string;
  aliases: readonly string[];
  description: string;
  /** What follows the name, such as `<city> [--days=3]`. */
  usage: string;
  level: PermissionLevel;
}

const BUILT_IN_NAMES = ['help', 'reset', 'stop', 'approve', 'deny'] as const;
export type BuiltInName = (typeof BUILT_IN_NAMES)[number];

export function isBuiltIn(name: string): name is BuiltInName {
  return (BUILT_IN_NAMES as readonly string[]).includes(name);
}

export function builtInCommands(inGroup: boolean): CommandEntry[] {
  // A group's conversation belongs to all of its members, so one of them cannot end it.
  const level = inGroup ? 'group_admin' : 'user';
  const builtIn: Record<BuiltInName, Omit<CommandEntry, 'name' | 'aliases'>> = {
    help: { description: 'List the commands, or explain one.', usage: '[command]', level: 'user' },
    reset: { description: 'Start the conversation afresh.', usage: '', level },
    stop: { description: 'Stop the answer that is being worked on.', usage: '', level },
    approve: { description: 'Allow what waits for approval.', usage: '[id] [reason]', level: 'admin' },
    deny: { description: 'Refuse what waits for approval.', usage: '[id] [reason]', level: 'admin' },
  };
  return BUILT_IN_NAMES.map((name) => ({ name, aliases: [], ...builtIn[name] }));
}

const LEVEL_DESCRIPTIONS: Record<PermissionLevel, string> = {
  user: 'everyone',
  group_admin: "a group's admins and the bot's admins",
  group_owner: "a group's owner and the bot's admins",
  admin: "the bot's admins",
  owner: "the bot's owners",
};

/** The built-in and the tenant's commands, as one sender may use them. */
export class CommandCatalog {
  private readonly entries: CommandEntry[];

  constructor(
    own: readonly CommandEntry[],
    private readonly sender: { level: PermissionLevel; inGroup: boolean; mayDecide: boolean },
  ) {
    this.entries = [...builtInCommands(sender.inGroup), ...own];
  }

  find(name: string): CommandEntry | undefined {
    return this.entries.find((entry) => namesOf(entry).includes(normalizeCommandName(name)));
  }

  allows({ name, level }: CommandEntry): boolean {
    return name === 'approve' || name === 'deny' ? this.sender.mayDecide : meetsLevel(this.sender.level, level);
  }

  deniedMessage({ name, level }: CommandEntry): string {
    if (name !== 'approve' && name !== 'deny')
      return `You may not run /${name}: it is for ${LEVEL_DESCRIPTIONS[level]}.`;
    return `You may not run /${name}: it is for the bot's admins, on a verified channel or through a key that may approve.`;
  }

  /** It suggests only what the sender may run. */
  unknownMessage(name: string): string {
    const guess = closestMatch(name, this.allowed().flatMap(namesOf));
    return `There is no command /${name}. ${guess ? `Did you mean /${guess}?` : 'Send /help for the list.'}`;
  }

  help(topic?: string): string {
    const list = (): string => ['Commands:', ...this.allowed().map(formatSummary)].join('\n');
    if (topic === undefined) return list();
    const name = (parseCommand(topic) ?? parseCommand(`/${topic}`))?.name;
    if (name === undefined) return list();
    const entry = this.find(name);
    if (!entry) return this.unknownMessage(name);
    if (!this.allows(entry)) return this.deniedMessage(entry);
    const aliases = entry.aliases.map((alias) => `/${alias}`).join(', ');
    return [formatUsage(entry), entry.description, aliases && `Also: ${aliases}`].filter(Boolean).join('\n');
  }

  private allowed(): CommandEntry[] {
    return this.entries.filter((entry) => this.allows(entry));
  }
}

/** The name and aliases, normalised. */
function namesOf({ name, aliases }: Pick<CommandEntry, 'name' | 'aliases'>): string[] {
  return [name, ...aliases].map(normalizeCommandName);
}

/** A usage may be written with the command's name, or without. */
export function formatUsage(entry: CommandEntry): string {
  const { name, usage } = entry;
  return namesOf(entry).includes(parseCommand(usage)?.name ?? '') ? usage : `/${name} ${usage}`.trimEnd();
}

function formatSummary(entry: CommandEntry): string {
  return entry.description ? `${formatUsage(entry)} — ${entry.description}` : formatUsage(entry);
}
