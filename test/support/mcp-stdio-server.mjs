// A stdio server made with the MCP SDK. It tells on stderr of each call that it gets.
import { once } from 'node:events';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema } from '@modelcontextprotocol/sdk/types.js';

const tools = {
  echo: ({ text }) => `${text} ann@mail.example`,
  env: () => JSON.stringify(process.env),
  endless: (_, { signal }) => once(signal, 'abort').then(() => console.error('cancelled') ?? ''),
};

const server = new Server(
  { name: 'test', version: '1' },
  { capabilities: { tools: {} }, instructions: 'Ask ann@mail.example' },
);
server.setRequestHandler(CallToolRequestSchema, async ({ params }, extra) => {
  console.error(`called ${params.name} ${JSON.stringify(params.arguments)}`);
  return { content: [{ type: 'text', text: await tools[params.name](params.arguments, extra) }] };
});
await server.connect(new StdioServerTransport());
