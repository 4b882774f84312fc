import type { Json } from '#contracts';
import { type Adapter, type AdapterDecision, type EventMapping, unmappedEventType } from './adapter.js';
import { patchIn } from './target-lists.js';
import { textAt, type ToolShape } from './tool-call.js';

/** The built-in tools of OpenCode 1 and 2. */
const TOOLS = new Map<string, Omit<ToolShape, 'name'> & { name?: string }>([
  ['bash', { kind: 'shell', command: 'command' }],
  ['shell', { kind: 'shell', command: 'command' }],
  ['read', { kind: 'read', path: 'filePath' }],
  ['write', { kind: 'write', path: 'filePath' }],
  ['edit', { kind: 'write', path: 'filePath' }],
  ['multiedit', { kind: 'write', path: 'filePath' }],
  ['apply_patch', { kind: 'write', list: patchIn('patchText') }],
  ['patch', { kind: 'write', list: patchIn('patchText') }],
  ['experimental_image_generate', { kind: 'write', path: 'path' }],
  ['glob', { kind: 'search', path: 'path' }],
  ['grep', { kind: 'search', path: 'path' }],
  ['list', { kind: 'search', path: 'path' }],
  ['lsp', { kind: 'search', path: 'filePath' }],
  ['webfetch', { kind: 'web', url: 'url' }],
  ['websearch', { kind: 'web' }],
  ['browser_navigate', { kind: 'web', url: 'url' }],
  ['browser_tabs_open', { kind: 'web', url: 'url' }],
  ['task', { kind: 'agent' }],
  ['subagent', { kind: 'agent' }],
  ['list_mcp_resources', { kind: 'mcp' }],
  ['list_mcp_resource_templates', { kind: 'mcp' }],
  ['read_mcp_resource', { kind: 'mcp' }],
  ['opencode_list_mcp_resources', { name: 'list_mcp_resources', kind: 'mcp' }],
  ['opencode_read_mcp_resource', { name: 'read_mcp_resource', kind: 'mcp' }],
]);

const EVENTS = new Map<string, EventMapping>([
  ['tool.execute.before', { type: 'tool.pre_execute', canBlock: true }],
  ['tool.execute.after', { type: 'tool.post_execute', payloadField: 'tool_response', canBlock: true }],
  ['tool.execute.error', { type: 'tool.post_execute', payloadField: 'error', isError: true, canBlock: true }],
  ['chat.message', { type: 'message.receive', payloadField: 'prompt', canBlock: true }],
  ['text.complete', { type: 'message.send', payloadField: 'text', canBlock: true }],
  ['session.start', { type: 'session.start', canBlock: false }],
  ['session.end', { type: 'session.end', canBlock: false }],
]);

/** OpenCode 1 reads `filePath`, and OpenCode 2 `path`. A model may send both, so the plugin says which it runs in. */
function fileField(body: Json): string {
  if (body.get('plugin_api')?.text === '2') return 'path';
  const input = body.get('tool_input') ?? body.get('toolInput');
  return input?.get('path') && !input.get('filePath') ? 'path' : 'filePath';
}

/** The client is Hookline's own plugin, so the decision is sent to it as it is. */
export const opencode: Adapter = {
  name: 'opencode',
  fallbackEvent: 'tool.execute.before',

  mapEvent(eventName: string): EventMapping {
    return EVENTS.get(eventName) ?? { type: unmappedEventType(this.name, eventName), canBlock: false };
  },

  toolShape(toolName: string, body: Json): ToolShape {
    const [known, server] = [TOOLS.get(toolName), body.get('mcp_server')];
    // An MCP server that is named "browser" has tools with the names of OpenCode's own.
    if (!server || (known && !toolName.startsWith('browser_'))) {
      const path = known?.path === 'filePath' ? fileField(body) : known?.path;
      return { name: toolName, kind: 'other', ...known, path };
    }
    // OpenCode joins the two names with one underscore.
    const prefix = `${textAt(server, 'name')?.replace(/[^\w-]/g, '_')}_`;
    return { name: toolName.startsWith(prefix) ? toolName.slice(prefix.length) : toolName, kind: 'mcp' };
  },

  answer(_: string, { blocked, toolInput, toolOutput, content, attachments, context }: AdapterDecision): object {
    return { blocked, toolInput, toolOutput, content, attachments, context };
  },
};
