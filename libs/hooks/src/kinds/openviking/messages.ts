import { type HookEvent, Json } from '#contracts';
import type { NewMessage, ToolPart } from './client.js';

/** The types in each group report the same message or tool call at different stages. */
export const INBOUND_TYPES = ['message.receive', 'message.generate'];
export const OUTBOUND_TYPES = ['message.send', 'message.sent', 'message.complete'];
export const TOOL_TYPES = ['tool.pre_execute', 'tool.post_execute'];

/** The event as an OpenViking message, unless it is of another type or says nothing. */
export function toMessage(event: HookEvent, speaker?: string): NewMessage | undefined {
  const origin = { created_at: event.timestamp, source_message_ids: [event.id] };
  if (TOOL_TYPES.includes(event.type)) return { role: 'assistant', parts: [toToolPart(event)], ...origin };
  const outbound = OUTBOUND_TYPES.includes(event.type);
  if (!outbound && !INBOUND_TYPES.includes(event.type)) return undefined;
  const content =
    flattenContent(event.data.get('content')) || (outbound ? flattenContent(event.reply?.get('text')) : '');
  if (content === '') return undefined;
  const role = flattenContent(event.data.get('role')) || (outbound ? 'assistant' : 'user');
  // A peer id says who spoke, and the assistant's words are not the user's.
  return { role, content, peer_id: role === 'user' ? speaker : undefined, ...origin };
}

/** The text of a message's content. Other parts become their type in brackets, such as `[image]`. */
export function flattenContent(content: Json | undefined): string {
  const parts = (content?.items() ?? [content]).map((part) => {
    const type = stringIn(part?.get('type'));
    return stringIn(part) ?? stringIn(part?.get('text')) ?? (type ? `[${type.slice(0, 40)}]` : '');
  });
  return parts.filter((text) => text.trim() !== '').join('\n');
}

function toToolPart({ id, type, data }: HookEvent): ToolPart {
  const [input, output] = ['toolInput', 'toolOutput'].map((name) => data.get(name)).map(unlessNull);
  const ending = data.get('isError')?.value === true ? 'error' : 'completed';
  return {
    type: 'tool',
    tool_id: id,
    tool_name: stringIn(data.get('toolName')) ?? '',
    tool_input: !input || input.kind === 'object' ? input : Json.of({ input }),
    tool_output: stringIn(output) ?? output?.minified() ?? '',
    tool_status: type === 'tool.pre_execute' ? 'running' : ending,
  };
}

function stringIn(json: Json | undefined): string | undefined {
  return json?.kind === 'string' ? (json.value as string) : undefined;
}

function unlessNull(json: Json | undefined): Json | undefined {
  return json?.kind === 'null' ? undefined : json;
}
