import { attempt, type Json } from '#contracts';
import type { Adapter, AdapterDecision, EventMapping } from './adapter.js';
import {
  answerByRules,
  type AnswerFields,
  blockAnswer,
  fixedPromptAnswer,
  type HookEventRule,
  mapByRules,
  outputAsReason,
  shownAnswer,
} from './hook-rules.js';
import { pathsIn, urlsIn } from './target-lists.js';
import { textAt, type ToolShape } from './tool-call.js';

const TITLE = 'Gemini CLI';

const TOOLS = new Map<string, Omit<ToolShape, 'name'>>([
  ['run_shell_command', { kind: 'shell', command: 'command' }],
  ['read_file', { kind: 'read', path: 'file_path' }],
  ['read_many_files', { kind: 'read', list: pathsIn('include') }],
  ['write_file', { kind: 'write', path: 'file_path' }],
  ['replace', { kind: 'write', path: 'file_path' }],
  ['glob', { kind: 'search', path: 'dir_path' }],
  ['grep_search', { kind: 'search', path: 'dir_path' }],
  ['list_directory', { kind: 'search', path: 'dir_path' }],
  ['web_fetch', { kind: 'web', list: urlsIn('prompt') }],
  ['google_web_search', { kind: 'web' }],
  ['invoke_agent', { kind: 'agent' }],
  ['list_mcp_resources', { kind: 'mcp' }],
  ['read_mcp_resource', { kind: 'mcp' }],
]);

/** Gemini CLI takes `@.npmrc`, `%2Enpmrc` and a `file:` URL for `.npmrc`, so a rule about that file must see them so too. */
function decodePath(path: string): string {
  const plain = path.replaceAll('\0', '').replace(/^@[\\/]*(?=.)|^file:\/\/(?:\/(?=[a-z]:))?/i, '');
  return attempt(() => decodeURIComponent(plain)) ?? plain;
}

/** Gemini CLI may merge a changed input into the model's, which would bring back a field that a hook removed. */
function toolCallAnswer(outcome: AdapterDecision, body: Json): AnswerFields {
  const { toolInput } = outcome;
  const sent = body.get('tool_input');
  // Which of the two is fetched depends on a setting that the event does not show.
  if (textAt(body, 'tool_name') === 'web_fetch' && sent?.get('url') && sent.get('prompt')) {
    return blockAnswer({
      blocked: outcome.blocked ?? 'Hookline cannot judge a fetch that has both a url and a prompt',
    });
  }
  if (!toolInput) return blockAnswer(outcome);
  const fields = [...(sent?.members()?.keys() ?? [])];
  if (fields.every((field) => toolInput.get(field))) return { specific: { tool_input: toolInput } };
  return blockAnswer({ blocked: `a Hookline hook took a field out of this call, and ${TITLE} cannot leave one out` });
}

/** Of a tool that failed, the model reads the error's message. */
const toolOutputAnswer = outputAsReason((output) => output.get('error')?.get('message') ?? output.get('llmContent'));

const EVENTS = new Map<string, HookEventRule>([
  ['BeforeTool', { type: 'tool.pre_execute', toAnswer: toolCallAnswer }],
  [
    'AfterTool',
    { type: 'tool.post_execute', payloadField: 'tool_response', toAnswer: toolOutputAnswer, takesContext: true },
  ],
  [
    'BeforeAgent',
    { type: 'message.receive', payloadField: 'prompt', toAnswer: fixedPromptAnswer(TITLE), takesContext: true },
  ],
  [
    'AfterAgent',
    { type: 'message.send', payloadField: 'prompt_response', toAnswer: shownAnswer(TITLE), isAlreadyShown: true },
  ],
  ['SessionStart', { type: 'session.start', takesContext: true }],
  ['SessionEnd', { type: 'session.end' }],
]);

export const gemini: Adapter = {
  name: 'gemini',
  fallbackEvent: 'BeforeTool',

  normalize(body: Json): Json {
    if (textAt(body, 'hook_event_name') !== 'AfterAgent') return body;
    // Hookline's command hook adds the answer as it was shown. Its prompt would be stored past the rules on prompts.
    const shown = body.get('last_assistant_message');
    const answer = body.without('prompt').without('last_assistant_message');
    return shown ? answer.with('prompt_response', shown) : answer;
  },

  mapEvent(eventName: string, body: Json): EventMapping {
    const isError = body.get('tool_response')?.get('error')?.kind === 'object';
    return { ...mapByRules(EVENTS, this.name, eventName, body), isError };
  },

  toolShape(toolName: string, body: Json): ToolShape {
    const ownName = textAt(body.get('mcp_context'), 'tool_name');
    // A server's name should have no underscore, so the first one ends it.
    if (ownName || toolName.startsWith('mcp_')) {
      return { name: ownName || toolName.replace(/^mcp_[^_]+_(?=.)/, ''), kind: 'mcp' };
    }
    // With the setting `directWebFetch`, it takes a URL and no prompt.
    const input = body.get('tool_input') ?? body.get('toolInput');
    if (toolName === 'web_fetch' && input?.get('url')) return { name: toolName, kind: 'web', url: 'url' };
    return { name: toolName, kind: 'other', decodePath, ...TOOLS.get(toolName) };
  },

  answer(eventName: string, outcome: AdapterDecision, body: Json): object {
    const answer = answerByRules(EVENTS, eventName, outcome, body);
    return answer.decision ? { ...answer, decision: 'deny' } : answer;
  },
};
