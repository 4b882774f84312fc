// Resources refer to each other by name: a hook to its connection, an agent to its tools, a filter to a tool's name.
// This file knows every such place, and finds the references that a rename or a deletion would break. It reads no
// database, so the API (reference-checks.ts) and the manifest's planner can both use it.
import { isToolListed, mayListMcpTools, mcpToolPrefix, mcpToolName } from '#agent';
import { normalizeCommandName, parseCommand } from '#chat';
import { compileEventPatterns, type FieldValues, findNameConditions, type Pausable } from '#hooks';

/** A rename or a deletion. */
export interface NameChange {
  resource: string;
  name: string;
  /** Unset for a deletion. */
  newName?: string;
  /** Set for a connection. */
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

/** The resources that can refer to others, with the fields that do. */
export interface Referrers {
  hook: { name: string; kind: string; events: string[]; filter: string | null; config: Config }[];
  agent: AgentReferences[];
  command: { name: string; config: Config }[];
  channel: { name: string; agent: string | null }[];
}

const MAX_NAMED = 10;
const TOOL_EVENTS = ['tool.pre_execute', 'tool.post_execute'];

/** Lists the resources that the change would break, each as `hook "audit"`. */
export function* findBrokenReferences(
  change: NameChange,
  { hook, agent, command, channel }: Referrers,
): Pausable<string[]> {
  const { resource, name } = change;
  const inConfig = ({ config }: { config: Config }): boolean =>
    (resource === 'agent' || resource === 'connection') && config[resource] === name;
  const hooks: Referrers['hook'] = [];
  for (const each of hook) {
    if (inConfig(each) || echoesCommand(each, change) || (yield* stopsMatching(each, change))) hooks.push(each);
    yield;
  }
  const broken = {
    hook: hooks,
    agent: agent.filter((each) => breaksAgent(each, change)),
    command: command.filter(inConfig),
    channel: channel.filter((each) => resource === 'agent' && each.agent === name),
  };
  return Object.entries(broken).flatMap(([noun, all]) => all.map((each) => `${noun} ${JSON.stringify(each.name)}`));
}

/** As in `hook "a" and agent "b" use`. */
export function formatDependents(dependents: string[]): string {
  const more = dependents.length > MAX_NAMED ? [`${dependents.length - MAX_NAMED} more`] : [];
  return `${new Intl.ListFormat('en').format([...dependents.slice(0, MAX_NAMED), ...more])} use${dependents.length > 1 ? '' : 's'}`;
}

/** Whether the change would break the agent. A rename does not if its list of tools has the new name too. */
export function breaksAgent(agent: AgentReferences, { resource, name, newName, kind }: NameChange): boolean {
  const { connection, memoryConnection, tools } = agent;
  if (resource === 'tool')
    return newName ? isToolListed(name, tools) && !isToolListed(newName, tools) : tools.includes(name);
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
  const kept = new Set(after ? [after.name, ...after.aliases].map(normalizeCommandName) : []);
  const newName =
    after && normalizeCommandName(after.name) !== normalizeCommandName(before.name) ? after.name : undefined;
  return [before.name, ...before.aliases]
    .filter((name) => !kept.has(normalizeCommandName(name)))
    .map((name) => ({ resource: 'command', name, newName }));
}

function echoesCommand({ kind, config }: Referrers['hook'][number], { resource, name }: NameChange): boolean {
  if (kind !== 'echo' || resource !== 'command') return false;
  const line = (config.command as string).trim();
  return (parseCommand(line) ?? parseCommand(`/${line}`))?.name === normalizeCommandName(name);
}

/**
 * Whether a rename would change what a hook's filter or script matches. One that also has the new name counts as
 * prepared for it, so a guard never has to be switched off for a rename. A deletion breaks no filter, since no event
 * has that name afterwards.
 */
function* stopsMatching(
  { kind, events, filter, config }: Referrers['hook'][number],
  change: NameChange,
): Pausable<boolean> {
  const { resource, name, newName } = change;
  const isServer = change.kind === 'mcp';
  if (!newName) return false;
  if ((isServer || resource === 'tool') && !TOOL_EVENTS.some(compileEventPatterns(events))) return false;
  const [before, after] = isServer ? [mcpToolPrefix(name), mcpToolPrefix(newName)] : [name, newName];
  if (kind === 'script' && NAMED_IN_SCRIPTS.includes(isServer ? 'tool' : resource)) {
    const quotes = (text: string): boolean =>
      ['"', "'", '`'].some((mark) => (config.source as string).includes(mark + text + (isServer ? '' : mark)));
    if (quotes(before) && !quotes(after)) return true;
  }
  const eventFields = isServer ? serverFields : NAME_FIELDS[resource];
  if (filter === null || !eventFields) return false;
  const { texts, differ } = findNameConditions(filter, Object.keys(eventFields(name, '')));
  // Ignores a filter that depends on the command's name only by accident, such as by testing a message's length.
  if (resource === 'command' && !texts.some((text) => normalizeCommandName(text).includes(normalizeCommandName(name))))
    return false;
  if (texts.some((text) => (isServer ? text.includes(after) : text.replace(/^\//, '').trim() === after))) return false;
  // The server is not asked for its tools here, so each word in the filter's conditions is tried as a tool's name.
  const tools = isServer ? texts.flatMap((text) => text.replaceAll(before, ' ').match(/[\w-]+/g) ?? []) : [];
  for (const tool of isServer ? ['-', ...tools] : ['', ' -'])
    if (yield* differ(eventFields(name, tool), eventFields(newName, tool))) return true;
  return false;
}

const NAMED_IN_SCRIPTS = ['tool', 'agent', 'schedule', 'channel'];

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
