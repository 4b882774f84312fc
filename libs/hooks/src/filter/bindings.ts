import { type CelMap, celList, celMap, type CelValue, isCelMap } from '@bufbuild/cel';
import { type Actor, type HookEvent, isToolEvent, type Json, bareToolName } from '#contracts';

/** Each variable, with the type that it has when it is not null. */
export const VARIABLES = new Map([
  ['type', 'string'],
  ['sessionKey', 'string'],
  ['data', 'dyn'],
  ['metadata', 'map'],
  ['reply', 'map'],
  ['actor', 'map'],
]);

// Cached per part and not per event, so that an event that a hook changed reuses its unchanged parts.
const converted = new WeakMap<Json | Actor, CelValue>();
// A WeakMap entry costs the garbage collector more than converting a small part again, so small parts go in a short
// list of the most recent instead.
const SMALL_LENGTH = 16 * 1024;
const RECENT_PARTS = 4;
const recent: { json: Json; value: CelValue }[] = [];

/** An event as CEL's variables. A part is converted when a filter first reads it. */
export class Bindings {
  readonly #event: HookEvent;

  constructor(event: HookEvent) {
    this.#event = event;
  }

  get type(): string {
    return this.#event.type;
  }

  get sessionKey(): string | null {
    return this.#event.sessionKey;
  }

  get data(): CelValue {
    return convertJson(this.#event.data);
  }

  /** Stands in for `data.tool` when a filter reads `data.tool.name`, since a sender may give only `toolName`. */
  get '@tool'(): CelValue {
    const { data, type } = this;
    const [tool, toolName] = [getMember(data, 'tool'), getMember(data, 'toolName')];
    if (!isToolEvent(type) || typeof toolName !== 'string' || getMember(tool, 'name') !== null) return tool;
    return celMap(new Map([['name', bareToolName(toolName)]]));
  }

  get metadata(): CelValue {
    return convertJson(this.#event.metadata);
  }

  get reply(): CelValue {
    return this.#event.reply && convertJson(this.#event.reply);
  }

  get actor(): CelValue {
    return convertOnce(this.#event.actor, this.#event.actor);
  }
}

/** An MCP server's tool: `toolName` has the server prefix, and `name` does not. */
export interface PrefixedTool {
  toolName: string;
  name: string;
}

/** The tool of an event, if `data.tool.name` is not its `toolName`. */
export function findPrefixedTool(event: HookEvent): PrefixedTool | undefined {
  if (!isToolEvent(event.type)) return undefined;
  const bindings = new Bindings(event);
  const [toolName, name] = [getMember(bindings.data, 'toolName'), getMember(bindings['@tool'], 'name')];
  return typeof toolName === 'string' && typeof name === 'string' && name !== toolName ? { toolName, name } : undefined;
}

function getMember(value: CelValue, key: string): CelValue {
  return (isCelMap(value) ? value.get(key) : undefined) ?? null;
}

function convertJson(json: Json): CelValue {
  if (json.text.length > SMALL_LENGTH) return convertOnce(json, json.value);
  for (const part of recent) if (part.json === json) return part.value;
  const value = convert(json.value);
  if (recent.unshift({ json, value }) > RECENT_PARTS) recent.pop();
  return value;
}

function convertOnce(owner: Json | Actor, value: unknown): CelValue {
  let result = converted.get(owner);
  if (result === undefined) converted.set(owner, (result = convert(value)));
  return result;
}

function convert(value: unknown): CelValue {
  if (typeof value === 'number') return Number.isSafeInteger(value) ? BigInt(value) : value;
  // Huge integers become Infinity: adding two with a million digits would take longer than the whole budget allows.
  if (typeof value === 'bigint') return Number.isFinite(Number(value)) ? value : Number(value);
  if (typeof value !== 'object' || value === null) return value as CelValue;
  return Array.isArray(value) ? celList(value.map(convert)) : convertObject(value as Record<string, unknown>);
}

/** Given a plain object, the library would act on its `$typeName` and `constructor` keys. */
function convertObject(object: Record<string, unknown>): CelMap {
  const members = new Map<string, CelValue>();
  for (const key of Object.keys(object)) members.set(key, convert(object[key]));
  return celMap(members);
}
