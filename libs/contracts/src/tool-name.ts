const SERVER_PREFIX = /^(?:mcp__)?.+?__(?=.)/;

export function isToolEvent(type: string): boolean {
  return type === 'tool.pre_execute' || type === 'tool.post_execute' || type === 'permission.request';
}

/** A tool's name without its server: `refund`, of `shop__refund` or `mcp__shop__refund`. */
export function ownToolName(toolName: string): string {
  return toolName.replace(SERVER_PREFIX, '');
}
