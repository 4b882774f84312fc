import { isToolListed, mayListDeviceTools, mayListMcpTools, SERVER_TOOLS } from '#agent';
import { closestMatch, type Connection, isId, rejectField } from '#contracts';
import { type KindServices, requireConnection } from '#hooks';
import { MODEL_CONNECTION_KINDS } from '#llm';
import type { AgentSpec } from './agents.dto.js';

/** Throws a Problem, or returns warnings. An unknown tool is only a warning, since it may be created later. */
export async function checkAgent(
  spec: AgentSpec,
  services: Pick<KindServices, 'connection'>,
  { ownTools, connections }: { ownTools: string[]; connections: Connection[] },
): Promise<string[]> {
  if (isId('agt', spec.name)) rejectField('name', "must not look like one of Hookline's own agent ids");
  await requireConnection(spec, services, MODEL_CONNECTION_KINDS, 'connection');
  await checkMemorySettings(spec, services);
  const toolNames = [...SERVER_TOOLS.map(({ name }) => name), ...ownTools];
  // MCP servers are not contacted here, so a pattern that could match one's tools gets no warning.
  const servers = connections.filter(({ kind }) => kind === 'mcp');
  return spec.tools
    .filter((pattern) => !mayListDeviceTools(pattern))
    .filter((pattern) => !servers.some(({ name }) => mayListMcpTools([pattern], name)))
    .filter((pattern) => !toolNames.some((name) => isToolListed(name, [pattern])))
    .map((pattern) => {
      const near = closestMatch(pattern, toolNames);
      return `no tool matches ${JSON.stringify(pattern)}${near ? `; did you mean "${near}"?` : ' yet'}`;
    });
}

/** Throws a Problem unless an agent's memory settings fit together. */
async function checkMemorySettings(
  { memoryConnection, embeddingModel }: AgentSpec,
  services: Pick<KindServices, 'connection'>,
): Promise<void> {
  const connection =
    memoryConnection === null
      ? undefined
      : await requireConnection(
          { connection: memoryConnection },
          services,
          ['openai', 'openviking'],
          'memoryConnection',
        );
  const embeds = connection?.kind === 'openai';
  if (embeds && embeddingModel === null)
    rejectField('embeddingModel', 'is required with a memoryConnection of the kind openai');
  if (!embeds && embeddingModel !== null)
    rejectField(
      'embeddingModel',
      'needs a memoryConnection of the kind openai; name one, or set embeddingModel to null',
    );
}
