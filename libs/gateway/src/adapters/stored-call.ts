import { type HookEvent, isToolEvent, Json, ownToolName } from '#contracts';
import { claudeCode } from './claude-code.js';
import { opencode } from './opencode.js';
import { isBeforeTool, type Program } from './program.js';
import { textAt } from './text-at.js';
import { ToolCall } from './tool-call.js';

const PROGRAMS = [claudeCode, opencode];

/** The call that an adapter kept aligned while this event passed the hooks, if it did. */
export function storedCall({ type, data, metadata }: HookEvent): ToolCall | undefined {
  if (!isBeforeTool({ type })) return undefined;
  const [program, toolName] = [programOf({ data, metadata }), textAt(data, 'toolName')];
  if (!program || !toolName) return undefined;
  return new ToolCall(program.shapeOf(toolName, data), textAt(metadata, 'cwd')).describedIn(data);
}

/** A stored tool event with the `data.tool.name` that it would be raised with, which the oldest ones lack. */
export function withToolName(event: HookEvent): HookEvent {
  const { type, data, actor } = event;
  const toolName = isToolEvent(type) && textAt(data, 'toolName');
  if (!toolName) return event;
  const [program, tool] = [programOf(event), data.get('tool') ?? Json.EMPTY_OBJECT];
  if ((!program && actor.type !== 'run') || tool.kind !== 'object' || tool.get('name')) return event;
  const name = program?.shapeOf(toolName, data).name ?? ownToolName(toolName);
  return { ...event, data: data.with('tool', tool.with('name', Json.of(name))) };
}

function programOf({ data, metadata }: Pick<HookEvent, 'data' | 'metadata'>): Program | undefined {
  return data.get('hook_event_name') && PROGRAMS.find(({ name }) => name === textAt(metadata, 'source'));
}
