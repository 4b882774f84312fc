import { type HookEvent, isToolEvent, Json, bareToolName } from '#contracts';
import { type Adapter, isPreToolEvent } from './adapter.js';
import { claudeCode } from './claude-code.js';
import { codex } from './codex.js';
import { copilot } from './copilot.js';
import { gemini } from './gemini.js';
import { opencode } from './opencode.js';
import { textAt, ToolCall } from './tool-call.js';

const ADAPTERS = [claudeCode, opencode, codex, gemini, copilot];

/**
 * The ToolCall of a stored event that came through an adapter, so that a backtest treats rewrites as the adapter did.
 */
export function storedToolCall({ type, data, metadata }: HookEvent): ToolCall | undefined {
  if (!isPreToolEvent({ type })) return undefined;
  const [adapter, toolName] = [adapterOf({ data, metadata }), textAt(data, 'toolName')];
  if (!adapter || !toolName) return undefined;
  return new ToolCall(adapter.toolShape(toolName, data), textAt(metadata, 'cwd')).describedIn(data);
}

/** Adds `data.tool.name` to a stored tool event that lacks it, as the oldest ones do. */
export function withToolName(event: HookEvent): HookEvent {
  const { type, data, actor } = event;
  const toolName = isToolEvent(type) && textAt(data, 'toolName');
  if (!toolName) return event;
  const [adapter, tool] = [adapterOf(event), data.get('tool') ?? Json.EMPTY_OBJECT];
  if ((!adapter && actor.type !== 'run') || tool.kind !== 'object' || tool.get('name')) return event;
  const name = adapter?.toolShape(toolName, data).name ?? bareToolName(toolName);
  return { ...event, data: data.with('tool', tool.with('name', Json.of(name))) };
}

function adapterOf({ data, metadata }: Pick<HookEvent, 'data' | 'metadata'>): Adapter | undefined {
  return data.get('hook_event_name') && ADAPTERS.find(({ name }) => name === textAt(metadata, 'source'));
}
