import type { Json } from '#contracts';
import { foreignType, type Moment, type Outcome, type Program } from './program.js';
import { textAt } from './text-at.js';
import type { ToolShape } from './tool-call.js';

/** Of OpenCode 1 and 2. */
const TOOLS = new Map<string, Omit<ToolShape, 'name'> & { name?: string }>([
  ['bash', { kind: 'shell', command: 'command' }],
  ['shell', { kind: 'shell', command: 'command' }],
  ['read', { kind: 'read', path: 'filePath' }],
  ['write', { kind: 'write', path: 'filePath' }],
  ['edit', { kind: 'write', path: 'filePath' }],
  ['multiedit', { kind: 'write', path: 'filePath' }],
  ['apply_patch', { kind: 'write', patch: 'patchText' }],
  ['patch', { kind: 'write', patch: 'patchText' }],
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

const EVENTS = new Map<string, Moment>([
  ['tool.execute.before', { type: 'tool.pre_execute', heeds: true }],
  ['tool.execute.after', { type: 'tool.post_execute', payload: 'tool_response', heeds: true }],
  ['tool.execute.error', { type: 'tool.post_execute', payload: 'error', isError: true, heeds: true }],
  ['chat.message', { type: 'message.receive', payload: 'prompt', heeds: true }],
  ['text.complete', { type: 'message.send', payload: 'text', heeds: true }],
  ['session.start', { type: 'session.start', heeds: false }],
  ['session.end', { type: 'session.end', heeds: false }],
]);

/** OpenCode 1 reads `filePath`, and OpenCode 2 `path`. A model may send both, so the plugin says which it runs in. */
function fileField(body: Json): string {
  if (body.get('plugin_api')?.text === '2') return 'path';
  const input = body.get('tool_input') ?? body.get('toolInput');
  return input?.get('path') && !input.get('filePath') ? 'path' : 'filePath';
}

/** The other end is our own plugin, so the answer is the outcome as it is. */
export const opencode: Program = {
  name: 'opencode',
  strictestEvent: 'tool.execute.before',

  momentOf(eventName: string): Moment {
    return EVENTS.get(eventName) ?? { type: foreignType(this.name, eventName), heeds: false };
  },

  shapeOf(toolName: string, body: Json): ToolShape {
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

  answer(_: string, { blocked, toolInput, toolOutput, content, attachments, context }: Outcome): object {
    return { blocked, toolInput, toolOutput, content, attachments, context };
  },
};
