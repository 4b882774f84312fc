import type { Message, Part } from './messages.js';
import type { FeatureCheck, RequestFeature } from './provider.js';
import type { JsonSchema, ModelRequest } from './request.js';

const MAX_NAME_LENGTH = 64;
const IMAGE_GONE = { type: 'text', text: '[The image is left out: the model refused it.]' } as const;

/** Something that tools add to a request, and that some servers of either protocol reject. */
interface Fallback extends RequestFeature {
  usedBy(request: ModelRequest): boolean;
  /** The request, made to do without it. */
  reduce(request: ModelRequest): ModelRequest;
}

const TOOL_SCHEMAS: Fallback = {
  rejection: /schema|grammar|function.?(?:declaration|name)|\bparameters\b|\bproperties\b|\btools(?:\[|\.\d)/i,
  scope: ({ tools = [] }) => tools.map(({ name }) => name).join(),
  usedBy: ({ tools = [] }) => tools.length > 0,
  reduce: (request) => ({
    ...request,
    tools: request.tools?.map((tool) => ({
      ...tool,
      name: fallbackToolName(tool.name),
      inputSchema: simplifySchema(tool.inputSchema),
    })),
  }),
};

const TOOL_IMAGES: Fallback = {
  // It may be this image alone that is refused.
  once: true,
  rejection: /image|vision|multi.?modal|content.{0,40}must be a string/i,
  usedBy: ({ messages }) => messages.some(({ content }) => content.some(hasImage)),
  reduce: (request) => ({
    ...request,
    messages: request.messages.map(
      (message) => ({ ...message, content: message.content.map(withoutImage) }) as Message,
    ),
  }),
};

export const TOOL_FALLBACKS: readonly Fallback[] = [TOOL_IMAGES, TOOL_SCHEMAS];

/** The request without what the server has refused. */
export function applyToolFallbacks(request: ModelRequest, canUse: FeatureCheck): ModelRequest {
  return TOOL_FALLBACKS.reduce(
    (soFar, each) => (each.usedBy(soFar) && !canUse(each) ? each.reduce(soFar) : soFar),
    request,
  );
}

/** Gemini wants a letter or an underscore first, so a call may come back under this name. */
export function fallbackToolName(name: string): string {
  if (/^[a-z_]/i.test(name)) return name;
  return `_${name.length < MAX_NAME_LENGTH ? name : name.slice(1)}`;
}

function hasImage(part: Part): boolean {
  return part.type === 'tool_result' && part.content.some(({ type }) => type === 'image');
}

function withoutImage(part: Part): Part {
  if (part.type !== 'tool_result') return part;
  return { ...part, content: part.content.map((each) => (each.type === 'image' ? IMAGE_GONE : each)) };
}

/** Keywords that stay schema keywords or are of no use to a model. Any other goes into the description. */
const NOT_NOTED = new Set(['type', 'description', 'title', 'properties', 'required', 'items', 'additionalProperties']);
/** Limits the note that lists a value's alternative schemas. */
const MAX_NOTE_LENGTH = 2000;

/**
 * A tool's schema, which has no `$ref`, in the few keywords that the strictest servers take: Gemini's subset of OpenAPI,
 * and older llama.cpp. Every value has one type, and what else the schema says is put into words.
 */
export function simplifySchema(schema: JsonSchema): JsonSchema {
  return { type: 'object', ...simplifyProperties(schema), ...descriptionOf(schema, []) };
}

function simplifyValue(schema: JsonSchema): JsonSchema {
  const { anyOf, ...shared } = schema;
  if (Array.isArray(anyOf)) {
    const [first = {}, ...others] = (anyOf as JsonSchema[]).filter(({ type }) => type !== 'null');
    const note = others.length > 0 && `It may instead fit: ${JSON.stringify(others).slice(0, MAX_NOTE_LENGTH)}`;
    const description = [shared.description, first.description, note].filter(Boolean).join('\n');
    // Objects that differ are asked for as text, so that the model is not held to the first.
    if (first.type === 'object' && others.length > 0)
      return simplifyValue({ type: 'object', description: shared.description, oneOf: anyOf });
    const choices = [first, ...others].map(choicesOf);
    if (choices.every(({ length }) => length > 0))
      return simplifyValue({ ...shared, type: first.type, enum: choices.flat() });
    return simplifyValue({ ...first, ...shared, description });
  }

  const [type = 'string', ...otherTypes] = [schema.type ?? []].flat().filter((each) => each !== 'null') as string[];
  const notes = otherTypes.length > 0 ? [`It may also be of the type ${otherTypes.join(' or ')}.`] : [];
  if (type === 'array')
    return { type, items: simplifyValue((schema.items ?? {}) as JsonSchema), ...descriptionOf(schema, notes) };
  if (type === 'object') {
    if (Object.keys(schema.properties ?? {}).length > 0)
      return { type, ...simplifyProperties(schema), ...descriptionOf(schema, notes) };
    // Gemini has refused an object with no properties. The text is read back before the tool gets it.
    const values = typeof schema.additionalProperties === 'object' ? schema.additionalProperties : undefined;
    return { type: 'string', ...descriptionOf({ ...schema, values }, ['A JSON object, written as text.', ...notes]) };
  }
  const choices = choicesOf(schema).filter((choice) => choice !== null);
  const isTextChoice =
    type === 'string' && choices.length > 0 && choices.every((each) => typeof each === 'string' && each !== '');
  if (!isTextChoice) return { type, ...descriptionOf(schema, notes) };
  return { type, enum: choices, ...descriptionOf({ ...schema, enum: undefined, const: undefined }, notes) };
}

function choicesOf(schema: JsonSchema): unknown[] {
  return schema.const === undefined ? ((schema.enum ?? []) as unknown[]) : [schema.const];
}

function simplifyProperties({ properties = {}, required }: JsonSchema): JsonSchema {
  const entries = Object.entries(properties as Record<string, JsonSchema>);
  return {
    properties: Object.fromEntries(entries.map(([name, schema]) => [name, simplifyValue(schema)])),
    ...(required !== undefined && { required }),
  };
}

function descriptionOf(schema: JsonSchema, notes: string[]): { description?: string } {
  const limits = Object.entries(schema)
    .filter(([keyword, value]) => !NOT_NOTED.has(keyword) && value !== undefined)
    .map(([keyword, value]) => `${keyword}: ${JSON.stringify(value)}`);
  const description = [schema.description, ...notes, limits.join(', ')].filter(Boolean).join('\n');
  return description ? { description: description.toWellFormed() } : {};
}
