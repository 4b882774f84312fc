// Configuration refers to other configuration by name. This file knows every such place, for the API and the hooks
// file alike. A reference is broken when its target is renamed or deleted.
import { isListed, mayListMcpTools, mcpPrefixOf, mcpToolName } from '#agent';
import { foldName, parseCommand } from '#chat';
import { compilePatterns, type FieldValues, nameTestsOf } from '#hooks';

/** A name that is about to go. */
export interface NameChange {
  resource: string;
  name: string;
  /** Unset: the thing is deleted. */
  newName?: string;
  /** A connection's. */
  kind?: string;
}

type Config = Record<string, unknown>;

/** The names that an agent's settings hold. */
export interface AgentReferences {
  name: string;
  connection: string;
  memoryConnection: string | null;
  tools: string[];
}

/** What each resource has that can hold a name. */
export interface Referrers {
  hook: { name: string; kind: string; events: string[]; filter: string | null; config: Config }[];
  agent: AgentReferences[];
  command: { name: string; config: Config }[];
  channel: { name: string; agent: string | null }[];
}

const MAX_NAMED = 10;
const TOOL_EVENTS = ['tool.pre_execute', 'tool.post_execute'];

/** Those whose references the change would break, each as `hook "audit"`. */
export function brokenBy(change: NameChange, { hook, agent, command, channel }: Referrers): string[] {
  const { resource, name } = change;
  const inConfig = ({ config }: { config: Config }): boolean =>
    (resource === 'agent' || resource === 'connection') && config[resource] === name;
  const broken = {
    hook: hook.filter((each) => inConfig(each) || echoes(each, change) || stopsMatching(each, change)),
    agent: agent.filter((each) => agentNeeds(each, change)),
    command: command.filter(inConfig),
    channel: channel.filter((each) => resource === 'agent' && each.agent === name),
  };
  return Object.entries(broken).flatMap(([noun, all]) => all.map((each) => `${noun} ${JSON.stringify(each.name)}`));
}

/** As in `hook "a" and agent "b" use`. */
export function whoUses(users: string[]): string {
  const more = users.length > MAX_NAMED ? [`${users.length - MAX_NAMED} more`] : [];
  return `${new Intl.ListFormat('en').format([...users.slice(0, MAX_NAMED), ...more])} use${users.length > 1 ? '' : 's'}`;
}

/** A list that has the new name too has been made ready for the change. */
export function agentNeeds(agent: AgentReferences, { resource, name, newName, kind }: NameChange): boolean {
  const { connection, memoryConnection, tools } = agent;
  if (resource === 'tool') return newName ? isListed(name, tools) && !isListed(newName, tools) : tools.includes(name);
  if (resource !== 'connection') return false;
  if (connection === name || memoryConnection === name) return true;
  if (kind !== 'mcp') return false;
  if (newName) return mayListMcpTools(tools, name) && !mayListMcpTools(tools, newName);
  const naming = tools.filter((pattern) => pattern.split('*')[0]?.includes('__'));
  return mayListMcpTools(naming, name);
}

/** The names and aliases that a command answers to before a change, and not after it. */
export function lostCommandNames(
  before: { name: string; aliases: string[] },
  after?: { name: string; aliases: string[] },
): NameChange[] {
  const kept = new Set(after ? [after.name, ...after.aliases].map(foldName) : []);
  const newName = after && foldName(after.name) !== foldName(before.name) ? after.name : undefined;
  return [before.name, ...before.aliases]
    .filter((name) => !kept.has(foldName(name)))
    .map((name) => ({ resource: 'command', name, newName }));
}

function echoes({ kind, config }: Referrers['hook'][number], { resource, name }: NameChange): boolean {
  if (kind !== 'echo' || resource !== 'command') return false;
  const line = (config.command as string).trim();
  return (parseCommand(line) ?? parseCommand(`/${line}`))?.name === foldName(name);
}

/**
 * Whether a hook's filter or script tells the old name from the new. One that spells out the new name too has been
 * made ready, so a guard never has to be off. A deletion breaks no filter: there is nothing left for it to match.
 */
function stopsMatching({ kind, events, filter, config }: Referrers['hook'][number], change: NameChange): boolean {
  const { resource, name, newName } = change;
  const isServer = change.kind === 'mcp';
  if (!newName) return false;
  if ((isServer || resource === 'tool') && !TOOL_EVENTS.some(compilePatterns(events))) return false;
  const [before, after] = isServer ? [mcpPrefixOf(name), mcpPrefixOf(newName)] : [name, newName];
  if (kind === 'script' && SCRIPTED.includes(isServer ? 'tool' : resource)) {
    const quotes = (text: string): boolean =>
      ['"', "'", '`'].some((mark) => (config.source as string).includes(mark + text + (isServer ? '' : mark)));
    if (quotes(before) && !quotes(after)) return true;
  }
  const fieldsOf = isServer ? serverFields : NAME_FIELDS[resource];
  if (filter === null || !fieldsOf) return false;
  const { texts, differ } = nameTestsOf(filter, Object.keys(fieldsOf(name, '')));
  // Such as a test of the length of a message, which a command's name changes too.
  if (resource === 'command' && !texts.some((text) => foldName(text).includes(foldName(name)))) return false;
  if (texts.some((text) => (isServer ? text.includes(after) : text.replace(/^\//, '').trim() === after))) return false;
  // Saving asks no MCP server for its tools, so each word of the tests stands for one.
  const tools = isServer ? texts.flatMap((text) => text.replaceAll(before, ' ').match(/[\w-]+/g) ?? []) : [];
  return (isServer ? ['-', ...tools] : ['', ' -']).some((tool) =>
    differ(fieldsOf(name, tool), fieldsOf(newName, tool)),
  );
}

const SCRIPTED = ['tool', 'agent', 'schedule', 'channel'];

/** Where events carry each resource's name. `rest` stands for what may follow a command in a message. */
const NAME_FIELDS: Record<string, ((name: string, rest: string) => FieldValues) | undefined> = {
  tool: (name) => ({ 'data.toolName': name, 'data.tool.name': name }),
  agent: (name) => ({ 'actor.name': name, 'data.agent': name }),
  schedule: (name) => ({ 'actor.name': name }),
  channel: (name) => ({ 'actor.name': name, 'data.hookName': name }),
  hook: (name) => ({ 'data.hookName': name }),
  command: (name, rest) => ({ 'data.content': `/${name}${rest}`, 'metadata.command': `/${name}` }),
};

function serverFields(connection: string, tool: string): FieldValues {
  return { 'data.toolName': mcpToolName(connection, tool), 'data.tool.name': tool };
}
