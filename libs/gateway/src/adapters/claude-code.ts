import { Json, bareToolName } from '#contracts';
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
  withheldOutputNote,
} from './hook-rules.js';
import { textAt, type ToolShape } from './tool-call.js';

const TITLE = 'Claude Code';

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

/** Fields that say which variant of an output this is. Their values are a few fixed words. */
const DISCRIMINATOR_FIELD = /^(?:type|status|mode|kind|method|action|cell_type|edit_mode)$/;
const TEXT_FIELDS = ['stdout', 'content', 'result', 'output'];
const EMPTY: Partial<Record<Json['kind'], Json>> = { string: Json.of(''), number: Json.of(0), array: Json.of([]) };
const FIXED_INPUT = fixedInputReason(TITLE);

/** `allow` skips the user's own permission prompt, so it is sent only when a person has approved the call. */
function permissionAnswer({ blocked, approved, toolInput }: AdapterDecision): AnswerFields {
  if (blocked !== undefined) return denyCall(blocked);
  const allowed = approved === undefined ? {} : { permissionDecision: 'allow', permissionDecisionReason: approved };
  return { specific: { ...allowed, updatedInput: toolInput } };
}

function skillCommandAnswer(outcome: AdapterDecision): AnswerFields {
  return permissionAnswer(outcome.toolInput ? { blocked: FIXED_INPUT } : outcome);
}

/** Claude Code accepts a changed input for this event only together with `allow`. */
function permissionRequestAnswer({ blocked, approved, toolInput }: AdapterDecision): AnswerFields {
  if (approved !== undefined) return { specific: { decision: { behavior: 'allow', updatedInput: toolInput } } };
  const message = blocked ?? (toolInput && FIXED_INPUT);
  return message === undefined ? {} : { specific: { decision: { behavior: 'deny', message } } };
}

/** Ends the turn, for an output that cannot be replaced. */
function haltTurn(why: string): AnswerFields {
  const reason = `Stopped, since ${why}. Claude Code cannot take the text out: use /rewind or /clear, or your next prompt sends it to the model.`;
  return { decision: 'block', reason, continue: false, stopReason: reason };
}

/** Replaces a blocked output, because Claude Code would still show it to the model after a block alone. */
function toolOutputAnswer(outcome: AdapterDecision, body: Json): AnswerFields {
  const { blocked, toolOutput } = outcome;
  if (blocked === undefined) return { specific: { updatedToolOutput: toolOutput } };
  const output = body.get('tool_response');
  if (!output) return haltTurn(blocked);
  const note = withheldOutputNote(blocked);
  return {
    ...blockAnswer(outcome),
    specific: { updatedToolOutput: withheldOutput(textAt(body, 'tool_name'), output, note) },
  };
}

function toolErrorAnswer({ blocked, toolOutput }: AdapterDecision): AnswerFields {
  const why = blocked ?? (toolOutput && "a Hookline hook changed a tool's error");
  return why === undefined ? {} : haltTurn(why);
}

function resultBatchAnswer({ blocked }: AdapterDecision): AnswerFields {
  return blocked === undefined ? {} : haltTurn(blocked);
}

function elicitationAnswer({ blocked }: AdapterDecision): AnswerFields {
  return blocked === undefined ? {} : { specific: { action: 'decline' } };
}

const EVENTS = new Map<string, HookEventRule>([
  ['PreToolUse', { type: 'tool.pre_execute', toAnswer: permissionAnswer, takesContext: true }],
  // A command in a skill's text runs with no PreToolUse.
  ['PreSkillShellCommand', { type: 'tool.pre_execute', toAnswer: skillCommandAnswer }],
  ['PermissionRequest', { type: 'permission.request', toAnswer: permissionRequestAnswer }],
  [
    'PostToolUse',
    { type: 'tool.post_execute', payloadField: 'tool_response', toAnswer: toolOutputAnswer, takesContext: true },
  ],
  [
    'PostToolUseFailure',
    { type: 'tool.post_execute', payloadField: 'error', isError: true, toAnswer: toolErrorAnswer, takesContext: true },
  ],
  [
    'UserPromptSubmit',
    { type: 'message.receive', payloadField: 'prompt', toAnswer: fixedPromptAnswer(TITLE), takesContext: true },
  ],
  // Context at a stop would make the model go on, as a block does.
  [
    'Stop',
    { type: 'message.send', payloadField: 'last_assistant_message', toAnswer: blockAnswer, isAlreadyShown: true },
  ],
  ['SessionStart', { type: 'session.start', takesContext: true }],
  ['SessionEnd', { type: 'session.end' }],
  ['ConfigChange', { type: 'config.change', toAnswer: blockAnswer }],
  ['SubagentStart', { takesContext: true }],
  ['SubagentStop', { toAnswer: blockAnswer, isAlreadyShown: true }],
  ['PreCompact', { toAnswer: blockAnswer }],
  ['PostToolBatch', { toAnswer: resultBatchAnswer, isResultBatch: true, takesContext: true }],
  ['UserPromptExpansion', { toAnswer: blockAnswer, takesContext: true }],
  ['PreModelSwitch', { toAnswer: permissionAnswer }],
  ['PostModelSwitch', { takesContext: true }],
  ['Elicitation', { toAnswer: elicitationAnswer }],
  ['ElicitationResult', { toAnswer: elicitationAnswer }],
  ['Notification', { takesContext: true }],
  ['Setup', { takesContext: true }],
]);

export const claudeCode: Adapter = {
  name: 'claude-code',
  fallbackEvent: 'PreToolUse',

  mapEvent: (eventName, body) => mapByRules(EVENTS, claudeCode.name, eventName, body),

  toolShape(toolName: string): ToolShape {
    const shape = TOOLS.get(toolName) ?? { kind: toolName.startsWith('mcp__') ? 'mcp' : 'other' };
    return { name: bareToolName(toolName), ...shape };
  },

  answer: (eventName, outcome, body) => answerByRules(EVENTS, eventName, outcome, body),
};

/**
 * Removes all content from a tool's output, and keeps its shape. The shape matters: if a replacement does not fit the
 * tool's schema, Claude Code shows the model the original.
 */
export function blankOutput(output: Json): Json {
  const members = output.members();
  if (!members) return EMPTY[output.kind] ?? output;
  const texts = [...members].map(([key, value]) => {
    const isKept = DISCRIMINATOR_FIELD.test(key) && /^"[A-Za-z_/-]{1,24}"$/.test(value.text);
    return `${JSON.stringify(key)}:${(isKept ? value : blankOutput(value)).text}`;
  });
  return Json.trusted(`{${texts.join()}}`);
}

/** A replacement for a tool's output that Claude Code accepts, with the note in the tool's text field. */
function withheldOutput(toolName: string | undefined, output: Json, note: string): Json {
  if (output.kind === 'string') return Json.of(note);
  if (output.kind !== 'object' || toolName?.startsWith('mcp__')) return Json.of([{ type: 'text', text: note }]);
  // Also for a picture or a PDF, which a model's provider would refuse if it were empty.
  if (toolName === 'Read') {
    return Json.of({ type: 'text', file: { filePath: '', content: note, numLines: 1, startLine: 1, totalLines: 1 } });
  }
  const member = TEXT_FIELDS.find((name) => textAt(output, name) !== undefined);
  return member ? blankOutput(output).with(member, Json.of(note)) : blankOutput(output);
}
