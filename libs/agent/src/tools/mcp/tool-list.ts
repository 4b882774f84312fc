import { asArray, asObject, isObject, Json } from '#contracts';
import { isDeeperThan } from '#llm';
import { parseJsonOrText } from '../json-or-text.js';
import { entriesOf } from '../schema/source-schema.js';
import { ToolError } from '../tool-error.js';
import { LIST_CACHE_MS, type RemoteTool, type ToolList } from './remote-tool.js';

const MAX_TOOLS = 1000;
const MAX_PAGES = 100;
const MAX_LIST_LENGTH = 4 * 1024 * 1024;
const MAX_NAME_LENGTH = 1000;
const MAX_SCHEMA_DEPTH = 128;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_TYPES: unknown[] = ['string', 'integer', 'boolean'];
/** These hold values, not schemas. */
const VALUE_KEYWORDS = new Set(['default', 'examples', 'const', 'enum']);

/** Reads all pages, skipping invalid entries. `mirrorsHeaders`: this revision repeats arguments in headers. */
export async function readToolList(
  pageAt: (cursor?: string) => Promise<Json>,
  { mirrorsHeaders }: { mirrorsHeaders: boolean },
): Promise<ToolList> {
  const tools = new Map<string, RemoteTool>();
  const leftOut: ToolList['leftOut'] = [];
  const cursors = new Set<unknown>();
  let [keepMs, length] = [LIST_CACHE_MS, 0];
  for (let cursor: string | undefined; ;) {
    const page = await pageAt(cursor);
    const { ttlMs, nextCursor } = asObject(page.value);
    for (const entry of page.get('tools')?.items() ?? []) {
      const tool = readRemoteTool(entry, mirrorsHeaders);
      if ('reason' in tool) leftOut.push(tool);
      else {
        tools.set(tool.name, tool);
        length += tool.name.length + tool.description.length + tool.inputSchema.length;
      }
      if (tools.size + leftOut.length > MAX_TOOLS) throw listTooLongError();
    }
    if (length > MAX_LIST_LENGTH || cursors.size >= MAX_PAGES) throw listTooLongError();
    if (typeof ttlMs === 'number') keepMs = Math.min(keepMs, Math.max(Math.floor(ttlMs), 0));
    // Some servers give the last page's cursor again, in place of none.
    if (typeof nextCursor !== 'string' || !nextCursor || cursors.has(nextCursor))
      return { tools: [...tools.values()], leftOut, keepMs };
    cursors.add((cursor = nextCursor));
  }
}

function listTooLongError(): ToolError {
  return new ToolError('refused', `its list has more than ${MAX_TOOLS} tools, ${MAX_PAGES} pages or 4 MiB`);
}

function readRemoteTool(entry: Json, mirrorsHeaders: boolean): RemoteTool | ToolList['leftOut'][number] {
  const { name, description, title, inputSchema, annotations, execution } = asObject(JSON.parse(entry.text));
  if (typeof name !== 'string' || !name || name.length > MAX_NAME_LENGTH)
    return { reason: `its name is missing, or longer than ${MAX_NAME_LENGTH} characters` };
  // Some servers encode the schema twice, and some give none for a tool with no arguments.
  const decoded = typeof inputSchema === 'string' ? parseJsonOrText(inputSchema) : undefined;
  const schema = decoded instanceof Json ? (JSON.parse(decoded.text) as unknown) : (inputSchema ?? {});
  if (
    !isObject(schema) ||
    ![schema.type ?? 'object'].flat().some((type) => typeof type === 'string' && /^(?:object|dict|)$/i.test(type))
  )
    return { name, reason: 'its inputSchema is not the schema of an object' };
  if (isDeeperThan(schema, MAX_SCHEMA_DEPTH))
    return { name, reason: `its inputSchema nests more than ${MAX_SCHEMA_DEPTH} levels deep` };
  if (mirrorsHeaders && !hasValidHeaders(schema, new Set(), 'top'))
    return { name, reason: 'it has an x-mcp-header that the protocol does not allow' };
  const hints = asObject(annotations);
  return {
    name,
    description:
      [description, title, hints.title].find((text): text is string => !!text && typeof text === 'string') ?? name,
    inputSchema: JSON.stringify(schema),
    readOnly: hints.readOnlyHint === true,
    isTask: asObject(execution).taskSupport === 'required',
  };
}

/** `x-mcp-header` must be unique, and on a simple argument that is reached through `properties` alone. */
function hasValidHeaders(schema: unknown, names: Set<string>, place: 'top' | 'argument' | 'elsewhere'): boolean {
  if (!isObject(schema)) return asArray(schema).every((each) => hasValidHeaders(each, names, 'elsewhere'));
  const { 'x-mcp-header': name, properties, ...rest } = schema;
  if (name !== undefined) {
    if (place !== 'argument' || typeof name !== 'string' || !HEADER_NAME.test(name)) return false;
    if (!HEADER_TYPES.includes(rest.type) || names.has(name.toLowerCase())) return false;
    names.add(name.toLowerCase());
  }
  return (
    entriesOf(properties).every(([, each]) => hasValidHeaders(each, names, place === 'top' ? 'argument' : place)) &&
    entriesOf(rest).every(([key, each]) => VALUE_KEYWORDS.has(key) || hasValidHeaders(each, names, 'elsewhere'))
  );
}
