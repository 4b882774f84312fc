// Stands between an app and its model or MCP server, and takes what passes through the hooks.

export { ProxyModule } from './proxy.module.js';
