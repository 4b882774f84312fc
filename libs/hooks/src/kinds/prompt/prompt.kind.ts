import { BUILT_IN_TYPES, checkEventType, HOOK_MODES, invalidField } from '#contracts';
import { MODEL_CONNECTION_KINDS } from '#llm';
import { defineKind, type Draft } from '../../kind.js';
import { compilePatterns } from '../../patterns.js';
import { connectionOf } from '../connection.js';
import { decide } from './decide.js';
import { deliver } from './deliver.js';
import { PromptConfig } from './prompt.config.js';
import { checkTemplate } from './template.js';

const MESSAGE_STAGES = BUILT_IN_TYPES.filter((type) => type.startsWith('message.'));

export const promptKind = defineKind<PromptConfig>({
  name: 'prompt',
  description: 'Asks a model about the event: for a verdict, or for a result to keep or raise.',
  config: PromptConfig,
  modes: HOOK_MODES,
  defaults: (mode) => ({ timeoutMs: mode === 'async' ? 120_000 : 30_000, concurrency: 10 }),
  async check(draft) {
    const warnings = checkTemplate(draft.config.prompt, draft.events);
    checkRaise(draft);
    await connectionOf(draft.config, draft.services, MODEL_CONNECTION_KINDS);
    return [...warnings, ...stageWarnings(draft.events)];
  },
  decide,
  deliver,
});

function checkRaise({ config: { raise }, mode }: Draft<PromptConfig>): void {
  if (raise === undefined) return;
  const fault = mode === 'blocking' ? 'it is only for async and sync hooks; set it to null' : checkEventType(raise);
  if (fault) throw invalidField('config.raise', `config.raise cannot be used: ${fault}`);
}

export function stageWarnings(patterns: readonly string[]): string[] {
  const stages = MESSAGE_STAGES.filter(compilePatterns(patterns));
  if (stages.length < 2) return [];
  return [
    `events matches ${stages.length} stages of a message (${stages.join(', ')}), so the model is called at each ` +
      'stage that a message passes; name only those that you need, such as "message.receive"',
  ];
}
