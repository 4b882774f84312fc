import type { Message, Part } from './messages.js';
import { simplifySchema } from './plain-schema.js';
import type { RequestFeature, FeatureCheck } from './provider.js';
import type { ModelRequest } from './request.js';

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
