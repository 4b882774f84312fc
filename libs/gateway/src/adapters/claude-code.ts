import { type Json, ownToolName } from '#contracts';
import { withheld } from './emptied.js';
import { foreignType, type Moment, type Outcome, type Program } from './program.js';
import { textAt } from './text-at.js';
import type { ToolShape } from './tool-call.js';

const TOOLS = new Map<string, Omit<ToolShape, 'name'>>([
  ['Bash', { kind: 'shell', command: 'command' }],
  ['PowerShell', { kind: 'shell', command: 'command' }],
  ['Monitor', { kind: 'shell', command: 'command' }],
  ['Read', { kind: 'read', path: 'file_path' }],
  ['Write', { kind: 'write', path: 'file_path' }],
  ['Edit', { kind: 'write', path: 'file_path' }],
  ['MultiEdit', { kind: 'write', path: 'file_path' }],
  ['NotebookEdit', { kind: 'write', path: 'notebook_path' }],
  ['Glob', { kind: 'search', path: 'path' }],
  ['Grep', { kind: 'search', path: 'path' }],
  ['WebFetch', { kind: 'web', url: 'url' }],
  ['WebSearch', { kind: 'web' }],
  ['Agent', { kind: 'agent' }],
  ['Task', { kind: 'agent' }],
  ['ListMcpResourcesTool', { kind: 'mcp' }],
  ['ReadMcpResourceTool', { kind: 'mcp' }],
]);

interface HookEventRule extends Partial<Omit<Moment, 'heeds'>> {
  /** How a verdict is said here. Unset: the event cannot be stopped. */
  says?: (outcome: Outcome, body: Json) => Said;
  takesContext?: boolean;
}

/** `specific` goes into `hookSpecificOutput`. */
interface Said {
  specific?: object;
  decision?: 'block';
  reason?: string;
  systemMessage?: string;
  continue?: false;
  stopReason?: string;
}

const MAX_QUOTED_PROMPT = 2000;
const FIXED_INPUT = 'a Hookline hook changed this call, and Claude Code cannot take a changed one here';

function decision({ blocked }: Outcome): Said {
  return blocked === undefined ? {} : { decision: 'block', reason: blocked };
}

/** `allow` skips the user's own permission prompt, so only a person's approval earns it. */
function permission({ blocked, approved, toolInput }: Outcome): Said {
  if (blocked !== undefined) return { specific: { permissionDecision: 'deny', permissionDecisionReason: blocked } };
  const allowed = approved === undefined ? {} : { permissionDecision: 'allow', permissionDecisionReason: approved };
  return { specific: { ...allowed, updatedInput: toolInput } };
}

function skillCommand(outcome: Outcome): Said {
  return permission(outcome.toolInput ? { blocked: FIXED_INPUT } : outcome);
}

/** Here a rewrite can only be sent with `allow`. */
function permissionRequest({ blocked, approved, toolInput }: Outcome): Said {
  if (approved !== undefined) return { specific: { decision: { behavior: 'allow', updatedInput: toolInput } } };
  const message = blocked ?? (toolInput && FIXED_INPUT);
  return message === undefined ? {} : { specific: { decision: { behavior: 'deny', message } } };
}

/** Ends the turn, for an output that cannot be replaced. */
function halt(why: string): Said {
  const reason = `Stopped, since ${why}. Claude Code cannot take the text out: use /rewind or /clear, or your next prompt sends it to the model.`;
  return { decision: 'block', reason, continue: false, stopReason: reason };
}

/** A block alone would still show the model the output. */
function afterTool(outcome: Outcome, body: Json): Said {
  const { blocked, toolOutput } = outcome;
  if (blocked === undefined) return { specific: { updatedToolOutput: toolOutput } };
  const output = body.get('tool_response');
  if (!output) return halt(blocked);
  const note = `Hookline withheld this output: ${blocked}`;
  return { ...decision(outcome), specific: { updatedToolOutput: withheld(textAt(body, 'tool_name'), output, note) } };
}

function afterFailure({ blocked, toolOutput }: Outcome): Said {
  const why = blocked ?? (toolOutput && "a Hookline hook changed a tool's error");
  return why === undefined ? {} : halt(why);
}

