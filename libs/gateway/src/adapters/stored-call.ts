import type { HookEvent } from '#contracts';
import { claudeCode } from './claude-code.js';
import { opencode } from './opencode.js';
import { isBeforeTool } from './program.js';
import { textAt } from './text-at.js';
import { ToolCall } from './tool-call.js';

const PROGRAMS = [claudeCode, opencode];

/** The call that an adapter kept aligned while this event passed the hooks, if it did. */
export function storedCall({ type, data, metadata }: HookEvent): ToolCall | undefined {
  if (!isBeforeTool({ type })) return undefined;
  const program = PROGRAMS.find(({ name }) => name === textAt(metadata, 'source'));
  const toolName = textAt(data, 'toolName');
  if (!program || !toolName || !data.get('hook_event_name')) return undefined;
  return new ToolCall(program.shapeOf(toolName, data), textAt(metadata, 'cwd')).describedIn(data);
}
