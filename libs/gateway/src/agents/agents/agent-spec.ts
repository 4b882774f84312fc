import { isListed, mayListDeviceTools, mayListMcpTools, SERVER_TOOLS } from '#agent';
import { type Connection, invalidField, isId, nearest } from '#contracts';
import { connectionOf, type KindServices } from '#hooks';
import { MODEL_CONNECTION_KINDS } from '#llm';
import { checkMemorySettings } from '../memories/memory-settings.js';
import type { AgentSpec } from './agents.dto.js';

/** Throws a Problem, or returns warnings. A tool may be made after the agent that lists it, so that is a warning. */
export async function checkAgent(
  spec: AgentSpec,
  services: Pick<KindServices, 'connection'>,
  { ownTools, connections }: { ownTools: string[]; connections: Connection[] },
): Promise<string[]> {
  if (isId('agt', spec.name)) throw invalidField('name', "name must not look like one of Hookline's own agent ids");
  await connectionOf(spec, services, MODEL_CONNECTION_KINDS, 'connection');
  await checkMemorySettings(spec, services);
  const toolNames = [...SERVER_TOOLS.map(({ name }) => name), ...ownTools];
  // Saving asks no MCP server, so what may name one's tools gets no warning.
  const servers = connections.filter(({ kind }) => kind === 'mcp');
  return spec.tools
    .filter((pattern) => !mayListDeviceTools(pattern))
    .filter((pattern) => !servers.some(({ name }) => mayListMcpTools([pattern], name)))
    .filter((pattern) => !toolNames.some((name) => isListed(name, [pattern])))
    .map((pattern) => {
      const near = nearest(pattern, toolNames);
      return `no tool matches ${JSON.stringify(pattern)}${near ? `; did you mean "${near}"?` : ' yet'}`;
    });
}
