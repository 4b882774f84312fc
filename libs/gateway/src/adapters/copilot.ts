import { Json } from '#contracts';
import type { Adapter, AdapterDecision } from './adapter.js';
import {
  answerByRules,
  type AnswerFields,
  blockAnswer,
  denyCall,
  fixedInputReason,
  type HookEventRule,
  mapByRules,
  outputText,
  shownAnswer,
  withheldOutputNote,
} from './hook-rules.js';
import { patchIn, pathsIn } from './target-lists.js';
import { textAt, type ToolShape } from './tool-call.js';

const TITLE = 'Copilot CLI';
/** Holds the input of a tool that takes plain text, so that `toolInput` is always an object. */
const TEXT_INPUT = 'input';
const MAX_INPUT_DEPTH = 64;

const TOOLS = new Map<string, Omit<ToolShape, 'name'>>([
  ['bash', { kind: 'shell', command: 'command' }],
  ['powershell', { kind: 'shell', command: 'command' }],
  ['write_bash', { kind: 'shell', command: 'input' }],
  ['write_powershell', { kind: 'shell', command: 'input' }],
  ['view', { kind: 'read', path: 'path' }],
  ['create', { kind: 'write', path: 'path' }],
  ['edit', { kind: 'write', path: 'path' }],
  ['str_replace_editor', { kind: 'write', path: 'path' }],
  ['apply_patch', { kind: 'write', list: patchIn(TEXT_INPUT) }],
  ['glob', { kind: 'search', list: pathsIn('paths') }],
  ['grep', { kind: 'search', list: pathsIn('paths') }],
  ['rg', { kind: 'search', list: pathsIn('paths') }],
  ['web_fetch', { kind: 'web', url: 'url' }],
  ['web_search', { kind: 'web' }],
  ['task', { kind: 'agent' }],
]);

/** `toolArgs` is an object, that object as JSON text, or plain text such as a patch. Undefined for the last. */
function parseArguments(toolArgs: Json): Json | undefined {
  if (toolArgs.kind !== 'string') return toolArgs;
  const text = toolArgs.value as string;
  // Text that only looks like an object is refused, since rules would not find its command.
  return text.trimStart().startsWith('{') ? Json.parse(text, MAX_INPUT_DEPTH) : undefined;
}

/** `allow` skips the user's own permission prompt, so it is sent only when a person has approved the call. */
function toolCallAnswer({ blocked, approved, toolInput }: AdapterDecision, body: Json): AnswerFields {
  if (blocked !== undefined) return denyCall(blocked);
  const toolArgs = body.get('toolArgs');
  const takesText = toolInput && toolArgs && !parseArguments(toolArgs);
  const modifiedArgs = takesText ? textAt(toolInput, TEXT_INPUT) : toolInput;
  if (takesText && (!modifiedArgs || toolInput.members()?.size !== 1)) return denyCall(fixedInputReason(TITLE));
  const allowed = approved === undefined ? {} : { permissionDecision: 'allow', permissionDecisionReason: approved };
  return { specific: { ...allowed, modifiedArgs } };
}

function toolOutputAnswer({ blocked, toolOutput }: AdapterDecision): AnswerFields {
  if (blocked !== undefined) return blockAnswer({ blocked: withheldOutputNote(blocked) });
  if (!toolOutput) return {};
  return { specific: { modifiedResult: { resultType: 'success', textResultForLlm: outputText(toolOutput) } } };
}

/** No answer keeps a failed tool's error from the model, so all that can be done is to tell the user. */
function toolErrorAnswer({ blocked, toolOutput }: AdapterDecision): AnswerFields {
  if (blocked === undefined && !toolOutput) return {};
  const verb = toolOutput ? 'changed' : 'blocked';
  return { systemMessage: `A Hookline hook ${verb} a tool's error, but ${TITLE} sends it to the model as it was.` };
}

/** Copilot CLI ignores an empty replacement, and would send the original. */
function promptAnswer(outcome: AdapterDecision): AnswerFields {
  const { content } = outcome;
  if (content === undefined) return blockAnswer(outcome);
  if (content.trim()) return { specific: { modifiedPrompt: content } };
  return blockAnswer({ blocked: 'Hookline withheld this prompt: a hook left nothing of it.' });
}

