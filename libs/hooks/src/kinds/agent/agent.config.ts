import { Text } from '#contracts';

export class AgentConfig {
  @Text({ description: "The agent's name.", min: 1, max: 200, trim: true, example: 'helper' })
  agent!: string;

  @Text({
    description: 'What to do. `{{data.content}}` refers to part of the event; `{{event}}` or `$ARGUMENTS` to all.',
    min: 1,
    max: 100_000,
    trim: true,
    example: 'Find out what went wrong in {{data}}, and sum it up.',
  })
  task!: string;
}
