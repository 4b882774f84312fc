// The program that the conformance suite runs: it uses a server as a run does, with the same code.
import { McpServers, newProgress, ToolError } from '#agent';
import { Json } from '#contracts';
import { Egress, LOOPBACK_NETWORKS } from '#egress';

const connection = { name: 'suite', kind: 'mcp' as const, baseUrl: process.argv.at(-1)!, apiKey: null, headers: {} };
const { toolCalls } = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}');

const egress = new Egress({ allowNetworks: LOOPBACK_NETWORKS });
const servers = new McpServers(() => egress);
const tools = await servers.loadTools('tenant', connection, ['*'], 'conversation');
const calls: { name: string; arguments: object }[] =
  toolCalls ?? tools.map(({ ownName }) => ({ name: ownName, arguments: { a: 2, b: 3, region: 'eu' } }));

const echo = calls.find(({ name }) => name === 'json_schema_echo');
// This asks for the schema as the client keeps it. Arguments are checked against that; a model gets a simpler one.
if (echo) {
  const { McpSession } = await import('../../../libs/agent/src/tools/mcp/session.js');
  const session = await McpSession.open(connection, egress);
  const kept = (await session.list()).tools.find(({ name }) => name !== echo.name)!;
  echo.arguments = { schema: Json.trusted(kept.inputSchema) };
  await session.close();
}

for (const { name, arguments: input } of calls) {
  const { signal } = new AbortController();
  const invocation = { id: name, signal, timeoutMs: 30_000, redirects: 0, progress: newProgress() };
  const tool = tools.find(({ ownName }) => ownName === name)!;
  // A run tells its model of a failure, and goes on.
  const told = await tool.run(Json.of(input), invocation).catch((error: unknown) => {
    if (error instanceof ToolError) return `${error.kind}: ${error.message}`;
    throw error;
  });
  console.log(name, Json.of(told).text);
}
await servers.close();
await egress.close();
