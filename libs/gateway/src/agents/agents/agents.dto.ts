import { RUN_MODES, type RunMode } from '#agent';
import { Flag, Integer, item, List, OneOf, optionalShape, requiredShape, Text, Time } from '#contracts';
import { NAME_FIELD } from '../../tenancy/index.js';

export const AGENT_DEFAULTS = {
  instructions: '',
  tools: [] as string[],
  maxIterations: 20,
  maxTokens: 4096,
  contextTokens: 100_000,
  tokenBudget: null,
  timeBudgetMs: 30 * 60_000,
  thinking: null,
  routing: false,
  reflection: false,
  memory: true,
  memoryConnection: null,
  embeddingModel: null,
  speakerPrefix: '',
};

export class CreateAgentDto {
  @Text({ description: 'Unique in the tenant. Runs and hooks refer to it by this.', ...NAME_FIELD, example: 'helper' })
  name!: string;

  @Text({ description: 'The name of an `anthropic` or `openai` connection.', ...NAME_FIELD })
  connection!: string;

  @Text({ description: "The provider's name for the model.", ...NAME_FIELD })
  model!: string;

  @Text({ description: 'The system prompt.', max: 200_000, optional: true })
  instructions?: string;

  @List({
    description: 'Names, or patterns with `*`, of the tools that it may use.',
    of: item.text(NAME_FIELD),
    max: 200,
    unique: true,
    default: [],
  })
  tools?: string[];

  @Integer({
    description: 'How often a run may ask the model what to do.',
    min: 1,
    max: 200,
    default: AGENT_DEFAULTS.maxIterations,
  })
  maxIterations?: number;

  @Integer({
    description: 'For one answer of the model.',
    min: 1,
    max: 1_000_000,
    default: AGENT_DEFAULTS.maxTokens,
  })
  maxTokens?: number;

  @Integer({
    description: 'History and tool results are cut to keep a request within this.',
    min: 500,
    max: 2_000_000,
    default: AGENT_DEFAULTS.contextTokens,
  })
  contextTokens?: number;

  @Integer({
    description: 'A run that has used this many tokens fails before it asks again.',
    min: 1,
    max: 2e9,
    optional: true,
    nullable: true,
  })
  tokenBudget?: number | null;

  @Integer({
    description: 'How long a run may work. Waiting does not count.',
    min: 1,
    max: 86_400_000,
    default: AGENT_DEFAULTS.timeBudgetMs,
  })
  timeBudgetMs?: number;

  @OneOf({
    description: "How hard the model thinks first. Null: the model's default.",
    values: ['low', 'medium', 'high'],
    optional: true,
    nullable: true,
  })
  thinking?: 'low' | 'medium' | 'high' | null;

  @Flag({
    description: 'Classify each input first: small talk gets no tools, and a complex task a plan.',
    default: false,
  })
  routing?: boolean;

  @Flag({ description: 'Check each answer, and send it back once if it falls short.', default: false })
  reflection?: boolean;

  @Flag({ description: "Use and add to the memory of each run's user.", default: true })
  memory?: boolean;

  @Text({
    description: 'The name of an `openai` or `openviking` connection that searches memory by meaning.',
    ...NAME_FIELD,
    optional: true,
    nullable: true,
  })
  memoryConnection?: string | null;

  @Text({
    description: 'The model that makes embeddings, with a `memoryConnection` of the kind `openai`.',
    ...NAME_FIELD,
    optional: true,
    nullable: true,
  })
  embeddingModel?: string | null;

  @Text({
    description: 'With OpenViking: the same as that of the hook that feeds it.',
    max: 64,
    trim: true,
    optional: true,
  })
  speakerPrefix?: string;
}

export type AgentSpec = Required<CreateAgentDto>;

export class UpdateAgentDto extends optionalShape(CreateAgentDto) {}

export class AgentDto extends requiredShape(CreateAgentDto) {
  @Text({ description: 'Starts with `agt_`.' })
  id!: string;

  @Time({ description: 'When it was made.' })
  createdAt!: string;

  @Time({ description: 'When it was last changed.' })
  updatedAt!: string;
}

export class AgentNameDto {
  @Text({ description: 'Starts with `agt_`.' })
  id!: string;

  @Text({ description: 'What a run gives as `agent`.' })
  name!: string;
}

export class SavedAgentDto extends AgentDto {
  @List({ description: 'Likely mistakes that did not stop it being saved.', of: item.text({}) })
  warnings!: string[];
}

export class WarmDto {
  @OneOf({ description: 'The mode of the run to come.', values: RUN_MODES, default: 'agent' })
  mode?: RunMode;
}
