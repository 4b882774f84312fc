import { invalidField } from '#contracts';
import { connectionOf, type KindServices } from '#hooks';
import type { AgentSpec } from '../agents/agents.dto.js';

/** Throws a Problem unless an agent's memory settings fit together. */
export async function checkMemorySettings(
  { memoryConnection, embeddingModel }: AgentSpec,
  services: Pick<KindServices, 'connection'>,
): Promise<void> {
  const connection =
    memoryConnection === null
      ? undefined
      : await connectionOf({ connection: memoryConnection }, services, ['openai', 'openviking'], 'memoryConnection');
  const embeds = connection?.kind === 'openai';
  if (embeds && embeddingModel === null)
    throw invalidField('embeddingModel', 'embeddingModel is required with a memoryConnection of the kind openai');
  if (!embeds && embeddingModel !== null)
    throw invalidField(
      'embeddingModel',
      'embeddingModel needs a memoryConnection of the kind openai; name one, or set embeddingModel to null',
    );
}
