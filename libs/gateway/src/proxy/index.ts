// Stands between an app and its model or MCP server, and takes what passes through the hooks.

export { PROXY_ROUTINES, ProxyModule } from './proxy.module.js';
export { McpApiModule, McpModule } from './mcp/mcp.module.js';
