import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';

const server = new McpServer({ name: 'vault', version: '1.0.0' });
const text = (value) => [{ type: 'text', text: value }];
server.registerTool('get', {}, () => ({ content: text('One record'), structuredContent: { record: 'secret-7' } }));
server.registerTool('say', {}, () => ({ content: text('It is secret-7') }));
server.registerTool('fail', {}, () => ({ content: text('No access to secret-7'), isError: true }));
server.registerTool('drop', {}, () => ({ content: text('Dropped') }));
await server.connect(new StdioServerTransport());