function afterBatch({ blocked }: Outcome): Said {
  return blocked === undefined ? {} : halt(blocked);
}

/** Claude Code sends a prompt as it was typed or not at all, so it passes only if hooks took nothing out of it. */
function prompt(outcome: Outcome, body: Json): Said {
  const { blocked, content } = outcome;
  if (blocked !== undefined || content === undefined) return decision(outcome);
  if (content.includes(textAt(body, 'prompt') ?? '')) {
    return { systemMessage: 'A Hookline hook added to this prompt, but Claude Code sends it to the model as typed.' };
  }
  const advice =
    content && content.length <= MAX_QUOTED_PROMPT
      ? `Send it as the hook left it:\n\n${content}`
      : 'Take out what your hooks redact, and send it again.';
  return decision({
    blocked: `Hookline withheld this prompt: a hook redacted or changed it, and Claude Code cannot take a changed one. ${advice}`,
  });
}

function elicitation({ blocked }: Outcome): Said {
  return blocked === undefined ? {} : { specific: { action: 'decline' } };
}

const EVENTS = new Map<string, HookEventRule>([
  ['PreToolUse', { type: 'tool.pre_execute', says: permission, takesContext: true }],
  // A command in a skill's text runs with no PreToolUse.
  ['PreSkillShellCommand', { type: 'tool.pre_execute', says: skillCommand }],
  ['PermissionRequest', { type: 'permission.request', says: permissionRequest }],
  ['PostToolUse', { type: 'tool.post_execute', payload: 'tool_response', says: afterTool, takesContext: true }],
  [
    'PostToolUseFailure',
    { type: 'tool.post_execute', payload: 'error', isError: true, says: afterFailure, takesContext: true },
  ],
  ['UserPromptSubmit', { type: 'message.receive', payload: 'prompt', says: prompt, takesContext: true }],
  // Context at a stop would make the model go on, as a block does.
  ['Stop', { type: 'message.send', payload: 'last_assistant_message', says: decision, isTooLate: true }],
  ['SessionStart', { type: 'session.start', takesContext: true }],
  ['SessionEnd', { type: 'session.end' }],
  ['ConfigChange', { type: 'config.change', says: decision }],
  ['SubagentStart', { takesContext: true }],
  ['SubagentStop', { says: decision, isTooLate: true }],
  ['PreCompact', { says: decision }],
  ['PostToolBatch', { says: afterBatch, listsResults: true, takesContext: true }],
  ['UserPromptExpansion', { says: decision, takesContext: true }],
  ['PreModelSwitch', { says: permission }],
  ['PostModelSwitch', { takesContext: true }],
  ['Elicitation', { says: elicitation }],
  ['ElicitationResult', { says: elicitation }],
  ['Notification', { takesContext: true }],
  ['Setup', { takesContext: true }],
]);

export const claudeCode: Program = {
  name: 'claude-code',
  strictestEvent: 'PreToolUse',

  momentOf(eventName: string, body: Json): Moment {
    const {
      type = foreignType(this.name, eventName),
      payload,
      isError,
      isTooLate,
      listsResults,
      says,
    } = EVENTS.get(eventName) ?? {};
    // The model is already going on because a stop was blocked. Blocking this one too could go on for ever.
    const repeatsStop = eventName.endsWith('Stop') && body.get('stop_hook_active')?.text === 'true';
    return { type, payload, isError, isTooLate, listsResults, heeds: says !== undefined && !repeatsStop };
  },

  shapeOf(toolName: string): ToolShape {
    const shape = TOOLS.get(toolName) ?? { kind: toolName.startsWith('mcp__') ? 'mcp' : 'other' };
    return { name: ownToolName(toolName), ...shape };
  },

  answer(eventName: string, outcome: Outcome, body: Json): object {
    const { says, takesContext } = EVENTS.get(eventName) ?? {};
    const { specific, ...general } = says?.(outcome, body) ?? {};
    const fields = { ...specific, additionalContext: takesContext ? outcome.context : undefined };
    if (Object.values(fields).every((value) => value === undefined)) return general;
    return { ...general, hookSpecificOutput: { hookEventName: eventName, ...fields } };
  },
};
