import { hash } from 'node:crypto';
import { isToolListed } from '../tool.js';

const MAX_NAME_LENGTH = 64;
const MAX_SERVER_LENGTH = 32;
const DIGEST_LENGTH = 8;
/** With no `__` inside and no `_` at its end, a server's part ends at the first `__` of a name. */
const PLAIN_SERVER = /^[a-z\d-]+(?:_[a-z\d-]+)*$/i;
const PLAIN_TOOL = /^[\w-]+$/;

/** A name that both providers accept. It depends only on the two arguments, so hook filters can rely on it. */
export function mcpToolName(connection: string, tool: string): string {
  const prefix = mcpToolPrefix(connection);
  return prefix + sanitizeName(tool, PLAIN_TOOL, MAX_NAME_LENGTH - prefix.length);
}

/** Patterns may use the original names or the sanitised ones. */
export function listsMcpTool(patterns: readonly string[], connection: string, tool: string): boolean {
  return [mcpToolName(connection, tool), `${connection}__${tool}`].some((name) => isToolListed(name, patterns));
}

/** Whether any tool that this connection might offer is listed. */
export function mayListMcpTools(patterns: readonly string[], connection: string): boolean {
  return [mcpToolPrefix(connection), `${connection}__`].some((prefix) =>
    patterns.some((pattern) => {
      const [head = '', ...rest] = pattern.split('*');
      return head.startsWith(prefix) || (rest.length > 0 && prefix.startsWith(head));
    }),
  );
}

export function mcpToolPrefix(connection: string): string {
  return `${sanitizeName(connection, PLAIN_SERVER, MAX_SERVER_LENGTH)}__`;
}

function sanitizeName(name: string, plain: RegExp, maxLength: number): string {
  if (name.length <= maxLength && plain.test(name)) return name;
  const words = name.slice(0, maxLength - DIGEST_LENGTH - 1).match(/[a-z\d-]+/gi) ?? [];
  return [...words, hash('sha256', JSON.stringify(name)).slice(0, DIGEST_LENGTH)].join('_');
}
