import { mayListDeviceTools } from '#agent';
import { BUILT_IN_TYPES, invalid, isToolEvent, Problem, quoteName } from '#contracts';
import { compileFilter, compilePatterns, fieldSlips, nameTestsOf, Pacer, prefixCheckOf, type Slip } from '#hooks';
import type { KnownTools } from './tool-directory.js';

export interface Selection {
  events: string[];
  filter: string | null;
}

/** Asks MCP servers, so it is called only for a filter that may be wrong about a server's prefix. */
export type FindTools = () => Promise<KnownTools>;

const TOOL_EVENTS = BUILT_IN_TYPES.filter(isToolEvent);
const MAX_TOOLS_NAMED = 5;

/** Throws a Problem, or returns warnings. What is not being changed is not refused, so a hook can always be disabled. */
export async function checkFilter(wanted: Selection, findTools: FindTools, stored?: Selection): Promise<string[]> {
  const slips = await slipsOf(wanted, findTools);
  const refused = slips.filter(({ certain }) => certain).map(({ message }) => ({ path: 'filter', message }));
  const isSame = wanted.filter === stored?.filter && wanted.events.join() === stored.events.join();
  if (refused.length > 0 && !isSame) throw invalid(refused);
  return slips.map(({ message }) => message);
}

/** What is wrong with the filter of a hook that is already saved. */
export function filterWarnings(stored: Selection, findTools: FindTools): Promise<string[]> {
  return checkFilter(stored, findTools, stored);
}

async function slipsOf({ filter, events }: Selection, findTools: FindTools): Promise<Slip[]> {
  if (filter === null) return [];
  try {
    compileFilter(filter);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return [{ message: error.message, certain: true }];
  }
  const takesTools = TOOL_EVENTS.some(compilePatterns(events));
  if (!takesTools) return fieldSlips(filter, events);
  return [
    ...fieldSlips(filter, events),
    ...(await prefixSlips(filter, findTools)),
    ...(await ownNameSlips(filter, findTools)),
  ];
}

/** The opposite slip: a server's prefix is looked for in the name that has none. */
async function ownNameSlips(filter: string, findTools: FindTools): Promise<Slip[]> {
  const texts = nameTestsOf(filter, ['data.tool.name']).texts.filter((text) => text.includes('__'));
  if (texts.length === 0) return [];
  const { prefixed, plain } = await findTools();
  const ownNames = [...plain, ...prefixed.map(({ name }) => name)];
  return texts
    .filter((text) => text.startsWith('mcp__') || prefixed.some(({ toolName }) => toolName.startsWith(text)))
    .filter((text) => !ownNames.some((name) => name.includes(text)))
    .slice(0, MAX_TOOLS_NAMED)
    .map((text) => ({
      message: `filter looks for ${quoteName(text)} in data.tool.name, which has no server's prefix; test data.toolName`,
      certain: true,
    }));
}

async function prefixSlips(filter: string, findTools: FindTools): Promise<Slip[]> {
  const misses = prefixCheckOf(filter);
  if (!misses) return [];
  const { prefixed, plain } = await findTools();
  const slips: Slip[] = [];
  const pacer = new Pacer();
  for (const tool of prefixed) {
    while (pacer.due) await pacer.pause();
    if (!misses(tool)) continue;
    const [name, toolName] = [quoteName(tool.name), quoteName(tool.toolName)];
    const advice = `test data.tool.name, which is ${name} on any server, or give toolName in full`;
    const message = `filter looks for ${name} in data.toolName, which for that MCP tool is ${toolName}; ${advice}`;
    // The filter may be about another tool of that name.
    slips.push({ message, certain: !plain.includes(tool.name) && !mayListDeviceTools(tool.name) });
  }
  return slips.toSorted((a, b) => Number(b.certain) - Number(a.certain)).slice(0, MAX_TOOLS_NAMED);
}
