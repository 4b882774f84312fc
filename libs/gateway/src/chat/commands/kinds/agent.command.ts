import { fillPlaceholders } from '#chat';
import { rejectField, Text } from '#contracts';
import { NAME_FIELD } from '../../../tenancy/index.js';
import { checkTemplate, type CommandKind } from './command-kind.js';

const DEFAULT_INPUT = '{{text}}';

export class AgentCommandConfig {
  @Text({ description: 'The name of the agent that answers.', ...NAME_FIELD })
  agent!: string;

  @Text({
    description: 'What it is asked, with placeholders.',
    min: 1,
    max: 16_000,
    default: DEFAULT_INPUT,
  })
  input?: string;
}

export const agentCommand: CommandKind<AgentCommandConfig> = {
  name: 'agent',
  config: AgentCommandConfig,
  async check({ agent, input = DEFAULT_INPUT }, services) {
    checkTemplate(input, 'config.input');
    if (await services.hasAgent(agent)) return;
    rejectField('config.agent', `names no agent: make ${JSON.stringify(agent)} first, with POST /v1/agents`);
  },
  run(invocation) {
    const { agent, input = DEFAULT_INPUT } = invocation.config;
    return { type: 'agent', agent, input: fillPlaceholders(input, invocation) };
  },
};
