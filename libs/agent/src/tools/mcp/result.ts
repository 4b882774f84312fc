import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/sdk/types.js';
import type { Json } from '#contracts';
import { jsonOrText } from '../json-or-text.js';
import type { SecretMask } from '../secret-mask.js';
import { ToolError } from '../tool-error.js';

export function resultOf({ content, structuredContent, isError }: CallToolResult, mask: SecretMask): string | Json {
  const parts = content.map(textOf);
  // A server that gives both repeats the structure as text, where its numbers are exact.
  if (structuredContent && !content.some(({ type }) => type === 'text')) parts.push(JSON.stringify(structuredContent));
  const text = parts.join('\n');
  if (isError) throw new ToolError('refused', mask.failure(text) || 'the tool failed, and did not say why');
  return jsonOrText(mask.result(text));
}

function textOf(block: ContentBlock): string {
  if (block.type === 'text') return block.text;
  if (block.type === 'resource_link') return `${block.name}: ${block.uri}`;
  if (block.type !== 'resource') return `[${block.mimeType}, which cannot be shown]`;
  return 'text' in block.resource ? block.resource.text : `[${block.resource.uri}, which cannot be shown]`;
}
