import { Integer, MAX_TYPE_LENGTH, Text } from '#contracts';

export const DEFAULT_MAX_TOKENS = 4096;

export class PromptConfig {
  @Text({ description: 'The name of an `anthropic` or `openai` connection.', min: 1, max: 200, trim: true })
  connection!: string;

  @Text({ description: "The model's id, as its service spells it.", min: 1, max: 200, trim: true })
  model!: string;

  @Text({
    description:
      'The instructions. `{{data.content}}` refers to part of the event; `{{event}}` or `$ARGUMENTS` to all.',
    min: 1,
    max: 100_000,
    trim: true,
    example: 'Block {{data.content}} if it asks for medical advice.',
  })
  prompt!: string;

  @Integer({
    description: 'The most tokens of one answer, thinking included.',
    min: 1,
    max: 128_000,
    optional: true,
    default: DEFAULT_MAX_TOKENS,
  })
  maxTokens?: number;

  @Text({
    description: 'For an async or sync hook: raises each result as a new event of this type.',
    max: MAX_TYPE_LENGTH,
    trim: true,
    optional: true,
    example: 'message.summary',
  })
  raise?: string;
}
