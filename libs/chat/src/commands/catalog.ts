import { nearest } from '#contracts';
import { type Level, reaches } from '../metadata.js';
import { foldName, parseCommand } from './parse.js';

/** What `help` knows of a command. */
export interface CommandEntry {
  name: string;
  aliases: readonly string[];
  description: string;
  /** What follows the name, such as `<city> [--days=3]`. */
  usage: string;
  level: Level;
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

const LEVEL_DESCRIPTIONS: Record<Level, string> = {
  user: 'everyone',
  group_admin: "a group's admins and the bot's admins",
  group_owner: "a group's owner and the bot's admins",
  admin: "the bot's admins",
  owner: "the bot's owners",
};

/** The built-in and the tenant's commands, as one sender may use them. */
export class Catalog {
  private readonly entries: CommandEntry[];

  constructor(
    own: readonly CommandEntry[],
    private readonly sender: { level: Level; inGroup: boolean; mayDecide: boolean },
  ) {
    this.entries = [...builtInCommands(sender.inGroup), ...own];
  }

  find(name: string): CommandEntry | undefined {
    return this.entries.find((entry) => namesOf(entry).includes(foldName(name)));
  }

  allows({ name, level }: CommandEntry): boolean {
    return name === 'approve' || name === 'deny' ? this.sender.mayDecide : reaches(this.sender.level, level);
  }

  refusal({ name, level }: CommandEntry): string {
    if (name !== 'approve' && name !== 'deny')
      return `You may not run /${name}: it is for ${LEVEL_DESCRIPTIONS[level]}.`;
    return `You may not run /${name}: it is for the bot's admins, on a verified channel or through a key that may approve.`;
  }

  /** It suggests only what the sender may run. */
  unknown(name: string): string {
    const guess = nearest(name, this.allowed().flatMap(namesOf));
    return `There is no command /${name}. ${guess ? `Did you mean /${guess}?` : 'Send /help for the list.'}`;
  }

  help(topic?: string): string {
    const list = (): string => ['Commands:', ...this.allowed().map(formatSummary)].join('\n');
    if (topic === undefined) return list();
    const name = (parseCommand(topic) ?? parseCommand(`/${topic}`))?.name;
    if (name === undefined) return list();
    const entry = this.find(name);
    if (!entry) return this.unknown(name);
    if (!this.allows(entry)) return this.refusal(entry);
    const aliases = entry.aliases.map((alias) => `/${alias}`).join(', ');
    return [usageOf(entry), entry.description, aliases && `Also: ${aliases}`].filter(Boolean).join('\n');
  }

  private allowed(): CommandEntry[] {
    return this.entries.filter((entry) => this.allows(entry));
  }
}

/** The name and aliases, normalised. */
function namesOf({ name, aliases }: Pick<CommandEntry, 'name' | 'aliases'>): string[] {
  return [name, ...aliases].map(foldName);
}

/** A usage may be written with the command's name, or without. */
export function usageOf(entry: CommandEntry): string {
  const { name, usage } = entry;
  return namesOf(entry).includes(parseCommand(usage)?.name ?? '') ? usage : `/${name} ${usage}`.trimEnd();
}

function formatSummary(entry: CommandEntry): string {
  return entry.description ? `${usageOf(entry)} — ${entry.description}` : usageOf(entry);
}