const EVENTS = new Map<string, HookEventRule>([
  ['preToolUse', { type: 'tool.pre_execute', toAnswer: toolCallAnswer, takesContext: true }],
  [
    'postToolUse',
    { type: 'tool.post_execute', payloadField: 'tool_response', toAnswer: toolOutputAnswer, takesContext: true },
  ],
  [
    'postToolUseFailure',
    {
      type: 'tool.post_execute',
      payloadField: 'error',
      isError: true,
      isAlreadyShown: true,
      toAnswer: toolErrorAnswer,
      takesContext: true,
    },
  ],
  [
    'userPromptSubmitted',
    { type: 'message.receive', payloadField: 'prompt', toAnswer: promptAnswer, takesContext: true },
  ],
  [
    'agentStop',
    {
      type: 'message.send',
      payloadField: 'last_assistant_message',
      toAnswer: shownAnswer(TITLE),
      isAlreadyShown: true,
    },
  ],
  ['sessionStart', { type: 'session.start', takesContext: true }],
  ['sessionEnd', { type: 'session.end' }],
  ['subagentStart', { takesContext: true }],
  ['subagentStop', { toAnswer: blockAnswer, isAlreadyShown: true }],
]);

/** Hookline's command hook adds `hook_event_name`, `last_assistant_message` and `mcp_server` to what Copilot sends. */
export const copilot: Adapter = {
  name: 'copilot',
  fallbackEvent: 'preToolUse',

  normalize(body: Json): Json {
    const [toolArgs, toolResult] = [body.get('toolArgs'), body.get('toolResult')];
    const renamed = {
      session_id: body.get('sessionId'),
      tool_name: body.get('toolName'),
      tool_input: toolArgs && (parseArguments(toolArgs) ?? Json.of({ [TEXT_INPUT]: toolArgs })),
      tool_response: toolResult?.get('textResultForLlm') ?? toolResult,
    };
    // `initialPrompt` would be stored with the session's start, past the rules on prompts.
    const removed = ['sessionId', 'toolName', 'toolArgs', 'toolResult', 'initialPrompt'];
    const changes = new Map<string, Json | undefined>(removed.map((field) => [field, undefined]));
    for (const [field, value] of Object.entries(renamed)) if (value) changes.set(field, value);
    return body.edit(changes);
  },

  mapEvent: (eventName, body) => mapByRules(EVENTS, copilot.name, eventName, body),

  toolShape(toolName: string, body: Json): ToolShape {
    const input = body.get('tool_input') ?? body.get('toolInput');
    const known = TOOLS.get(toolName);
    if (toolName === 'str_replace_editor' && textAt(input, 'command') === 'view') {
      return { name: toolName, kind: 'read', path: 'path' };
    }
    if (known?.kind === 'search' && !input?.get('paths') && input?.get('path')) {
      return { name: toolName, kind: 'search', path: 'path' };
    }
    if (known || !toolName.includes('-')) return { name: toolName, kind: 'other', ...known };
    // Copilot CLI joins the names of a server and its tool with a hyphen, which none of its own tools has.
    const server = textAt(body.get('mcp_server'), 'name');
    const serverLength = server && toolName.startsWith(`${server}-`) ? server.length : toolName.indexOf('-');
    return { name: toolName.slice(serverLength + 1) || toolName, kind: 'mcp' };
  },

  /** Copilot CLI takes all fields at the top. */
  answer(eventName: string, outcome: AdapterDecision, body: Json): object {
    const { hookSpecificOutput, ...general } = answerByRules(EVENTS, eventName, outcome, body);
    return { ...general, ...hookSpecificOutput, hookEventName: undefined };
  },
};

/**
 * Copilot CLI also runs the hooks in Claude Code's settings, with other fields. Judging those would raise each event,
 * and ask for each approval, a second time. One of them is sent by curl, and is known by its fields.
 */
export function isCopilotRunningClaudeHook(userAgent: string | undefined, body: Json): boolean {
  if (userAgent?.startsWith('copilot/')) return true;
  const isStart = textAt(body, 'hook_event_name') === 'SessionStart';
  return isStart && body.get('timestamp') !== undefined && !body.get('transcript_path');
}
