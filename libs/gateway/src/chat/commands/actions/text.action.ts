import { fillPlaceholders } from '#chat';
import { Text } from '#contracts';
import { checkTemplate, defineAction, said } from './action.js';

export class TextCommandConfig {
  @Text({ description: 'The reply, with placeholders.', min: 1, max: 16_000, example: 'Hello, {{1|stranger}}!' })
  text!: string;
}

export const textAction = defineAction<TextCommandConfig>({
  name: 'text',
  config: TextCommandConfig,
  check: ({ text }) => checkTemplate(text, 'config.text'),
  run: (invocation) => said(fillPlaceholders(invocation.config.text, invocation)),
});
