import { bareToolName, type Json } from '#contracts';
import type { Adapter, AdapterDecision } from './adapter.js';
import {
  answerByRules,
  type AnswerFields,
  blockAnswer,
  denyCall,
  fixedInputReason,
  fixedPromptAnswer,
  type HookEventRule,
  mapByRules,
  outputAsReason,
  shownAnswer,
} from './hook-rules.js';
import { patchIn } from './target-lists.js';
import { textAt, type ToolShape } from './tool-call.js';

const TITLE = 'Codex';

/** Hooks see every shell tool as `Bash`, and a patch that is applied in the shell as `apply_patch` too. */
const TOOLS = new Map<string, Omit<ToolShape, 'name'>>([
  ['Bash', { kind: 'shell', command: 'command' }],
  ['apply_patch', { kind: 'write', list: patchIn('command') }],
  ['view_image', { kind: 'read', path: 'path' }],
  ['spawn_agent', { kind: 'agent' }],
  ['list_mcp_resources', { kind: 'mcp' }],
  ['list_mcp_resource_templates', { kind: 'mcp' }],
  ['read_mcp_resource', { kind: 'mcp' }],
]);

/** Of a changed input for these, Codex reads only `command`. */
const COMMAND_TOOLS = ['Bash', 'apply_patch'];

function canTakeInput(changed: Json, body: Json): boolean {
  if (!COMMAND_TOOLS.includes(textAt(body, 'tool_name') ?? '')) return true;
  const otherFields = body.get('tool_input')?.without('command');
  return textAt(changed, 'command') !== undefined && (otherFields?.equals(changed.without('command')) ?? false);
}

/**
 * `allow` means only that there is a changed input: without one Codex takes it for a fault, and with one its own
 * permission prompt still applies.
 */
function toolCallAnswer({ blocked, toolInput }: AdapterDecision, body: Json): AnswerFields {
  if (blocked !== undefined) return denyCall(blocked);
  if (!toolInput) return {};
  if (!canTakeInput(toolInput, body)) return denyCall(fixedInputReason(TITLE));
  return { specific: { permissionDecision: 'allow', updatedInput: toolInput } };
}

function permissionRequestAnswer({ blocked, approved, toolInput }: AdapterDecision): AnswerFields {
  const message = blocked ?? (toolInput && fixedInputReason(TITLE));
  if (message !== undefined) return { specific: { decision: { behavior: 'deny', message } } };
  return approved === undefined ? {} : { specific: { decision: { behavior: 'allow' } } };
}

/** An MCP tool's result is text in `content`, unless it also has data. */
const toolOutputAnswer = outputAsReason((output) => (output.get('structuredContent') ? output : output.get('content')));

const EVENTS = new Map<string, HookEventRule>([
  ['PreToolUse', { type: 'tool.pre_execute', toAnswer: toolCallAnswer, takesContext: true }],
  ['PermissionRequest', { type: 'permission.request', toAnswer: permissionRequestAnswer }],
  [
    'PostToolUse',
    { type: 'tool.post_execute', payloadField: 'tool_response', toAnswer: toolOutputAnswer, takesContext: true },
  ],
  [
    'UserPromptSubmit',
    { type: 'message.receive', payloadField: 'prompt', toAnswer: fixedPromptAnswer(TITLE), takesContext: true },
  ],
  [
    'Stop',
    {
      type: 'message.send',
      payloadField: 'last_assistant_message',
      toAnswer: shownAnswer(TITLE),
      isAlreadyShown: true,
    },
  ],
  ['SessionStart', { type: 'session.start', takesContext: true }],
  ['SessionEnd', { type: 'session.end' }],
  ['SubagentStart', { takesContext: true }],
  ['SubagentStop', { toAnswer: blockAnswer, isAlreadyShown: true }],
]);

export const codex: Adapter = {
  name: 'codex',
  fallbackEvent: 'PreToolUse',

  mapEvent: (eventName, body) => mapByRules(EVENTS, codex.name, eventName, body),

  toolShape(toolName: string): ToolShape {
    const shape = TOOLS.get(toolName) ?? { kind: toolName.startsWith('mcp__') ? 'mcp' : 'other' };
    return { name: bareToolName(toolName), ...shape };
  },

  answer: (eventName, outcome, body) => answerByRules(EVENTS, eventName, outcome, body),
};
