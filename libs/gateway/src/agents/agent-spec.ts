import { isListed } from '#agent';
import { invalidField, isId, nearest } from '#contracts';
import { connectionOf, type KindServices } from '#hooks';
import { MODEL_CONNECTION_KINDS } from '#llm';
import type { AgentSpec } from './agents.dto.js';

/** Throws a Problem, or returns warnings. A tool may be made after the agent that lists it, so that is a warning. */
export async function checkAgent(
  spec: AgentSpec,
  services: Pick<KindServices, 'connection'>,
  toolNames: string[],
): Promise<string[]> {
  if (isId('agt', spec.name)) throw invalidField('name', "name must not look like one of Hookline's own agent ids");
  await connectionOf(spec, services, MODEL_CONNECTION_KINDS, 'connection');
  return spec.tools
    .filter((pattern) => !toolNames.some((name) => isListed(name, [pattern])))
    .map((pattern) => {
      const near = nearest(pattern, toolNames);
      return `no tool matches ${JSON.stringify(pattern)}${near ? `; did you mean "${near}"?` : ' yet'}`;
    });
}
