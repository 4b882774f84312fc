import { Json, Text } from '#contracts';
import { fallbackToolName, type ToolCall } from '#llm';
import { bindTool, defineTool, MAX_TOOLS, type Tool, type ToolContext } from './tool.js';
import { ToolError } from './tool-error.js';

/** No other tool has `__` at the start of its name. */
const SEARCH = '__find_tools';
const CALL = '__call_tool';
const MAX_FOUND = 5;
const MAX_ARGUMENTS_DEPTH = 33;

class SearchInput {
  @Text({ description: 'Words of its name or purpose.', max: 1000 })
  query!: string;
}

/** The tools of a run as its model meets them. */
export interface Toolbox {
  /** The tools that are listed in the request. */
  listed: readonly Tool[];
  /** Those that a call may reach. */
  callable: readonly Tool[];
}

/**
 * Providers take only so many tools. Past that, the model gets one tool to look the others up and one to call them.
 * The list stays the same for the whole run, which the provider's cache needs.
 */
export function buildToolbox(tools: readonly Tool[]): Toolbox {
  if (tools.length <= MAX_TOOLS) return { listed: tools, callable: tools };
  // Only MCP servers' tools have an `ownName`. They go last, and a small server's before a large one's.
  const serverOf = ({ name, ownName }: Tool): string => (ownName ? (name.split('__')[0] as string) : '');
  const sizes = new Map<string, number>();
  for (const server of tools.map(serverOf).filter(Boolean)) sizes.set(server, (sizes.get(server) ?? 0) + 1);
  const ranked = tools.toSorted((a, b) => (sizes.get(serverOf(a)) ?? 0) - (sizes.get(serverOf(b)) ?? 0));
  const gateways = [searchTool(ranked.slice(MAX_TOOLS - 2)), CALL_TOOL];
  return { listed: [...ranked.slice(0, MAX_TOOLS - 2), ...gateways], callable: [...tools, ...gateways] };
}

/** Resolves `__call_tool` and fallback names to the real tool, so that hooks and the run's record see its name. */
export function resolveCall(call: ToolCall, tools: readonly Tool[]): ToolCall {
  if (call.name === CALL && tools.includes(CALL_TOOL)) return unwrapCall(call) ?? call;
  if (tools.some(({ name }) => name === call.name)) return call;
  return { ...call, name: tools.find(({ name }) => fallbackToolName(name) === call.name)?.name ?? call.name };
}

function unwrapCall(call: ToolCall): ToolCall | undefined {
  const input = Json.tryParse(call.arguments, MAX_ARGUMENTS_DEPTH);
  const [name, given = Json.EMPTY_OBJECT] = [input?.get('name')?.value, input?.get('arguments')];
  if (typeof name !== 'string') return undefined;
  return { ...call, name, arguments: given.kind === 'string' ? (given.value as string) : given.text };
}

const USAGE = 'give the name of a tool, and its arguments';
const CALL_TOOL: Tool = {
  name: CALL,
  description: `Calls a tool that ${SEARCH} found.`,
  inputSchema: {
    type: 'object',
    properties: { name: { type: 'string' }, arguments: { type: 'object', properties: {}, additionalProperties: true } },
    required: ['name', 'arguments'],
  },
  category: 'system',
  readOnly: true,
  // Only a call that names no tool gets this far.
  check: () => USAGE,
  run: () => Promise.reject(new ToolError('invalid_input', USAGE)),
};

function searchTool(tools: readonly Tool[]): Tool {
  const definition = defineTool({
    name: SEARCH,
    description: `Looks among ${tools.length} more tools than are listed here. Call what it finds with ${CALL}.`,
    category: 'system',
    readOnly: true,
    input: SearchInput,
    needs: [],
    run: ({ query }) => findTools(tools, query),
  });
  return bindTool(definition, {} as ToolContext);
}

function findTools(tools: readonly Tool[], query: string): Json {
  const words = [...new Set(query.toLowerCase().match(/[\p{L}\p{N}]+/gu))];
  const count = (text: string): number => words.filter((word) => text.includes(word)).length;
  const best = tools
    .map((tool) => ({ tool, score: 2 * count(tool.name.toLowerCase()) + count(tool.description.toLowerCase()) }))
    .filter(({ score }) => score > 0)
    .toSorted((a, b) => b.score - a.score || a.tool.name.length - b.tool.name.length)
    .slice(0, MAX_FOUND);
  if (best.length === 0) return Json.of({ found: [], names: tools.map(({ name }) => name) });
  return Json.of({
    found: best.map(({ tool: { name, description, inputSchema } }) => ({ name, description, inputSchema })),
  });
}
