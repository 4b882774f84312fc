import { fillPlaceholders } from '#chat';
import { Text } from '#contracts';
import { checkTemplate, type CommandKind, replyWith } from './command-kind.js';

export class TextCommandConfig {
  @Text({ description: 'The reply, with placeholders.', min: 1, max: 16_000, example: 'Hello, {{1|stranger}}!' })
  text!: string;
}

export const textCommand: CommandKind<TextCommandConfig> = {
  name: 'text',
  config: TextCommandConfig,
  check: ({ text }) => checkTemplate(text, 'config.text'),
  run: (invocation) => replyWith(fillPlaceholders(invocation.config.text, invocation)),
};
